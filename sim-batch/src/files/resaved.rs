//! Reading rows back after an editor or Git has saved them again.

use std::io::{self, BufRead, Cursor, Read};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// The most of a line that is read at once. A longer one is passed on in pieces.
const LONGEST_LINE: u64 = 1 << 24;

/// Gives the bytes as they were written: with no byte-order mark, and with plain line breaks.
pub(crate) struct AsWritten<R> {
    file: R,
    line: Cursor<Vec<u8>>,
    /// Whether the header ends in CRLF; `None` until it has been read.
    has_crlf: Option<bool>,
}

impl<R: BufRead> AsWritten<R> {
    pub fn new(file: R) -> Self {
        Self { file, line: Cursor::default(), has_crlf: None }
    }

    fn read_next_line(&mut self) -> io::Result<()> {
        self.line.set_position(0);
        let line = self.line.get_mut();
        line.clear();
        self.file.by_ref().take(LONGEST_LINE).read_until(b'\n', line)?;
        if self.has_crlf.is_none() && line.starts_with(BYTE_ORDER_MARK) {
            line.drain(..BYTE_ORDER_MARK.len());
        }
        let ends_in_crlf = line.ends_with(b"\r\n");
        if *self.has_crlf.get_or_insert(ends_in_crlf) && ends_in_crlf {
            line.remove(line.len() - 2);
        }
        Ok(())
    }
}

impl<R: BufRead> BufRead for AsWritten<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.line.fill_buf()?.is_empty() {
            self.read_next_line()?;
        }
        self.line.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.line.consume(amount);
    }
}

impl<R: BufRead> Read for AsWritten<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.line.read(buffer)
    }
}

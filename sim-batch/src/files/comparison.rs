//! Comparing what a job writes today with the file that it wrote before, line by line as it comes.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Serialize;

use crate::files::output::{Output, digest_of};
use crate::files::resaved::AsWritten;

/// How far a stored line is read beyond the length of today's.
const LONGEST_EXCESS: u64 = 1 << 16;

/// A stored table, to be compared with today's. Line breaks that an editor or Git has changed make no difference.
#[derive(Clone)]
pub struct StoredTable(Arc<Mutex<LineComparer>>);

/// The first place at which a stored table and today's differ.
#[derive(Clone, Debug, Serialize)]
pub struct Mismatch {
    /// The line, counted from 1 with the header.
    pub line: u64,
    /// The heading of the first cell that differs, unless the header itself does, or one of the tables has ended.
    pub column: Option<String>,
    /// The stored cell, or else the whole stored line; `None` if the file ends there.
    pub stored: Option<String>,
    /// Today's cell, or else today's whole line; `None` if today's table ends there.
    pub played: Option<String>,
}

struct LineComparer {
    stored: AsWritten<BufReader<File>>,
    /// What has been written so far of today's next line.
    unfinished: Vec<u8>,
    headings: Vec<String>,
    same_lines: u64,
    mismatch: Option<Mismatch>,
}

impl StoredTable {
    /// Opens the table at `path`.
    pub fn open(path: &Path) -> io::Result<Self> {
        let stored = AsWritten::new(BufReader::new(File::open(path)?));
        let comparison =
            LineComparer { stored, unfinished: Vec::new(), headings: Vec::new(), same_lines: 0, mismatch: None };
        Ok(Self(Arc::new(Mutex::new(comparison))))
    }

    /// The digest that the file at `path` was written with, if it has not been changed.
    pub fn digest(path: &Path) -> io::Result<String> {
        digest_of(AsWritten::new(BufReader::new(File::open(path)?)))
    }

    /// Where to write today's table, which messages will call `name`. Writing fails at the first line that differs.
    pub fn output(&self, name: &str) -> Output {
        Output::stream(name, self.clone())
    }

    /// Whether some line has differed so far.
    pub fn has_differed(&self) -> bool {
        self.lock().mismatch.is_some()
    }

    /// Once everything is written: the number of lines that were the same, and the first that was not.
    pub fn finish(&self) -> io::Result<(u64, Option<Mismatch>)> {
        let mut comparison = self.lock();
        if comparison.mismatch.is_none() {
            comparison.compare_unfinished_line()?;
        }
        Ok((comparison.same_lines, comparison.mismatch.clone()))
    }

    fn lock(&self) -> MutexGuard<'_, LineComparer> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for StoredTable {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut comparison = self.lock();
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if comparison.mismatch.is_some() {
                break;
            }
            comparison.unfinished.extend(piece);
            if piece.ends_with(b"\n") {
                comparison.compare_unfinished_line()?;
            }
        }
        if comparison.mismatch.is_some() { Err(io::Error::other("it differs")) } else { Ok(bytes.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl LineComparer {
    fn compare_unfinished_line(&mut self) -> io::Result<()> {
        let played = std::mem::take(&mut self.unfinished);
        let mut stored = Vec::new();
        self.stored.by_ref().take(played.len() as u64 + LONGEST_EXCESS).read_until(b'\n', &mut stored)?;
        if stored != played {
            self.mismatch = Some(self.mismatch_of(&stored, &played));
        } else if !played.is_empty() {
            if self.same_lines == 0 {
                self.headings = cells(&played);
            }
            self.same_lines += 1;
        }
        Ok(())
    }

    fn mismatch_of(&self, stored: &[u8], played: &[u8]) -> Mismatch {
        let line = self.same_lines + 1;
        let pairs = cells(stored).into_iter().zip(cells(played));
        if let Some((heading, (stored, played))) =
            self.headings.iter().zip(pairs).find(|(_, (one, other))| one != other)
        {
            return Mismatch { line, column: Some(heading.clone()), stored: Some(stored), played: Some(played) };
        }
        let text = |line: &[u8]| (!line.is_empty()).then(|| String::from_utf8_lossy(line).trim_end().to_owned());
        Mismatch { line, column: None, stored: text(stored), played: text(played) }
    }
}

fn cells(line: &[u8]) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(line);
    let record = reader.byte_records().next().and_then(Result::ok).unwrap_or_default();
    record.iter().map(|cell| String::from_utf8_lossy(cell).into_owned()).collect()
}

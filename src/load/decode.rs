//! Reading a user's text file, however it was saved.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1251, WINDOWS_1252};

const MOST_MEBIBYTES: u64 = 16;
const MOST_BYTES: u64 = MOST_MEBIBYTES << 20;
/// In Windows-1251 and Windows-1252, nearly every byte from here up is a letter.
const FIRST_HIGH_LETTER: u8 = 0xc0;

/// A file's text, with plain line breaks.
pub struct Text {
    pub text: String,
    /// The encoding, if it had to be guessed.
    pub guessed_encoding: Option<&'static str>,
}

pub fn read_text(path: &Path) -> io::Result<Text> {
    read_text_from(File::open(path)?)
}

pub(super) fn read_text_from(source: impl Read) -> io::Result<Text> {
    let mut bytes = Vec::new();
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(io::Error::other(format!("it is larger than the limit of {MOST_MEBIBYTES} MiB")));
    }
    let encoding = detect(&bytes);
    let (text, _, is_malformed) = encoding.decode(&bytes);
    if is_malformed || text.contains('\0') {
        return Err(io::Error::other("it is not plain text; save it as UTF-8"));
    }
    // DOS ended its files with a Ctrl-Z.
    let text = text.trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n");
    Ok(Text { text, guessed_encoding: encoding.is_single_byte().then(|| encoding.name()) })
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    if let Some((marked, _)) = Encoding::for_bom(bytes) {
        return marked;
    }
    match bytes {
        [0, 1..=255, ..] => UTF_16BE,
        [1..=255, 0, ..] => UTF_16LE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ if looks_cyrillic(bytes) => WINDOWS_1251,
        _ => WINDOWS_1252,
    }
}

/// Cyrillic letters come in whole words; accented Latin ones stand among plain letters.
fn looks_cyrillic(bytes: &[u8]) -> bool {
    let mut beside_high = 0;
    let mut beside_plain = 0;
    for &[one, next] in bytes.array_windows() {
        match (one >= FIRST_HIGH_LETTER, next >= FIRST_HIGH_LETTER) {
            (true, true) => beside_high += 1,
            (true, false) if next.is_ascii_alphabetic() => beside_plain += 1,
            (false, true) if one.is_ascii_alphabetic() => beside_plain += 1,
            _ => {}
        }
    }
    beside_high > beside_plain
}

//! Reading a user's text file, however it was saved.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

const MOST_MEBIBYTES: u64 = 16;
const MOST_BYTES: u64 = MOST_MEBIBYTES << 20;

/// A file's text, with plain line breaks.
pub struct DecodedText {
    pub text: String,
    /// The encoding, if it had to be guessed.
    pub guessed_encoding: Option<&'static str>,
}

pub fn read_text(path: &Path) -> io::Result<DecodedText> {
    read_text_from(File::open(path)?)
}

pub(super) fn read_text_from(source: impl Read) -> io::Result<DecodedText> {
    let mut bytes = Vec::new();
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(io::Error::other(format!("it is larger than the limit of {MOST_MEBIBYTES} MiB")));
    }
    let (text, encoding) = decode(&bytes)?;
    Ok(DecodedText {
        text: with_plain_line_breaks(&text),
        guessed_encoding: (![UTF_8, UTF_16BE, UTF_16LE].contains(&encoding)).then(|| encoding.name()),
    })
}

/// The text of `bytes`, without any byte-order mark, and its encoding.
pub fn decode(bytes: &[u8]) -> io::Result<(String, &'static Encoding)> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A byte-order mark overrules the guess.
    let (text, encoding, is_malformed) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    if is_malformed || text.contains('\0') {
        return Err(io::Error::other("it is not plain text; save it as UTF-8"));
    }
    Ok((text.into_owned(), encoding))
}

pub fn with_plain_line_breaks(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

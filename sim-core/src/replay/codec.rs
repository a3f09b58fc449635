//! The only module that knows bincode. It is given single numbers and texts, so that
//! no length in a damaged file can make it allocate.

use std::borrow::Cow;
use std::sync::Arc;

use bincode::config::{Configuration, Limit, LittleEndian, Varint, standard};

use super::MOST_BYTES;

const CONFIG: Configuration<LittleEndian, Varint, Limit<MOST_BYTES>> = standard().with_limit();
/// The most entries in all the lists of a file together: twice the tiles of the largest field.
const MOST_ENTRIES: usize = 2_000_000;

/// Decodes a file's values in turn, from the bytes that are left.
#[derive(Clone)]
pub(super) struct Decoder<'a> {
    pub bytes: &'a [u8],
    entries: usize,
}

impl<'a> Decoder<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, entries: 0 }
    }

    fn decode<T: bincode::BorrowDecode<'a, ()>>(&mut self) -> Option<T> {
        let (value, used) = bincode::borrow_decode_from_slice(self.bytes, CONFIG).ok()?;
        self.bytes = &self.bytes[used..];
        Some(value)
    }
}

fn encode(value: impl bincode::Encode, bytes: &mut Vec<u8>) {
    bincode::encode_into_std_write(value, bytes, CONFIG).expect("writing to memory cannot fail");
}

/// Something that has a fixed form in a replay file.
pub(super) trait Stored: Sized {
    fn put(&self, bytes: &mut Vec<u8>);
    /// Decodes one value; `None` if the next bytes are not of this form.
    fn take(decoder: &mut Decoder<'_>) -> Option<Self>;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Stored for $number {
            fn put(&self, bytes: &mut Vec<u8>) {
                encode(self, bytes);
            }

            fn take(decoder: &mut Decoder<'_>) -> Option<Self> {
                decoder.decode()
            }
        }
    )*};
}
numbers!(bool, u8, u32, u64, usize, i32);

macro_rules! texts {
    ($($text:ty),*) => {$(
        impl Stored for $text {
            fn put(&self, bytes: &mut Vec<u8>) {
                encode(&**self, bytes);
            }

            /// Refuses text with a control character, which must not reach a terminal.
            fn take(decoder: &mut Decoder<'_>) -> Option<Self> {
                let is_printable = |text: &&str| !text.contains(|c: char| c.is_control() && !"\t\n".contains(c));
                decoder.decode::<&str>().filter(is_printable).map(|text| text.to_owned().into())
            }
        }
    )*};
}
texts!(String, Arc<str>, Cow<'static, str>);

impl<T: Stored> Stored for Option<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.is_some().put(bytes);
        if let Some(value) = self {
            value.put(bytes);
        }
    }

    fn take(decoder: &mut Decoder<'_>) -> Option<Self> {
        if bool::take(decoder)? { T::take(decoder).map(Some) } else { Some(None) }
    }
}

impl<T: Stored> Stored for [T; 2] {
    fn put(&self, bytes: &mut Vec<u8>) {
        for value in self {
            value.put(bytes);
        }
    }

    fn take(decoder: &mut Decoder<'_>) -> Option<Self> {
        Some([T::take(decoder)?, T::take(decoder)?])
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.len().put(bytes);
        for value in self {
            value.put(bytes);
        }
    }

    fn take(decoder: &mut Decoder<'_>) -> Option<Self> {
        let length = usize::take(decoder)?;
        decoder.entries = decoder.entries.checked_add(length).filter(|&entries| entries <= MOST_ENTRIES)?;
        (0..length).map(|_| T::take(decoder)).collect()
    }
}

//! The checksum that ends a text, by which a later command knows that nobody has edited it.

use xxhash_rust::xxh3::xxh3_64;

/// How a kind of text carries its checksum.
#[derive(Clone, Copy)]
pub(super) struct Checksum {
    /// The text's own ending, which makes way for the checksum.
    ending: &'static str,
    before: &'static str,
    after: &'static str,
}

impl Checksum {
    /// For HTML, XML and Markdown.
    pub const COMMENT: Self = Self { ending: "\n", before: "\n\n<!-- battlesim checksum ", after: " -->\n" };
    pub const JSON_KEY: Self = Self { ending: "\n}\n", before: ",\n  \"checksum\": \"", after: "\"\n}\n" };

    pub fn add_to(self, text: &str) -> String {
        let body = text.strip_suffix(self.ending).unwrap_or(text);
        format!("{body}{}{}{}", self.before, of(body), self.after)
    }

    /// Whether `text` ends in the checksum of all that comes before it.
    pub fn holds_for(self, text: &str) -> bool {
        let text = as_written(text);
        let parts = text.strip_suffix(self.after).and_then(|text| text.rsplit_once(self.before));
        parts.is_some_and(|(body, checksum)| checksum == of(body))
    }
}

fn of(body: &str) -> String {
    format!("{:016x}", xxh3_64(as_written(body).as_bytes()))
}

/// Git may change the line breaks, and that is no edit.
fn as_written(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace('\r', "")
}

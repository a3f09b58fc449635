//! Telling what battlesim wrote, and nobody has edited, from any other file.

use std::fmt;
use std::fs::{self, File};
use std::path::Path;

use serde_json::Value;
use sim_batch::{Meta, StoredTable};
use sim_core::{Recording, migrate};

use super::checksum::Checksum;
use super::paths::real_path;

pub(super) const ROSTER_FLAG: &str = "--write-roster";
/// No page or meta file is larger, so a larger file need not be read.
const MOST_TEXT_BYTES: u64 = 256 << 20;

/// What a file holds. It replaces only its like, since a flag whose file name is forgotten takes the next argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    Table,
    Roster,
    Meta,
    /// A page, or a report in JUnit or Markdown.
    Report,
    Baseline,
    Replay,
    /// A copy of a built-in scenario, which has no checksum. Only `new` knows one.
    Scenario,
}

impl Contents {
    /// What battlesim wrote at `path`; `None` if it did not, or if the file has been edited since.
    pub(super) fn of(path: &Path) -> Option<Self> {
        let real = real_path(path);
        if let Some(table) = [path, &real].into_iter().find_map(|name| Self::by_meta_file(name, &real)) {
            return Some(table);
        }
        if File::open(&real).is_ok_and(|file| Recording::read("", file).is_ok()) {
            return Some(Self::Replay);
        }
        let text = read(&real)?;
        if Checksum::COMMENT.holds_for(&text) {
            return Some(Self::Report);
        }
        let json = parse(&text)?;
        let is_meta = json["command"].is_string() || json["written_by"].is_string();
        if Checksum::JSON_KEY.holds_for(&text) {
            return Some(if is_meta { Self::Meta } else { Self::Baseline });
        }
        let is_old = json["version"].as_str().is_some_and(migrate::predates_checksums);
        (is_old && is_meta && json["digest"].is_string()).then_some(Self::Meta)
    }

    /// What `file` holds, if it still has the digest that the meta file of `name` gives.
    fn by_meta_file(name: &Path, file: &Path) -> Option<Self> {
        let meta = parse(&read(&real_path(&Meta::path_for(name)))?)?;
        let contents = if meta["written_by"] == ROSTER_FLAG { Self::Roster } else { Self::Table };
        (meta["digest"] == StoredTable::digest(file).ok()?).then_some(contents)
    }

    /// The checksum that such a file ends in, if it is known by one.
    pub(super) fn checksum(self) -> Option<Checksum> {
        match self {
            Self::Report => Some(Checksum::COMMENT),
            Self::Meta | Self::Baseline => Some(Checksum::JSON_KEY),
            Self::Table | Self::Roster | Self::Replay | Self::Scenario => None,
        }
    }
}

impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Table => "a table",
            Self::Roster => "a roster",
            Self::Meta => "a meta file",
            Self::Report => "a page or a report",
            Self::Baseline => "a baseline",
            Self::Replay => "a replay",
            Self::Scenario => "a scenario",
        })
    }
}

fn read(path: &Path) -> Option<String> {
    path.metadata().ok().filter(|file| file.is_file() && file.len() <= MOST_TEXT_BYTES)?;
    fs::read_to_string(path).ok()
}

fn parse(text: &str) -> Option<Value> {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()
}

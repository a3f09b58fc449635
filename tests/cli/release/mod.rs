//! What each release made or accepted still works. `tests/formats/README.md` describes the files.

mod built_in;
mod interface;
mod replays;
mod rows;
mod stored;

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Desk, project_file, revision_of};

const FIRST_RELEASE: &str = "0.1.0";

/// A release's files, copied to a desk so that no test can change them.
struct Release {
    version: String,
    desk: Desk,
}

/// A line of `rows.txt`: the digest of the rows that a command writes, at one revision of its rule set.
struct Rows {
    rules: String,
    revision: u32,
    digest: String,
    command: String,
}

impl Rows {
    fn parse(line: &str) -> Self {
        let words: Vec<_> = line.trim_end().splitn(4, ' ').collect();
        let [rules, revision, digest, command] = words[..] else {
            panic!("`{line}` is not RULES REVISION DIGEST COMMAND")
        };
        Self {
            rules: rules.to_owned(),
            revision: revision.parse().unwrap(),
            digest: digest.to_owned(),
            command: command.to_owned(),
        }
    }
}

impl Release {
    fn all() -> Vec<Self> {
        let names = names_in(Path::new(&project_file("tests/formats")));
        let versions: Vec<_> = names.iter().filter(|name| name.starts_with(|c: char| c.is_ascii_digit())).collect();
        assert!(versions.iter().any(|version| *version == FIRST_RELEASE));
        versions.into_iter().map(|version| Self::open(version)).collect()
    }

    fn open(version: &str) -> Self {
        let folder = PathBuf::from(project_file("tests/formats")).join(version);
        let desk = Desk::new();
        for entry in walkdir::WalkDir::new(&folder) {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                desk.write(path.strip_prefix(&folder).unwrap().to_str().unwrap(), fs::read(&path).unwrap());
            }
        }
        Self { version: version.to_owned(), desk }
    }

    /// The paths of what is in `folder` and has this `ending`. There must be some.
    fn files(&self, folder: &str, ending: &str) -> Vec<String> {
        let names = names_in(&self.desk.path(folder));
        let paths: Vec<_> =
            names.iter().filter(|name| name.ends_with(ending)).map(|name| format!("{folder}/{name}")).collect();
        assert!(!paths.is_empty(), "{} has no {folder}/*{ending}", self.version);
        paths
    }

    fn bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.desk.path(path)).unwrap()
    }

    fn rows(&self) -> Vec<Rows> {
        self.desk.read("rows.txt").lines().map(Rows::parse).collect()
    }

    /// The first release's grid scenarios keep their rows at every revision.
    fn allows_corrections(&self, rules: &str) -> bool {
        self.version != FIRST_RELEASE || rules != "dma"
    }

    /// Whether a correction since this release may have changed the battles of `rules`.
    fn is_corrected(&self, rules: &str) -> bool {
        let released = self.rows().iter().find(|rows| rows.rules == rules).unwrap().revision;
        self.allows_corrections(rules) && revision_of(rules) > released
    }
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

//! What each release stored still opens, whole. `tests/formats/README.md` describes the files.

mod baselines;
mod jobs;
mod migration;
mod refused;
mod replays;
mod scenarios;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Desk, project_file};

const FIRST_RELEASE: &str = "0.1.0";

/// A release's files, copied to a desk so that no test can change them.
struct Release {
    version: String,
    desk: Desk,
}

/// The digest of the rows that a command wrote, at one revision of its rule set.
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

    fn are_of_todays_rules(&self) -> bool {
        self.revision == crate::support::revision_of(&self.rules)
    }
}

impl Release {
    /// The oldest first.
    fn all() -> Vec<Self> {
        let mut versions = names_in(Path::new(&project_file("tests/formats")));
        versions.retain(|name| name.starts_with(|c: char| c.is_ascii_digit()));
        versions.sort_by_key(|version| Vec::from_iter(version.split('.').map(|part| part.parse::<u32>().unwrap())));
        assert!(versions.len() >= 2 && versions[0] == FIRST_RELEASE);
        versions.iter().map(|version| Self::open(version)).collect()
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

    fn stored_json(&self, path: &str) -> Value {
        serde_json::from_str(&self.desk.read(path)).unwrap()
    }

    /// The result of a command that must do its work, whether its answer is yes or no.
    #[track_caller]
    fn answer(&self, line: &str) -> Value {
        let said = self.desk.run(&format!("{line} --json"));
        assert!(matches!(said.code, Some(0 | 1)), "{}: {line}: {}", self.version, said.err);
        serde_json::from_str(&said.out).unwrap()
    }
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

//! The files that a task writes. They are checked and opened before any battle, and replace the old ones together.

use std::path::{Path, PathBuf};

use sim_batch::gate::Baseline;
use sim_batch::{Error, Meta, Output};
use sim_core::Problem;

use crate::load::{has_extension, read_text};

/// The path that stands for standard output.
pub const STANDARD_OUTPUT: &str = "-";

/// What a file holds. A task with a file of its own declares its own kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileKind {
    /// What messages call it.
    flag: &'static str,
    /// Whether a `.meta.json` belongs beside it.
    has_meta: bool,
}

impl FileKind {
    pub const ROWS: Self = Self { flag: "--out", has_meta: true };
    pub const TABLE: Self = Self::new("--summary");
    pub const PAGE: Self = Self::new("--html");

    pub const fn new(flag: &'static str) -> Self {
        Self { flag, has_meta: false }
    }
}

/// A file that a task can write, with its path if it was asked for.
pub type Wanted<'a> = (FileKind, Option<&'a Path>);

/// The open files of one task. Dropped unfinished, they replace nothing.
pub struct Outputs {
    prints_json: bool,
    uses_standard_output: bool,
    files: Vec<(FileKind, Output)>,
    /// Where the meta file belongs, if the rows go to a file.
    meta_path: Option<PathBuf>,
    meta: Option<Output>,
}

impl Outputs {
    /// If the caller `prints_json`, no file may go to standard output.
    pub fn new(prints_json: bool) -> Self {
        Self { prints_json, uses_standard_output: false, files: Vec::new(), meta_path: None, meta: None }
    }

    pub fn prints_json(&self) -> bool {
        self.prints_json
    }

    /// Whether one of the files is standard output.
    pub fn uses_standard_output(&self) -> bool {
        self.uses_standard_output
    }

    /// Checks all the `wanted` files, and then opens them.
    pub fn open(&mut self, wanted: &[Wanted<'_>], inputs: &[PathBuf]) -> Result<(), Error> {
        self.refuse_clashes(wanted, inputs)?;
        for &(kind, path) in wanted {
            if let Some(path) = path {
                self.open_unchecked(kind, path)?;
            }
        }
        Ok(())
    }

    /// For a task that has its own rule about what may be replaced.
    pub fn open_unchecked(&mut self, kind: FileKind, path: &Path) -> Result<&Output, Error> {
        let file = Output::create(path)?;
        self.uses_standard_output |= is_standard_output(path);
        if kind.has_meta && file.is_file() {
            self.meta_path = Some(Meta::path_for(path));
        }
        let index = self.files.len();
        self.files.push((kind, file));
        Ok(&self.files[index].1)
    }

    /// No output may replace an input, another output, or a file that a user has made by hand or keeps as a baseline.
    pub fn refuse_clashes(&self, wanted: &[Wanted<'_>], inputs: &[PathBuf]) -> Result<(), Problem> {
        let mut taken = Vec::new();
        for input in inputs {
            taken.push((real_path(input), "a file that the command reads".to_owned()));
        }
        if self.prints_json {
            taken.push((PathBuf::from(STANDARD_OUTPUT), "where --json writes".to_owned()));
        }
        for (flag, path) in paths_written(wanted) {
            let place = format!("{flag} {}", path.display());
            let real = real_path(&path);
            if let Some((_, owner)) = taken.iter().find(|(other, _)| *other == real) {
                return Err(Problem::new(place, format!("this is {owner}")).fix("name another file"));
            }
            if let Some(contents) = protected_contents(&path) {
                let problem = Problem::new(place, format!("this would replace {contents}"));
                return Err(problem.fix("name another file, or delete that one first"));
            }
            taken.push((real, format!("where {flag} writes")));
        }
        Ok(())
    }

    /// The half-written files, which an interrupt should remove.
    pub fn scratch_paths(&self) -> Vec<PathBuf> {
        self.files.iter().filter_map(|(_, file)| file.scratch_path()).collect()
    }

    /// `None` if no such file was asked for.
    pub fn file(&mut self, kind: FileKind) -> Option<&mut Output> {
        self.files.iter_mut().find(|(other, _)| *other == kind).map(|(_, file)| file)
    }

    /// `contents` is called only if such a file was asked for.
    pub fn write<T: AsRef<[u8]>>(&mut self, kind: FileKind, contents: impl FnOnce() -> T) -> Result<(), Error> {
        match self.file(kind) {
            Some(file) => file.write(contents().as_ref()),
            None => Ok(()),
        }
    }

    /// Writes what made the rows beside them, if they go to a file. All `battles` must have been written.
    pub fn write_meta(&mut self, meta: Meta, battles: u64) -> Result<(), Error> {
        let (Some(path), Some(rows)) = (self.meta_path.clone(), self.file(FileKind::ROWS)) else { return Ok(()) };
        let text = meta.completed(battles, rows).to_json();
        self.meta.insert(Output::create(&path)?).write(text.as_bytes())
    }

    /// Gives the files their real names. All are flushed first, so that a full disk replaces none of the old ones.
    pub fn finish(&mut self) -> Result<(), Error> {
        let mut files = Vec::new();
        let has_new_meta = self.meta.is_some();
        for (kind, file) in self.files.drain(..) {
            files.push(file);
            if kind.has_meta {
                files.extend(self.meta.take());
            }
        }
        files.iter_mut().try_for_each(Output::flush)?;
        files.into_iter().try_for_each(Output::finish)?;
        if let Some(old_meta) = self.meta_path.take()
            && !has_new_meta
        {
            // It would describe the rows that have just been replaced.
            _ = std::fs::remove_file(old_meta);
        }
        Ok(())
    }
}

/// Each path that would be written, meta files included, with its flag.
fn paths_written(wanted: &[Wanted<'_>]) -> Vec<(&'static str, PathBuf)> {
    let mut paths = Vec::new();
    for &(kind, path) in wanted {
        let Some(path) = path else { continue };
        paths.push((kind.flag, path.to_owned()));
        if kind.has_meta && !is_standard_output(path) {
            paths.push((kind.flag, Meta::path_for(path)));
        }
    }
    paths
}

/// A forgotten file name makes a flag take the next argument, which may be the only copy of somebody's work.
fn protected_contents(path: &Path) -> Option<&'static str> {
    if !path.is_file() {
        None
    } else if has_extension(path, &["toml"]) {
        Some("a scenario or a roster")
    } else if has_extension(path, &["json"]) && is_baseline(path) {
        Some("a baseline")
    } else {
        None
    }
}

fn is_baseline(path: &Path) -> bool {
    read_text(path).is_ok_and(|file| matches!(Baseline::parse("", &file.text), Ok(Some(_))))
}

pub fn is_standard_output(path: &Path) -> bool {
    path == Path::new(STANDARD_OUTPUT)
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    real_path(one) == real_path(other)
}

/// Equal for two names of one file.
fn real_path(path: &Path) -> PathBuf {
    if is_standard_output(path) {
        return path.to_owned();
    }
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

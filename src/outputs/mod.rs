//! The files that a task writes. They are checked and opened before any battle, and replace the old ones together.

mod analysis_meta;
mod checksum;
mod contents;
mod paths;
pub(crate) mod roster;

use std::path::{Path, PathBuf};

use serde_json::json;
use sim_batch::{Error, Meta, Output};
use sim_core::Problem;

pub use self::analysis_meta::AnalysisMeta;
use self::checksum::Checksum;
pub use self::contents::Contents;
use self::paths::is_same_file;
pub use self::paths::{STANDARD_OUTPUT, is_standard_output, real_path};
use crate::load::is_standard_input;
use crate::provenance::VERSION;

/// What to do about a file that is in the way.
pub const CHOOSE_ANOTHER: &str = "name another file, or give --force to replace it";

/// What a file holds. A task with a file of its own declares its own kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileKind {
    /// The flag that asks for such a file, by which messages name it.
    flag: &'static str,
    contents: Contents,
    /// Whether the task has itself made sure that whatever is at the path may be replaced.
    is_cleared: bool,
}

impl FileKind {
    pub const ROWS: Self = Self::new("--out", Contents::Table);
    pub const TABLE: Self = Self::new("--summary", Contents::Table);
    pub const PAGE: Self = Self::new("--html", Contents::Report);
    pub const ROSTER: Self = Self::new(contents::ROSTER_FLAG, Contents::Roster);

    pub const fn new(flag: &'static str, contents: Contents) -> Self {
        Self { flag, contents, is_cleared: false }
    }

    pub const fn flag(self) -> &'static str {
        self.flag
    }

    pub const fn cleared(self) -> Self {
        Self { is_cleared: true, ..self }
    }

    /// Whether a `.meta.json` belongs beside the file.
    fn has_meta(self) -> bool {
        matches!(self.contents, Contents::Table | Contents::Roster)
    }
}

/// A file that a task can write, with its path if it was asked for.
pub type Wanted<'a> = (FileKind, Option<&'a Path>);

struct OpenFile {
    kind: FileKind,
    output: Output,
    /// The meta file, which only an ordinary file has.
    meta: Option<MetaFile>,
}

struct MetaFile {
    path: PathBuf,
    output: Output,
    is_written: bool,
}

/// The open files of one task. Dropped unfinished, they replace nothing.
#[derive(Default)]
pub struct Outputs {
    /// Whether a file may replace a user's work, or another job's interrupted rows.
    pub is_forced: bool,
    prints_json: bool,
    uses_standard_output: bool,
    files: Vec<OpenFile>,
    /// Every path that the open files use, with its flag.
    taken: Vec<(PathBuf, &'static str)>,
    /// What made the files, if an analysis did.
    analysis: Option<AnalysisMeta>,
    check: Option<Check>,
}

/// A task is being done again, only to see what it would write for one flag.
struct Check {
    flag: String,
    /// Where that flag's file goes; `None` once the task has opened it.
    output: Option<Output>,
}

impl Outputs {
    /// If the caller `prints_json`, no file may go to standard output.
    pub fn new(prints_json: bool) -> Self {
        Self { prints_json, ..Self::default() }
    }

    /// Outputs that write no file, whatever the task is asked for. What the task has for `flag` goes to `output`.
    pub fn checking(flag: &str, output: Output) -> Self {
        Self { check: Some(Check { flag: flag.to_owned(), output: Some(output) }), ..Self::default() }
    }

    pub fn prints_json(&self) -> bool {
        self.prints_json
    }

    /// Whether one of the files is standard output.
    pub fn uses_standard_output(&self) -> bool {
        self.uses_standard_output
    }

    /// Checks all the `wanted` files, and then opens them. None may replace an input, another output, or a user's work.
    /// The caller is to [begin](Output::begin) the `resumable` one.
    pub fn open(
        &mut self,
        wanted: &[Wanted<'_>],
        inputs: &[PathBuf],
        resumable: Option<FileKind>,
    ) -> Result<(), Error> {
        if let Some(check) = &mut self.check {
            for &(kind, _) in wanted {
                let output = check.output.take_if(|_| kind.flag == check.flag);
                self.files.extend(output.map(|output| OpenFile { kind, output, meta: None }));
            }
            return Ok(());
        }
        let mut wanted: Vec<_> = wanted.iter().filter_map(|&(kind, path)| Some((kind, path?))).collect();
        let mut all_paths = Vec::new();
        for &(kind, path) in &wanted {
            all_paths.push((kind, path.to_owned()));
            if kind.has_meta() && !paths::is_stream(path) {
                all_paths.push((FileKind::new(kind.flag, Contents::Meta), Meta::path_for(path)));
            }
        }
        // What forcing cannot mend is said first.
        all_paths.iter().try_for_each(|(kind, path)| self.claim(*kind, path, inputs))?;
        if !self.is_forced {
            all_paths.iter().try_for_each(|(kind, path)| check_replaceable(*kind, path))?;
        }
        let already_open = self.files.len();
        // Opening a named pipe waits for its reader, and an interrupt meanwhile must find no file to remove.
        wanted.sort_by_key(|(_, path)| !paths::is_stream(path));
        for (kind, path) in wanted {
            let mut output = Output::create(path)?;
            output.ignore_closed_pipe(true);
            let mut meta = None;
            if kind.has_meta() && output.is_file() {
                let path = Meta::path_for(path);
                meta = Some(MetaFile { output: Output::create(&path)?, path, is_written: false });
            }
            self.uses_standard_output |= is_standard_output(path);
            self.files.push(OpenFile { kind, output, meta });
        }
        // Only now, so that a bad path costs no interrupted rows.
        for file in &mut self.files[already_open..] {
            file.output.force(self.is_forced);
            if Some(file.kind) != resumable {
                file.output.begin_anew()?;
            }
            if let Some(meta) = &mut file.meta {
                meta.output.force(self.is_forced);
                meta.output.begin_anew()?;
            }
        }
        Ok(())
    }

    fn claim(&mut self, kind: FileKind, path: &Path, inputs: &[PathBuf]) -> Result<(), Problem> {
        for used in paths::used_by(path) {
            if let Some(owner) = self.owner_of(&used, inputs) {
                return Err(problem(kind, path, format!("this is already {owner}")).fix("name another file"));
            }
            self.taken.push((used, kind.flag));
        }
        Ok(())
    }

    /// What else the command uses `path` for.
    fn owner_of(&self, path: &Path, inputs: &[PathBuf]) -> Option<String> {
        if self.prints_json && is_standard_output(path) {
            return Some("where --json writes".to_owned());
        }
        if inputs.iter().any(|input| !is_standard_input(input) && is_same_file(input, path)) {
            return Some("a file that the command reads".to_owned());
        }
        let (_, flag) = self.taken.iter().find(|(other, _)| is_same_file(other, path))?;
        Some(format!("where {flag} writes"))
    }

    /// Lets a task end as soon as the reader of its rows does, if the rows are all that it was asked for. This suits
    /// only a task whose exit code does not depend on its battles.
    pub fn stop_if_rows_are_unread(&mut self) {
        if let [OpenFile { kind: FileKind::ROWS, output, .. }] = &mut self.files[..] {
            output.ignore_closed_pipe(self.prints_json);
        }
    }

    /// The half-written files, which an interrupt should remove.
    pub fn scratch_paths(&self) -> Vec<PathBuf> {
        let metas = self.files.iter().filter_map(|file| Some(&file.meta.as_ref()?.output));
        self.files.iter().map(|file| &file.output).chain(metas).filter_map(Output::scratch_path).collect()
    }

    /// The open file of this `kind`; `None` if none was asked for.
    pub fn file(&mut self, kind: FileKind) -> Option<&mut Output> {
        self.files.iter_mut().find(|file| file.kind == kind).map(|file| &mut file.output)
    }

    /// Writes the whole file of this `kind`, with any checksum. `text` is called only if one was asked for.
    pub fn write<T: AsRef<str>>(&mut self, kind: FileKind, text: impl FnOnce() -> T) -> Result<(), Error> {
        let Some(file) = self.file(kind) else { return Ok(()) };
        match kind.contents.checksum() {
            Some(checksum) => file.write(checksum.add_to(text().as_ref()).as_bytes()),
            None => file.write(text().as_ref().as_bytes()),
        }
    }

    /// Puts `meta` beside every table that is finished from now on.
    pub fn describe_analysis(&mut self, meta: AnalysisMeta) {
        self.analysis = Some(meta);
    }

    /// Writes what made a job's rows and its table beside them, if they go to files. Both must have been written.
    pub fn write_meta(&mut self, meta: Meta, battles: u64) -> Result<(), Error> {
        let mut of_table = meta.clone();
        of_table.written_by = Some(FileKind::TABLE.flag.to_owned());
        self.write_beside(FileKind::TABLE, |table| of_table.completed(battles, table).to_json())?;
        self.write_beside(FileKind::ROWS, |rows| meta.completed(battles, rows).to_json())
    }

    /// Notes the digest of a finished file beside it, so that a later run may replace it.
    pub fn write_digest(&mut self, kind: FileKind) -> Result<(), Error> {
        self.write_beside(kind, |file| {
            format!("{:#}\n", json!({ "version": VERSION, "written_by": kind.flag, "digest": file.digest() }))
        })
    }

    fn write_beside(&mut self, kind: FileKind, text: impl FnOnce(&Output) -> String) -> Result<(), Error> {
        let file = self.files.iter_mut().find(|file| file.kind == kind);
        let Some(OpenFile { output, meta: Some(meta), .. }) = file else { return Ok(()) };
        meta.is_written = true;
        meta.output.write(Checksum::JSON_KEY.add_to(&text(output)).as_bytes())
    }

    /// Closes the file of this `kind`, and leaves any old one as it was.
    pub fn withdraw(&mut self, kind: FileKind) {
        self.files.retain(|file| file.kind != kind);
    }

    /// Closes the files, and leaves the old ones as they were.
    pub fn discard(&mut self) {
        self.files.clear();
        self.taken.clear();
    }

    /// Gives the files their real names. All are flushed first, so that a full disk replaces none of the old ones.
    pub fn finish(&mut self) -> Result<(), Error> {
        if let Some(meta) = self.analysis.take() {
            let is_bare = |file: &&OpenFile| file.meta.as_ref().is_some_and(|meta| !meta.is_written);
            for kind in self.files.iter().filter(is_bare).map(|file| file.kind).collect::<Vec<_>>() {
                self.write_beside(kind, |file| meta.to_json(kind.flag, file))?;
            }
        }
        let mut outputs = Vec::new();
        let mut outdated_metas = Vec::new();
        for file in self.files.drain(..) {
            outputs.push(file.output);
            match file.meta {
                Some(meta) if meta.is_written => outputs.push(meta.output),
                Some(meta) => outdated_metas.push(meta.path),
                None => {}
            }
        }
        self.taken.clear();
        outputs.iter_mut().try_for_each(Output::flush)?;
        outputs.into_iter().try_for_each(Output::finish)?;
        for path in outdated_metas {
            // This meta file would describe the file that has just been replaced.
            _ = std::fs::remove_file(path);
        }
        Ok(())
    }
}

/// Checks that `path` holds nothing, or else a file of this `kind` that battlesim wrote and nobody has edited.
fn check_replaceable(kind: FileKind, path: &Path) -> Result<(), Problem> {
    let holds_something = real_path(path).metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    if kind.is_cleared || paths::is_stream(path) || !holds_something {
        return Ok(());
    }
    let cause = match Contents::of(path) {
        Some(old) if old == kind.contents => return Ok(()),
        Some(old) => format!("this would replace {old} with {}", kind.contents),
        None => "this would replace a file that is not known to be battlesim's own, unedited".to_owned(),
    };
    Err(problem(kind, path, cause).fix(CHOOSE_ANOTHER))
}

fn problem(kind: FileKind, path: &Path, cause: String) -> Problem {
    Problem::new(format!("{} {}", kind.flag, path.display()), cause)
}

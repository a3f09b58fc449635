//! The files of `--out`, `--summary` and `--html`: all opened before any battle, and all replaced together.

use std::path::{Path, PathBuf};

use sim_batch::gate::Baseline;
use sim_batch::{Error, Meta, Output};
use sim_core::Problem;

use crate::decode::read_text;
use crate::interrupt;
use crate::sheets::has_extension;

pub struct ResultFiles {
    rows: Option<Output>,
    meta_path: Option<PathBuf>,
    table: Option<Output>,
    page: Option<Output>,
    pub uses_standard_output: bool,
}

impl ResultFiles {
    pub fn create(
        [out, summary, html]: [&Option<PathBuf>; 3],
        prints_json: bool,
        inputs: &[PathBuf],
    ) -> Result<Self, Error> {
        let meta = out.as_deref().filter(|_| !is_standard_output(out)).map(Meta::path_for);
        refuse_clashes(
            &[("--out", out), ("--out", &meta), ("--summary", summary), ("--html", html)],
            inputs,
            prints_json,
        )?;
        let [rows, table, page] =
            create_all([("--out", out), ("--summary", summary), ("--html", html)], inputs, prints_json)?;
        let meta_path = meta.filter(|_| rows.as_ref().is_some_and(Output::is_file));
        Ok(Self {
            rows,
            meta_path,
            table,
            page,
            uses_standard_output: [out, summary, html].into_iter().any(is_standard_output),
        })
    }

    pub fn rows(&mut self) -> Option<&mut Output> {
        self.rows.as_mut()
    }

    /// `describe` gives what made the rows, if that is to be kept beside them.
    pub fn finish(
        mut self,
        describe: impl FnOnce(&Output) -> Option<Meta>,
        write_table: impl FnOnce(&mut Output) -> Result<(), Error>,
        render_page: impl FnOnce() -> String,
    ) -> Result<(), Error> {
        let mut meta = None;
        if let Some((path, described)) = self.meta_path.as_deref().zip(self.rows.as_ref().and_then(describe)) {
            meta.insert(Output::create(path)?).write(described.to_json().as_bytes())?;
        }
        self.table.as_mut().map(write_table).transpose()?;
        self.page.as_mut().map(|page| page.write(render_page().as_bytes())).transpose()?;
        let stale_meta = self.meta_path.filter(|_| meta.is_none());
        finish_together([self.rows, meta, self.table, self.page].into_iter().flatten().collect())?;
        // It would describe the rows that have just been replaced.
        stale_meta.into_iter().for_each(|path| _ = std::fs::remove_file(path));
        Ok(())
    }
}

/// No output may replace an input, or another output.
pub fn refuse_clashes(
    wanted: &[(&str, &Option<PathBuf>)],
    inputs: &[PathBuf],
    prints_json: bool,
) -> Result<(), Problem> {
    let own_file = || "a file that the command reads".to_owned();
    let mut taken: Vec<_> = inputs.iter().map(|input| (identity(input), own_file())).collect();
    taken.extend(prints_json.then(|| (PathBuf::from("-"), "where --json writes".to_owned())));
    for (flag, path) in wanted.iter().filter_map(|(flag, path)| Some((flag, path.as_ref()?))) {
        if let Some((_, owner)) = taken.iter().find(|(other, _)| *other == identity(path)) {
            let problem = Problem::new(format!("{flag} {}", path.display()), format!("this is {owner}"));
            return Err(problem.fix("name another file"));
        }
        if let Some(kind) = precious_kind(path) {
            let problem = Problem::new(format!("{flag} {}", path.display()), format!("this would replace {kind}"));
            return Err(problem.fix("name another file, or delete that one first"));
        }
        taken.push((identity(path), format!("where {flag} writes")));
    }
    Ok(())
}

/// A forgotten file name makes a flag take the next argument, which may be the only copy of somebody's work.
fn precious_kind(path: &Path) -> Option<&'static str> {
    let is_baseline = || read_text(path).is_ok_and(|read| Baseline::parse("", &read.text).is_ok_and(|it| it.is_some()));
    match path.is_file() {
        true if has_extension(path, &["toml"]) => Some("a scenario or a roster"),
        true if has_extension(path, &["json"]) && is_baseline() => Some("a baseline"),
        _ => None,
    }
}

/// Checks and opens the files that are wanted, in the same order.
pub fn create_all<const N: usize>(
    wanted: [(&str, &Option<PathBuf>); N],
    inputs: &[PathBuf],
    prints_json: bool,
) -> Result<[Option<Output>; N], Error> {
    refuse_clashes(&wanted, inputs, prints_json)?;
    let mut files = [const { None }; N];
    for (file, (_, path)) in files.iter_mut().zip(wanted) {
        *file = path.as_deref().map(Output::create).transpose()?;
    }
    interrupt::remove_on_interrupt(files.iter().flatten());
    Ok(files)
}

/// A full disk replaces none of the old files.
pub fn finish_together(mut outputs: Vec<Output>) -> Result<(), Error> {
    outputs.iter_mut().try_for_each(Output::flush)?;
    outputs.into_iter().try_for_each(Output::finish)
}

pub fn is_standard_output(path: &Option<PathBuf>) -> bool {
    path.as_deref() == Some(Path::new("-"))
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    identity(one) == identity(other)
}

/// Equal for two names of one file.
fn identity(path: &Path) -> PathBuf {
    if path == Path::new("-") {
        return path.to_owned();
    }
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

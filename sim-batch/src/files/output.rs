//! Result files that take their real name only when they are complete.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf, Prefix};
use std::time::{Duration, Instant};

use sim_core::{Problem, Remedy, Setting};
use xxhash_rust::xxh3::Xxh3Default;

use crate::error::Error;
use crate::files::meta::Meta;

const BUFFER_BYTES: usize = 1 << 16;
/// The longest that rows wait in memory, so that a job that is killed loses little work.
const LONGEST_BUFFERING: Duration = Duration::from_millis(250);
const PARTIAL: &str = ".partial";
/// The suffix of the file that says whose rows a partial file holds, so that the job can be resumed.
const JOB_NOTE: &str = ".job.partial";

/// Somewhere to write a result: a file, or a stream such as standard output.
/// A file that is dropped unfinished leaves nothing behind, unless its job can be resumed.
pub struct Output {
    /// What messages call the output.
    pub(crate) name: String,
    writer: BufWriter<Box<dyn Write + Send>>,
    last_sent: Instant,
    /// The file that is being written; `None` for a stream.
    partial: Option<Partial>,
    digest: Xxh3Default,
    ignores_closed_pipe: bool,
    /// Whether what another job left half written may be discarded.
    is_forced: bool,
    /// What an earlier job wrote, if it is to be read back.
    earlier: Option<BufReader<File>>,
}

/// `FILE.partial`, which becomes `FILE` when it is finished.
struct Partial {
    /// Holds the lock that keeps other jobs out.
    file: File,
    target: PathBuf,
    /// Whether the file stays if the output is dropped.
    is_kept: bool,
    /// Until something new is written: how many of the bytes that the file holds are to be kept.
    kept_bytes: Option<u64>,
}

impl Drop for Partial {
    fn drop(&mut self) {
        if !self.is_kept {
            // A file that cannot be removed does no harm.
            _ = fs::remove_file(self.path());
            _ = fs::remove_file(self.note_path());
        }
    }
}

impl Output {
    /// Opens `FILE.partial` and locks it, making the folders that it needs. `-` is standard output,
    /// and a pipe or a device is written to directly. A read-only file is refused, and any other keeps its permissions.
    pub fn create(path: &Path) -> Result<Self, Error> {
        if path == Path::new("-") {
            return Ok(Self::stream("standard output", io::stdout()));
        }
        let name = path.display().to_string();
        Self::open(path, &name).map_err(|source| Error::Write { name, source })
    }

    /// Writes to any stream. Messages will call it `name`.
    pub fn stream(name: &str, stream: impl Write + Send + 'static) -> Self {
        let writer = BufWriter::with_capacity(BUFFER_BYTES, Box::new(stream) as Box<dyn Write + Send>);
        Self {
            name: name.to_owned(),
            writer,
            last_sent: Instant::now(),
            partial: None,
            digest: Xxh3Default::new(),
            ignores_closed_pipe: false,
            is_forced: false,
            earlier: None,
        }
    }

    /// Whether `path` is a pipe or a device, which would be written to directly.
    pub fn is_stream(path: &Path) -> bool {
        let is_device_path = path.starts_with("/dev/fd") || path.parent() == Some("/dev".as_ref());
        is_windows_device(path)
            || fs::metadata(path).is_ok_and(|existing| !existing.is_dir() && (!existing.is_file() || is_device_path))
    }

    /// The other files that writing the one at `path` may make or remove.
    pub fn working_paths(path: &Path) -> [PathBuf; 2] {
        [PARTIAL, JOB_NOTE].map(|suffix| with_suffix(path, suffix))
    }

    /// Sets whether what is written after a pipe's reader has gone is dropped, and is no error.
    pub fn ignore_closed_pipe(&mut self, ignores: bool) {
        self.ignores_closed_pipe = ignores;
    }

    /// Sets whether [`Self::begin`] and [`Self::begin_anew`] discard another job's interrupted rows, or refuse to.
    pub fn force(&mut self, is_forced: bool) {
        self.is_forced = is_forced;
    }

    /// Whether the output will end as an ordinary file.
    pub fn is_file(&self) -> bool {
        self.partial.is_some()
    }

    /// The half-written file, if an interrupt should remove it.
    pub fn scratch_path(&self) -> Option<PathBuf> {
        let partial = self.partial.as_ref()?;
        (!partial.is_kept).then(|| partial.path())
    }

    /// Begins a file that cannot be resumed. Any interrupted rows that are in its way are an error.
    pub fn begin_anew(&mut self) -> Result<(), Error> {
        let Some(partial) = &mut self.partial else { return Ok(()) };
        if !self.is_forced
            && let Some(interrupted) = partial.interrupted_job(&self.name)?
        {
            return Err(in_the_way(&interrupted, &self.name).into());
        }
        partial.truncate().map_err(|source| self.failure(source))
    }

    /// Notes that these are the rows of `job`, so that it can be resumed.
    ///
    /// Rows that the same job left here when it was interrupted are kept, and the result is then true. If the caller
    /// `resumes`, the rows of the same job that has finished are kept too. Another job's interrupted rows are an error.
    pub fn begin(&mut self, job: &Meta, resumes: bool) -> Result<bool, Error> {
        let Some(partial) = &mut self.partial else {
            if resumes {
                let problem = Problem::about(Setting::Resume, "", "it carries on from the rows in a file");
                return Err(problem.remedy(Remedy::WriteRowsToFile).into());
            }
            return Ok(false);
        };
        let unreadable = |source| Error::unreadable_rows(&self.name, &source);
        match partial.has_rows_of(job, &self.name) {
            Ok(true) => {
                // Where locks are mandatory, as on Windows, only the handle that holds the lock can read.
                let rows = partial.file.try_clone().map_err(unreadable)?;
                self.earlier = Some(BufReader::new(rows));
                return Ok(true);
            }
            Err(problem) if !self.is_forced => return Err(problem.into()),
            _ => {}
        }
        self.earlier =
            if resumes { finished_rows(job, &self.name, &partial.target).map_err(unreadable)? } else { None };
        let begun = partial.truncate().and_then(|()| fs::write(partial.note_path(), job.to_json()));
        partial.is_kept = begun.is_ok();
        begun.map_err(|source| self.failure(source))?;
        Ok(false)
    }

    /// Writes `header`, unless the earlier rows have it. Returns those rows, from just after it.
    pub(crate) fn start(&mut self, header: &[u8]) -> Result<Option<BufReader<File>>, Error> {
        if let Some(mut earlier) = self.earlier.take() {
            let mut start = Vec::new();
            let read = earlier.by_ref().take(header.len() as u64).read_to_end(&mut start);
            read.map_err(|source| Error::unreadable_rows(&self.name, &source))?;
            if start == header {
                self.keep(header)?;
                return Ok(Some(earlier));
            }
        }
        self.write(header)?;
        Ok(None)
    }

    /// Keeps `bytes`, which have been read back from the earlier rows, as part of the output.
    pub(crate) fn keep(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let Some(kept_bytes) = self.partial.as_mut().and_then(|partial| partial.kept_bytes.as_mut()) else {
            return self.write(bytes);
        };
        *kept_bytes += bytes.len() as u64;
        self.digest.update(bytes);
        Ok(())
    }

    /// Appends `bytes`.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.digest.update(bytes);
        self.append(bytes).or_else(|source| self.write_failed(source))
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        if let Some(partial) = &mut self.partial {
            partial.truncate()?;
        }
        self.writer.write_all(bytes)?;
        // What cannot be resumed would only be in the way of the next command, if this one were killed.
        let is_awaited = self.partial.as_ref().is_none_or(|partial| partial.is_kept);
        if is_awaited && self.last_sent.elapsed() > LONGEST_BUFFERING {
            self.last_sent = Instant::now();
            self.writer.flush()?;
        }
        Ok(())
    }

    /// The 64-bit XXH3 hash of all that has been written, in hexadecimal.
    pub fn digest(&self) -> String {
        in_hexadecimal(&self.digest)
    }

    /// Gets everything onto the disk. A job with several files does this for all of
    /// them before it finishes any, so that a full disk replaces none.
    pub fn flush(&mut self) -> Result<(), Error> {
        self.sync().or_else(|source| self.write_failed(source))
    }

    fn sync(&mut self) -> io::Result<()> {
        self.writer.flush()?;
        if let Some(partial) = &mut self.partial {
            partial.truncate()?;
            partial.file.sync_data()?;
        }
        Ok(())
    }

    /// Gives the file its real name, replacing any older one.
    pub fn finish(mut self) -> Result<(), Error> {
        self.flush()?;
        // The earlier rows may be the older file, which Windows does not replace while it is open.
        self.earlier = None;
        let Some(partial) = &mut self.partial else { return Ok(()) };
        if let Err(source) = fs::rename(partial.path(), &partial.target) {
            return Err(self.failure(source));
        }
        // The partial file's name is free now, and may be another job's by the time this is dropped.
        partial.is_kept = true;
        _ = fs::remove_file(partial.note_path());
        Ok(())
    }

    fn open(path: &Path, name: &str) -> io::Result<Self> {
        if is_windows_device(path) {
            return Ok(Self::stream(name, OpenOptions::new().write(true).open(path)?));
        }
        let is_folder = || path.is_dir() || name.ends_with(std::path::is_separator);
        // Folders are made first, since a path through a missing folder and `..` may lead to a file that exists.
        if let Some(folder) = path.parent().filter(|_| !is_folder()) {
            fs::create_dir_all(folder)?;
        }
        if is_folder() {
            return Err(io::Error::other("it is a folder; name a file inside it"));
        }
        if Self::is_stream(path) {
            return Ok(Self::stream(name, OpenOptions::new().append(true).open(path)?));
        }
        // Through a link, it is the file linked to that is replaced.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let permissions = permissions_to_keep(&target)?;
        if Self::working_paths(&target).iter().any(|path| path.is_symlink()) {
            return Err(io::Error::other("its .partial file is a link; delete that first"));
        }
        let file = OpenOptions::new()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(with_suffix(&target, PARTIAL))?;
        // A file system without locks is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::Error::other("another job is writing it"));
        }
        if let Some(permissions) = permissions {
            // Some file systems have no permissions to set.
            _ = file.set_permissions(permissions);
        }
        // What an interrupted job left is not touched until something is written.
        let is_kept = file.metadata()?.len() > 0 || with_suffix(&target, JOB_NOTE).exists();
        let stream = Self::stream(name, file.try_clone()?);
        Ok(Self { partial: Some(Partial { file, target, is_kept, kept_bytes: Some(0) }), ..stream })
    }

    fn write_failed(&mut self, source: io::Error) -> Result<(), Error> {
        if self.ignores_closed_pipe && source.kind() == io::ErrorKind::BrokenPipe {
            self.writer = BufWriter::new(Box::new(io::sink()));
            return Ok(());
        }
        Err(self.failure(source))
    }

    fn failure(&self, source: io::Error) -> Error {
        Error::Write { name: self.name.clone(), source }
    }
}

impl Partial {
    fn path(&self) -> PathBuf {
        with_suffix(&self.target, PARTIAL)
    }

    fn note_path(&self) -> PathBuf {
        with_suffix(&self.target, JOB_NOTE)
    }

    /// The job whose rows the file holds; `None` if nothing would be lost with it. Messages call the output `name`.
    fn interrupted_job(&self, name: &str) -> Result<Option<Meta>, Problem> {
        let has_rows = !self.file.metadata().is_ok_and(|file| file.len() == 0);
        let cause = match Meta::read(&self.note_path()) {
            Ok(job) => return Ok(has_rows.then_some(job)),
            Err(_) if has_rows => {
                format!("this would discard {name}{PARTIAL}, and no readable {name}{JOB_NOTE} says which job left it")
            }
            Err(_) if self.note_path().metadata().is_ok_and(|note| note.len() > 0) => {
                format!("this would discard {name}{JOB_NOTE}, which is no readable note of a job")
            }
            Err(_) => return Ok(None),
        };
        Err(Problem::new(name, cause).remedy(Remedy::StartAgain))
    }

    /// Whether the file holds rows of `job`. It is an error if it holds anything else.
    fn has_rows_of(&self, job: &Meta, name: &str) -> Result<bool, Problem> {
        let Some(interrupted) = self.interrupted_job(name)? else { return Ok(false) };
        let Some(difference) = job.obstacle_to_resuming(&interrupted) else { return Ok(true) };
        if job.command != interrupted.command {
            return Err(in_the_way(&interrupted, name));
        }
        let cause = format!("this job differs from the interrupted one in {}", difference.what);
        if job.revision != interrupted.revision {
            let cause = format!("{cause}; its rows were played by battlesim {}", interrupted.version);
            return Err(Problem::new(name, cause).remedy(Remedy::FinishOrDiscard));
        }
        Err(Problem::new(name, cause).remedy(Remedy::RestoreOrStartAgain(difference.setting)))
    }

    /// Drops whatever follows the kept bytes, the first time that it is called.
    fn truncate(&mut self) -> io::Result<()> {
        let Some(length) = self.kept_bytes.take() else { return Ok(()) };
        self.file.set_len(length)?;
        self.file.seek(SeekFrom::Start(length))?;
        if length == 0 {
            // Any note is now of another job's rows.
            _ = fs::remove_file(self.note_path());
            self.is_kept = false;
        }
        Ok(())
    }
}

/// The refusal of an output `name` that would discard the rows of an `interrupted` job.
fn in_the_way(interrupted: &Meta, name: &str) -> Problem {
    let cause = format!("this would discard the rows of an interrupted `{}`, in {name}{PARTIAL}", interrupted.command);
    Problem::new(name, cause).remedy(Remedy::FinishOrDiscard)
}

/// Whether `path` is a device of Windows, such as `NUL`, `CON` or a named pipe.
fn is_windows_device(path: &Path) -> bool {
    let Ok(path) = std::path::absolute(path) else { return false };
    matches!(path.components().next(), Some(Component::Prefix(start)) if matches!(start.kind(), Prefix::DeviceNS(_)))
}

/// The rows at `target`, if `job` wrote them as `name`, finished, and they have not changed since.
fn finished_rows(job: &Meta, name: &str, target: &Path) -> io::Result<Option<BufReader<File>>> {
    match Meta::read(&Meta::path_for(Path::new(name))) {
        Ok(finished) if job.obstacle_to_resuming(&finished).is_none() && target.try_exists()? => {
            open_if_unchanged(target, &finished.digest)
        }
        _ => Ok(None),
    }
}

/// The file at `path`, if it still has the `digest` that it was written with.
fn open_if_unchanged(path: &Path, digest: &str) -> io::Result<Option<BufReader<File>>> {
    let mut file = File::open(path)?;
    let found = digest_of(&file)?;
    file.rewind()?;
    Ok((found == digest).then(|| BufReader::new(file)))
}

/// The [digest](Output::digest) of all that is left of `file`.
pub(crate) fn digest_of(mut file: impl Read) -> io::Result<String> {
    let mut hash = Xxh3Default::new();
    let mut buffer = vec![0; BUFFER_BYTES];
    while let length @ 1.. = file.read(&mut buffer)? {
        hash.update(&buffer[..length]);
    }
    Ok(in_hexadecimal(&hash))
}

/// The permissions of any file at `target`. A rename would replace even a read-only file, so that is refused here.
fn permissions_to_keep(target: &Path) -> io::Result<Option<fs::Permissions>> {
    let Ok(existing) = fs::metadata(target) else { return Ok(None) };
    if existing.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    OpenOptions::new().write(true).open(target)?;
    Ok(Some(existing.permissions()))
}

/// A digest as the files give it.
pub(crate) fn in_hexadecimal(hash: &Xxh3Default) -> String {
    format!("{:016x}", hash.digest())
}

pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_old_file_stays_whole_until_the_new_one_is_finished() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("rows.csv");
        fs::write(&path, "old").unwrap();
        fs::write(folder.path().join("rows.csv.partial"), "a longer leftover").unwrap();
        let mut out = Output::create(&path).unwrap();
        out.write(b"new").unwrap();
        out.flush().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert!(Output::create(&path).is_err_and(|error| error.to_string().contains("another job")));
        out.finish().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_header_that_cannot_be_read_back_is_an_error_and_drops_no_row() {
        let folder = tempfile::tempdir().unwrap();
        let partial = folder.path().join("rows.csv.partial");
        fs::write(&partial, "run\n0\n").unwrap();
        let mut out = Output::create(&folder.path().join("rows.csv")).unwrap();
        out.earlier = Some(BufReader::new(OpenOptions::new().write(true).open(&partial).unwrap()));
        assert!(out.start(b"run\n").is_err_and(|error| error.to_string().contains("cannot read")));
        assert_eq!(partial.metadata().unwrap().len(), 6);
    }
}

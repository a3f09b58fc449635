//! Result files that take their real name only when they are complete.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3Default;

use crate::Error;

const BUFFER_BYTES: usize = 1 << 16;

/// Somewhere to write a result: a file, or a stream such as standard output.
/// A file that is dropped unfinished leaves nothing behind.
pub struct Output {
    name: String,
    writer: BufWriter<Box<dyn Write + Send>>,
    /// A stream has none.
    partial: Option<Partial>,
    digest: Xxh3Default,
}

struct Partial {
    /// Holds the lock that keeps other jobs out.
    file: File,
    target: PathBuf,
    /// Whether it stays if the output is dropped.
    is_kept: bool,
}

impl Drop for Partial {
    fn drop(&mut self) {
        if !self.is_kept {
            // One that cannot be removed does no harm.
            _ = fs::remove_file(with_suffix(&self.target, ".partial"));
        }
    }
}

impl Output {
    /// Starts `FILE.partial`, and the folders that it needs. `-` is standard output,
    /// and a pipe or a device is written to directly.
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
        Self { name: name.to_owned(), writer, partial: None, digest: Xxh3Default::new() }
    }

    /// Whether it will end as an ordinary file.
    pub fn is_file(&self) -> bool {
        self.partial.is_some()
    }

    /// Appends `bytes`.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.digest.update(bytes);
        self.writer.write_all(bytes).map_err(|source| self.failure(source))
    }

    /// The 64-bit XXH3 hash of all that has been written, in hexadecimal.
    pub fn digest(&self) -> String {
        format!("{:016x}", self.digest.digest())
    }

    /// Gets everything onto the disk. A job with several files does this for all of
    /// them before it finishes any, so that a full disk replaces none.
    pub fn flush(&mut self) -> Result<(), Error> {
        let flushed =
            self.writer.flush().and_then(|()| self.partial.as_ref().map_or(Ok(()), |partial| partial.file.sync_data()));
        flushed.map_err(|source| self.failure(source))
    }

    /// Gives the file its real name, replacing any older one.
    pub fn finish(mut self) -> Result<(), Error> {
        self.flush()?;
        let Some(Partial { target, is_kept, .. }) = &mut self.partial else { return Ok(()) };
        *is_kept = true;
        fs::rename(with_suffix(target, ".partial"), &target).map_err(|source| self.failure(source))
    }

    fn open(path: &Path, name: &str) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(fs::Metadata::is_dir) || name.ends_with(std::path::is_separator) {
            return Err(io::Error::other("it is a folder; name a file inside it"));
        }
        if existing.as_ref().is_some_and(|existing| {
            !existing.is_file() || path.starts_with("/dev/fd") || path.parent() == Some("/dev".as_ref())
        }) {
            return Ok(Self::stream(name, OpenOptions::new().append(true).open(path)?));
        }
        // Through a link, it is the file linked to that is replaced.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        target.parent().map_or(Ok(()), fs::create_dir_all)?;
        let file =
            OpenOptions::new().write(true).create(true).truncate(false).open(with_suffix(&target, ".partial"))?;
        // A file system without locks is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::Error::other("another job is writing it"));
        }
        file.set_len(0)?;
        let stream = Self::stream(name, file.try_clone()?);
        Ok(Self { partial: Some(Partial { file, target, is_kept: false }), ..stream })
    }

    fn failure(&self, source: io::Error) -> Error {
        Error::Write { name: self.name.clone(), source }
    }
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
}

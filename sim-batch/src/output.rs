//! Result files that take their real name only when they are complete.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sim_core::Problem;
use xxhash_rust::xxh3::Xxh3Default;

use crate::{Error, Meta};

const BUFFER_BYTES: usize = 1 << 16;
/// A job that is killed loses no more work than this, however few rows it makes.
const LONGEST_BUFFERING: Duration = Duration::from_millis(250);
const PARTIAL: &str = ".partial";
/// Beside the partial rows of a job that can be resumed: what that job is.
const JOB: &str = ".job.partial";

/// Somewhere to write a result: a file, or a stream such as standard output.
/// A file that is dropped unfinished leaves nothing behind, unless its job can be resumed.
pub struct Output {
    name: String,
    writer: BufWriter<Box<dyn Write + Send>>,
    last_sent: Instant,
    /// A stream has none.
    partial: Option<Partial>,
    digest: Xxh3Default,
    /// What an earlier job wrote, if it is to be read back.
    earlier: Option<BufReader<File>>,
}

struct Partial {
    /// Holds the lock that keeps other jobs out.
    file: File,
    target: PathBuf,
    /// Whether it stays if the output is dropped.
    is_kept: bool,
    /// Until something new is written: how much of what the file holds is sound.
    sound_bytes: Option<u64>,
}

impl Drop for Partial {
    fn drop(&mut self) {
        if !self.is_kept {
            // One that cannot be removed does no harm.
            [PARTIAL, JOB].into_iter().for_each(|suffix| _ = fs::remove_file(with_suffix(&self.target, suffix)));
        }
    }
}

impl Output {
    /// Takes hold of `FILE.partial`, making the folders that it needs. `-` is standard output,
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
        Self {
            name: name.to_owned(),
            writer,
            last_sent: Instant::now(),
            partial: None,
            digest: Xxh3Default::new(),
            earlier: None,
        }
    }

    /// Whether it will end as an ordinary file.
    pub fn is_file(&self) -> bool {
        self.partial.is_some()
    }

    /// Where it is being written, if an interrupt should remove that.
    pub fn scratch_path(&self) -> Option<PathBuf> {
        self.partial.as_ref().filter(|partial| !partial.is_kept).map(|partial| with_suffix(&partial.target, PARTIAL))
    }

    /// Notes that these are the rows of `job`, so that it can be resumed. Rows that the same job left here when it was
    /// interrupted are kept, and then it returns true. If it `resumes`, so are those of the finished job, and the
    /// interrupted rows of another are refused; otherwise they are replaced.
    pub fn begin(&mut self, job: &Meta, resumes: bool) -> Result<bool, Error> {
        let Some(partial) = &mut self.partial else {
            let problem =
                Problem::new("--resume", "it carries on from the rows in a file").fix("give the job's --out FILE.csv");
            return if resumes { Err(problem.into()) } else { Ok(false) };
        };
        let (rows, note) = (with_suffix(&partial.target, PARTIAL), with_suffix(&partial.target, JOB));
        let difference =
            |earlier: &Meta| earlier.difference(job).or((earlier.shard() != job.shard()).then_some("--shard"));
        if partial.file.metadata().is_ok_and(|file| file.len() > 0) {
            partial.is_kept = true;
            match Meta::read(&note).map(|earlier| difference(&earlier)) {
                Ok(None) => {
                    self.earlier = Some(BufReader::new(File::open(rows).map_err(|source| self.failure(source))?));
                    return Ok(true);
                }
                Ok(Some(difference)) if resumes => {
                    let cause = format!("this job differs from the interrupted one in {difference}");
                    let fix = "put that back as it was, or leave out --resume to start again";
                    return Err(Problem::new(&self.name, cause).fix(fix).into());
                }
                Err(problem) if resumes => return Err(problem.fix("leave out --resume to start again").into()),
                _ => {}
            }
        }
        let finished = resumes.then(|| Meta::read(&Meta::path_for(Path::new(&self.name))).ok()).flatten();
        self.earlier = finished
            .filter(|earlier| difference(earlier).is_none())
            .and_then(|earlier| open_if_unchanged(&partial.target, earlier.digest()));
        let begun = partial.cut().and_then(|()| fs::write(note, job.to_json()));
        partial.is_kept = begun.is_ok();
        begun.map(|()| false).map_err(|source| self.failure(source))
    }

    /// Writes `header`, unless the earlier rows have it. Returns those, which follow it.
    pub(crate) fn start_with(&mut self, header: &[u8]) -> Result<Option<BufReader<File>>, Error> {
        let has_header = |earlier: &mut BufReader<File>| {
            let mut start = vec![0; header.len()];
            earlier.read_exact(&mut start).is_ok() && start == header
        };
        let earlier = self.earlier.take().and_then(|mut earlier| has_header(&mut earlier).then_some(earlier));
        if earlier.is_some() { self.keep(header) } else { self.write(header) }.map(|()| earlier)
    }

    /// Takes on `bytes`, which have been read back from the earlier rows.
    pub(crate) fn keep(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let Some(sound_bytes) = self.partial.as_mut().and_then(|partial| partial.sound_bytes.as_mut()) else {
            return self.write(bytes);
        };
        *sound_bytes += bytes.len() as u64;
        self.digest.update(bytes);
        Ok(())
    }

    /// Appends `bytes`.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.digest.update(bytes);
        let mut write = || {
            self.partial.as_mut().map_or(Ok(()), Partial::cut)?;
            self.writer.write_all(bytes)?;
            if self.last_sent.elapsed() > LONGEST_BUFFERING {
                self.last_sent = Instant::now();
                self.writer.flush()?;
            }
            Ok(())
        };
        write().map_err(|source| self.failure(source))
    }

    /// The 64-bit XXH3 hash of all that has been written, in hexadecimal.
    pub fn digest(&self) -> String {
        in_hexadecimal(&self.digest)
    }

    /// Gets everything onto the disk. A job with several files does this for all of
    /// them before it finishes any, so that a full disk replaces none.
    pub fn flush(&mut self) -> Result<(), Error> {
        let sync = |partial: &mut Partial| partial.cut().and_then(|()| partial.file.sync_data());
        let flushed = self.writer.flush().and_then(|()| self.partial.as_mut().map_or(Ok(()), sync));
        flushed.map_err(|source| self.failure(source))
    }

    /// Gives the file its real name, replacing any older one.
    pub fn finish(mut self) -> Result<(), Error> {
        self.flush()?;
        let Some(Partial { target, is_kept, .. }) = &mut self.partial else { return Ok(()) };
        let renamed = fs::rename(with_suffix(target, PARTIAL), &target);
        if renamed.is_ok() {
            *is_kept = true;
            _ = fs::remove_file(with_suffix(target, JOB));
        }
        renamed.map_err(|source| self.failure(source))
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
        let file = OpenOptions::new().write(true).create(true).truncate(false).open(with_suffix(&target, PARTIAL))?;
        // A file system without locks is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::Error::other("another job is writing it"));
        }
        // What an interrupted job left is not touched until something is written.
        let (is_kept, stream) = (with_suffix(&target, JOB).exists(), Self::stream(name, file.try_clone()?));
        Ok(Self { partial: Some(Partial { file, target, is_kept, sound_bytes: Some(0) }), ..stream })
    }

    fn failure(&self, source: io::Error) -> Error {
        Error::Write { name: self.name.clone(), source }
    }
}

impl Partial {
    /// Drops whatever follows the sound bytes, the first time that it is called.
    fn cut(&mut self) -> io::Result<()> {
        let Some(length) = self.sound_bytes.take() else { return Ok(()) };
        self.file.set_len(length)?;
        self.file.seek(SeekFrom::Start(length))?;
        if length == 0 {
            // Any note is now of another job's rows.
            _ = fs::remove_file(with_suffix(&self.target, JOB));
            self.is_kept = false;
        }
        Ok(())
    }
}

/// The file at `path`, if it still has the `digest` that it was written with.
fn open_if_unchanged(path: &Path, digest: &str) -> Option<BufReader<File>> {
    let (mut file, mut found) = (File::open(path).ok()?, Xxh3Default::new());
    let mut buffer = vec![0; BUFFER_BYTES];
    while let length @ 1.. = file.read(&mut buffer).ok()? {
        found.update(&buffer[..length]);
    }
    (in_hexadecimal(&found) == digest && file.rewind().is_ok()).then(|| BufReader::new(file))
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
}

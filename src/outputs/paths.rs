//! Which file a path leads to, however it is spelt.

use std::path::{Component, Path, PathBuf};

use sim_batch::Output;

/// The path that stands for standard output.
pub const STANDARD_OUTPUT: &str = "-";
const NULL_DEVICE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

pub fn is_standard_output(path: &Path) -> bool {
    path.as_os_str() == STANDARD_OUTPUT
}

/// Whether writing to `path` replaces nothing.
pub(super) fn is_stream(path: &Path) -> bool {
    is_standard_output(path) || Output::is_stream(path)
}

/// The paths that an output at `path` needs for itself alone.
pub(super) fn used_by(path: &Path) -> Vec<PathBuf> {
    if path.as_os_str().eq_ignore_ascii_case(NULL_DEVICE) {
        return Vec::new();
    }
    let mut used = vec![path.to_owned()];
    if !is_stream(path) {
        used.extend(Output::working_paths(&real_path(path)));
    }
    used
}

/// Whether two paths lead to one file. Hard links do, and so do two names of a file that is yet to be made.
pub(super) fn is_same_file(one: &Path, other: &Path) -> bool {
    let [one, other] = [one, other].map(real_path);
    // Comparing two files opens them, which would wait for ever on a pipe.
    one == other || (one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false))
}

/// Where `path` will lead once its missing folders have been made.
pub fn real_path(path: &Path) -> PathBuf {
    if is_standard_output(path) {
        return path.to_owned();
    }
    let mut real = PathBuf::new();
    for part in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        match part {
            Component::ParentDir => _ = real.pop(),
            Component::Normal(name) => {
                real.push(name);
                real = real.canonicalize().unwrap_or(real);
            }
            _ => real.push(part),
        }
    }
    real
}

//! Paths in a form that means the same on every platform.

use std::path::{MAIN_SEPARATOR, Path};

/// `path` as it is stored or printed. Windows reads `/` too, and no other platform reads `\`.
pub fn with_forward_slashes(path: &Path) -> String {
    dunce::simplified(path).to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

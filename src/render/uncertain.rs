//! Uncertain values in words.

use sim_core::Exact;

use super::words::listed;

/// A line that names the uncertain values at `paths`, if there are any.
pub fn over_uncertain(paths: impl IntoIterator<Item = impl ToString>) -> Option<String> {
    let paths = listed(paths);
    (!paths.is_empty()).then(|| format!("Uncertain, and drawn by each battle that has no set value for it: {paths}."))
}

/// `0.8 to 1.6`, or `0.3 to 2, likeliest 1`.
pub fn range(least: Exact, likeliest: Option<Exact>, most: Exact) -> String {
    match likeliest {
        Some(likeliest) => format!("{least} to {most}, likeliest {likeliest}"),
        None => format!("{least} to {most}"),
    }
}

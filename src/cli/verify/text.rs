//! What `verify` prints.

use battlesim::render::words::counted;
use battlesim::tasks::verify::Verified;
use sim_batch::Mismatch;

pub fn render(result: &Verified) -> String {
    let Verified { file, rows, difference, .. } = result;
    let lines = match difference {
        Some(mismatch) => vec![first_difference(file, mismatch), values(mismatch), cause(result)],
        None if !result.was_played => vec![
            format!("{file} cannot be played again, since an analysis is verified only by the rules that made it."),
            cause(result),
        ],
        None if result.changed => {
            vec![format!("{file} plays the same today, but its meta file has another file's digest.")]
        }
        None => vec![format!("{file} plays the same today: {}, byte for byte.", counted(*rows, "row"))],
    };
    // A stored file may hold anything, and control characters must not reach a terminal.
    lines.join("\n").replace(|c: char| c.is_control() && c != '\n', "\u{fffd}") + "\n"
}

fn first_difference(file: &str, mismatch: &Mismatch) -> String {
    let column = mismatch.column.as_ref().map_or(String::new(), |column| format!(", in {column}"));
    format!("{file} first differs at line {}{column}:", mismatch.line)
}

fn values(mismatch: &Mismatch) -> String {
    let [stored, played] = [&mismatch.stored, &mismatch.played].map(|text| text.as_deref().unwrap_or("no more rows"));
    format!("  stored: {stored}\n  today:  {played}")
}

fn cause(result: &Verified) -> String {
    let Verified { made_by, rules, .. } = result;
    if result.changed {
        return "The file has been changed since it was written.".to_owned();
    }
    let written = format!("The file is as battlesim {} wrote it", made_by.version);
    if made_by.revision == rules.revision {
        return format!("{written}, so the program or the meta file has changed since.");
    }
    format!("{written}, by revision {} of `{}`. This is revision {}.", made_by.revision, rules.name, rules.revision)
}

//! The rows of a built-in scenario change only with its text, or with the revision of its rule set.

use std::fs;

use crate::support::{Desk, digest, project_file, revision_of};

const ROWS: &str = " rows ";

/// A line of the snapshot: what decides the rows, and then their digest.
fn fingerprint(desk: &Desk, name: &str, rules: &str) -> String {
    let copy = desk.ok(&format!("new {name} --out -"));
    let lines: Vec<_> = copy.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let text = digest(lines.join("\n"));
    let rows = digest(desk.ok(&format!("run {name} --runs 20 --out -")));
    format!("{name}: {rules} revision {}, text {text},{ROWS}{rows}\n", revision_of(rules))
}

/// The lines of `today` that `recorded` has with other rows, and all else the same.
fn unexplained<'a>(recorded: &str, today: &'a str) -> Vec<&'a str> {
    let is_unexplained = |line: &&str| {
        let (causes, rows) = line.split_once(ROWS).unwrap();
        recorded.lines().filter_map(|old| old.split_once(ROWS)).any(|old| old.0 == causes && old.1 != rows)
    };
    today.lines().filter(is_unexplained).collect()
}

#[test]
fn the_built_in_scenarios_keep_their_fingerprints() {
    let desk = Desk::new();
    let today: String = desk.built_in().iter().map(|(name, rules)| fingerprint(&desk, name, rules)).collect();

    // This comes before the snapshot is compared, so that accepting snapshots cannot renew these lines.
    let recorded = fs::read_to_string(project_file("tests/playthroughs/fingerprints.snap")).unwrap();
    let unexplained = unexplained(&recorded, &today);
    assert!(
        unexplained.is_empty(),
        "These scenarios have other rows, though their text and their rule set's revision are the same:\n{}\n\
         If that was not meant, undo it. Otherwise follow \"Changing what a battle does\" in docs/contributing.md.",
        unexplained.join("\n")
    );
    insta::with_settings!({ snapshot_path => "../playthroughs", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("fingerprints", today);
    });
}

#[test]
fn only_a_new_text_or_revision_explains_other_rows() {
    let recorded = "---\nswamp: dma revision 1, text aa, rows 11\n";
    for (today, is_explained) in [
        ("swamp: dma revision 1, text aa, rows 11", true),
        ("swamp: dma revision 1, text aa, rows 22", false),
        ("swamp: dma revision 2, text aa, rows 22", true),
        ("swamp: dma revision 1, text bb, rows 22", true),
    ] {
        assert_eq!(unexplained(recorded, today).is_empty(), is_explained, "{today}");
    }
}

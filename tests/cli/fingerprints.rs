//! The rows of a built-in scenario change only with its text, or with the revision of its rule set.
//! Those of an edition that no release has yet may change freely.

use std::fs;

use crate::support::{Desk, digest, project_file, revision_of};

const ROWS: &str = " rows ";

/// A line of the snapshot: what decides the rows, and then their digest.
fn fingerprint(desk: &Desk, name: &str, rules: &str) -> String {
    let copy = desk.ok(&format!("new {name} --out -"));
    let lines: Vec<_> = copy.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let text = digest(lines.join("\n"));
    let rows = digest(desk.ok(&format!("run {name} --runs 20 --out -")));
    format!(
        "{name}: {rules} edition {}, revision {}, text {text},{ROWS}{rows}\n",
        edition_of(&copy),
        revision_of(rules)
    )
}

fn edition_of(scenario: &str) -> u32 {
    let line = scenario.lines().find_map(|line| line.strip_prefix("edition = "));
    line.map_or(1, |value| value.split_whitespace().next().unwrap().parse().unwrap())
}

/// The newest edition that any release's built-in scenarios have.
fn released_edition() -> u32 {
    let folders = fs::read_dir(project_file("tests/formats")).unwrap();
    let texts =
        folders.filter_map(|entry| fs::read_to_string(entry.unwrap().path().join("scenarios/mirror-dma.toml")).ok());
    texts.map(|text| edition_of(&text)).max().unwrap()
}

/// The lines of `today`, of editions up to `released`, that `recorded` has with other rows and all else the same.
fn unexplained<'a>(recorded: &str, today: &'a str, released: u32) -> Vec<&'a str> {
    let is_released = |line: &&str| (1..=released).any(|edition| line.contains(&format!(" edition {edition},")));
    let is_unexplained = |line: &&str| {
        let (causes, rows) = line.split_once(ROWS).unwrap();
        recorded.lines().filter_map(|old| old.split_once(ROWS)).any(|old| old.0 == causes && old.1 != rows)
    };
    today.lines().filter(is_released).filter(is_unexplained).collect()
}

#[test]
fn the_built_in_scenarios_keep_their_fingerprints() {
    let desk = Desk::new();
    let today: String = desk.built_in().iter().map(|(name, rules)| fingerprint(&desk, name, rules)).collect();

    // This comes before the snapshot is compared, so that accepting snapshots cannot renew these lines.
    let recorded = fs::read_to_string(project_file("tests/playthroughs/fingerprints.snap")).unwrap();
    let unexplained = unexplained(&recorded, &today, released_edition());
    assert!(
        unexplained.is_empty(),
        "These scenarios have other rows, though their text and their rule set's revision are the same:\n{}\n\
         If that was not meant, undo it. If it is a correction, raise the revision of the rule set, list it in \
         docs/upgrading.md, and then renew the snapshots with `INSTA_UPDATE=always cargo test`.",
        unexplained.join("\n")
    );
    insta::with_settings!({ snapshot_path => "../playthroughs", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("fingerprints", today);
    });
}

#[test]
fn only_a_new_text_or_revision_explains_other_rows() {
    let recorded = "---\nswamp: dma edition 1, revision 1, text aa, rows 11\n";
    for (today, is_explained) in [
        ("swamp: dma edition 1, revision 1, text aa, rows 11", true),
        ("swamp: dma edition 1, revision 1, text aa, rows 22", false),
        ("swamp: dma edition 1, revision 2, text aa, rows 22", true),
        ("swamp: dma edition 1, revision 1, text bb, rows 22", true),
    ] {
        assert_eq!(unexplained(recorded, today, 1).is_empty(), is_explained, "{today}");
    }
}

#[test]
fn the_rows_of_an_edition_are_free_to_change_only_until_it_is_released() {
    let recorded = "swamp: dma edition 2, revision 1, text aa, rows 11";
    let today = "swamp: dma edition 2, revision 1, text aa, rows 22";
    assert!(unexplained(recorded, today, 1).is_empty());
    assert_eq!(unexplained(recorded, today, 2), [today]);
}

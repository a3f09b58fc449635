//! What a release stored of scenarios that are now refused.

use super::Release;

const NAMES: [&str; 4] = ["dma", "skirmish", "napoleonic", "campaign"];

#[test]
fn their_replays_and_shards_open() {
    let release = Release::open("refused");
    let desk = &release.desk;
    for name in NAMES {
        desk.refuses(&format!("show {name}.toml"), &[&format!("{name}.toml:")]);
        desk.ok(&format!("replay {name}.replay --html {name}.html"));
        assert!(release.answer(&format!("replay {name}.replay --verify"))["verified"].is_boolean(), "{name}");
        assert_eq!(desk.ok(&format!("merge {name}.csv --out -")), desk.read(&format!("{name}.csv")), "{name}");
    }
}

#[test]
fn their_meta_files_and_baselines_open() {
    let release = Release::open("refused");
    for name in NAMES {
        assert_eq!(release.answer(&format!("verify {name}.csv"))["played"], true, "{name}");
    }
    assert_eq!(release.answer("verify compare.csv")["changed"], false);
    assert_eq!(release.answer("check baseline.json")["checks"][0]["baseline_runs"], 30);
}

//! Bad input gets exit 2, with the place, the cause and the likely fix.

use crate::support::{DUEL, Desk, assert_says};

#[test]
fn a_mistake_in_a_file_is_reported_at_its_line() {
    let desk = Desk::new();
    for (right, wrong, phrases) in [
        ("attack = 8", "atack = 8", &["bad.toml:11:", "unknown key `atack`", "did you mean `attack`?"][..]),
        ("attack = 8", "attack = -8", &["bad.toml:11:", "from 0 to 10000"]),
        ("speed = 1", "speed = 1.5", &["bad.toml:13:", "whole number"]),
        ("attack = 8", "attack = nan", &["bad.toml:11:", "give a number"]),
        ("attack = 8", "attack = \"8\"", &["bad.toml:11:", "without quotes"]),
        ("attack = 8", "attack = 8,5", &["bad.toml:11:", "decimal point"]),
        ("attack = 8", "defense = 8", &["bad.toml:12:", "two spellings"]),
        ("attack = 8\n", "", &["bad.toml:10:", "needs `attack`"]),
        ("\"swamp\"", "\"swmap\"", &["bad.toml:6:", "did you mean `swamp`?"]),
        ("\"swamp\"", "“swamp”", &["bad.toml:6:", "straight quotes"]),
        ("\"dma\"", "\"chess\"", &["bad.toml:2:", "dma"]),
        ("max_steps = 1000", "format = 2", &["bad.toml:3:", "newer battlesim"]),
        ("max_steps = 1000", "roster = \"gone.toml\"", &["bad.toml:3:", "gone.toml"]),
        ("max_steps = 1000", "constants.max_clim = 3", &["bad.toml:3:", "did you mean `max_climb`?"]),
        ("max_steps = 1000", "expect.win_rate.rad = [0, 1]", &["bad.toml:3:", "did you mean `red`?"]),
        ("max_steps = 1000", "expect.draw_rate = [0.5, 0.1]", &["bad.toml:3:", "backwards"]),
        ("width = 5", "width = 1001", &["bad.toml:7:", "from 1 to 1000"]),
        ("width = 5", "width = 5\nrelief = [{ x = [0, 5], y = [0, 0], height = 1 }]", &["bad.toml:8:", "from 0 to 4"]),
        ("unit = \"knight\"", "unit = \"Knight\"", &["bad.toml:21:", "did you mean `knight`?"]),
        ("count = 1", "count = 4294967295", &["bad.toml:22:", "from 0 to 100000"]),
        ("count = 1", "count = 1\nmax_steps = 3", &["bad.toml:23:", "above the first [table]"]),
        ("count = 1", "budget = 1e12", &["bad.toml:22:", "buys more than"]),
        ("count = 1", "count = 1\nbudget = 5", &["bad.toml:23:", "both a count and a budget"]),
        ("count = 1", "count = 1\nalgorithm = \"hunt\"", &["bad.toml:20:", "needs `prey`"]),
        ("sides.blue", "sides.Draw", &["bad.toml:25:", "cannot be called `draw`"]),
        ("sides.blue", "sides.\"a\\nb\"", &["bad.toml:25:", "cannot be a name"]),
        ("sides.blue", "sides.red_cost", &["bad.toml:25:", "two columns", "red_cost_lost"]),
        ("sides.blue.groups.one", "sides.red.groups.two", &["two sides, and this scenario has 1"]),
    ] {
        for line_break in ["\n", "\r\n"] {
            desk.write("bad.toml", DUEL.replacen(right, wrong, 1).replace('\n', line_break));
            desk.refuses("run bad.toml", phrases);
        }
    }
}

#[test]
fn all_mistakes_are_reported_at_once_and_each_only_once() {
    let desk = Desk::new();
    desk.write("bad.toml", DUEL.replace("speed = 2", "sped = 2").replace("length = 6", "length = 0"));
    let said = desk.run("show bad.toml");
    assert_says(&said.err, &["bad.toml:8:", "bad.toml:18:"]);
    assert_eq!(said.err.matches("error:").count(), 2);
}

#[test]
fn a_mistake_in_a_roster_is_reported_in_the_roster() {
    let desk = Desk::new();
    desk.write("roster.toml", "[units.knight]\n\nhitz = 2");
    desk.refuses("run duel.toml --set roster=roster.toml", &["roster.toml:3:", "did you mean `hits`?"]);
}

#[test]
fn a_mistake_in_a_flag_names_the_flag() {
    let desk = Desk::new();
    for (flags, phrases) in [
        ("--set units.knigt.hits=2", &["--set units.knigt.hits=2", "no unit type", "did you mean `knight`?"][..]),
        ("--set sides.green.supply=2", &["no side `green`"]),
        ("--set sides.red.groups.two.count=2", &["no group `two`"]),
        ("--set units={}", &["whole table"]),
        ("--set units.knight.hit=2", &["--set units.knight.hit=2", "did you mean `hits`?"]),
        ("--set field.relief[0].height=1", &["no list at `field.relief`"]),
        ("--set sides.red.groups.one.at[2]=1", &["no entry 2"]),
        ("--set max_steps.x=1", &["has no key `x`"]),
        ("--set max_steps", &["PATH=VALUE"]),
        ("--set max_steps=1000001", &["from 1 to 1000000"]),
        ("--set 'sides.red.march=[{terrain=\"pass\",cells=9000}]'", &["more than 10000 days"]),
        ("--runs 0", &["--runs 0"]),
        ("--runs -1", &["--runs"]),
        ("--threads 0", &["--threads"]),
    ] {
        desk.refuses(&format!("run duel.toml {flags}"), phrases);
    }
}

#[test]
fn what_is_not_a_scenario_is_refused() {
    let desk = Desk::new();
    desk.write("empty.toml", "");
    desk.write("picture.toml", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    desk.write("deep.toml", format!("a = {}", "[".repeat(100_000)));
    desk.write("huge.toml", vec![b'#'; (16 << 20) + 1]);
    desk.refuses("run empty.toml", &["empty.toml", "needs `rules`"]);
    desk.refuses("run picture.toml", &["picture.toml", "not plain text"]);
    desk.refuses("run deep.toml", &["deep.toml", "not valid TOML"]);
    desk.refuses("run huge.toml", &["huge.toml", "16 MiB"]);
    desk.refuses("run .", &["cannot read"]);
    desk.refuses("run duel", &["did you mean `duel.toml`?"]);
    desk.refuses("run agincort", &["did you mean `agincourt`?"]);
    desk.refuses("rules dna", &["did you mean `dma`?"]);
}

#[test]
fn the_seeds_of_the_fuzzer_are_sound() {
    for seed in std::fs::read_dir(crate::support::project_file("fuzz/seeds")).unwrap() {
        Desk::new().ok(&format!("show '{}'", seed.unwrap().path().display()));
    }
}

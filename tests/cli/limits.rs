//! The largest inputs that the manual allows are played under a cap on memory and time, and one more is refused.
//!
//! They need the release build: `.ci/extended limits` runs them.

use std::process::Command;
use std::time::Instant;

use crate::support::{DUEL, Desk, Said, assert_says};

const MIB: usize = 1 << 20;
const USUAL_CAP_MIB: usize = 1024;
/// Of processor time. It is there to stop a runaway, and is many times what any case needs.
const CAP_SECONDS: u32 = 300;

const MAN: &str = "{ attack = 5, defence = 5, speed = 1 }";
const ONE_BATTLE: &str = "run big.toml --runs 1 --threads 1 --out big.csv";

fn capped(desk: &Desk, mib: usize, line: &str) -> Said {
    let script = format!("ulimit -d {} && ulimit -t {CAP_SECONDS} && exec \"$0\" {line}", mib * 1024);
    let mut command = Command::new("sh");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_battlesim")]).current_dir(desk.path(""));
    let start = Instant::now();
    let said = Said::by(command);
    eprintln!("{:7.1} s  {line}", start.elapsed().as_secs_f64());
    said
}

#[track_caller]
fn succeeds(desk: &Desk, mib: usize, line: &str) -> String {
    let said = capped(desk, mib, line);
    assert_eq!(said.code, Some(0), "{line}: {:.2000}", said.err);
    said.out
}

/// `line` must be refused in words that name the limit.
#[track_caller]
fn is_refused(desk: &Desk, line: &str, limit: &str) {
    let said = capped(desk, USUAL_CAP_MIB, line);
    assert_eq!(said.code, Some(2), "{line}: {:.2000}", said.err);
    assert_says(&said.err.replace(',', ""), &[limit]);
}

#[track_caller]
fn holds_for(line: &str, limit: usize, scenario: impl Fn(usize) -> String) {
    let desk = Desk::new();
    desk.write("big.toml", scenario(limit));
    succeeds(&desk, USUAL_CAP_MIB, line);
    desk.write("big.toml", scenario(limit + 1));
    is_refused(&desk, line, &limit.to_string());
}

#[track_caller]
fn holds(limit: usize, scenario: impl Fn(usize) -> String) {
    holds_for(ONE_BATTLE, limit, scenario);
}

fn each(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

/// `count` of `unit` on each side, after whatever `keys` say.
fn armies(rules: &str, keys: &str, unit: &str, count: usize) -> String {
    let side = |name| format!("sides.{name}.groups.host = {{ unit = 'man', count = {count} }}\n");
    format!("rules = '{rules}'\n{keys}\nunits.man = {unit}\n{}{}", side("red"), side("blue"))
}

fn grid(cells: usize, keys: &str, unit: &str, count: usize) -> String {
    armies("dma", &format!("field.width = {cells}\nfield.length = {cells}\n{keys}"), unit, count)
}

#[test]
#[ignore = "slow"]
fn the_largest_grid_and_armies() {
    holds(1_000, |cells| grid(cells, "", MAN, 1));
    holds(100_000, |count| grid(1_000, "", MAN, count));
}

#[test]
#[ignore = "slow"]
fn the_largest_stats() {
    let unit = |keys: String| format!("{{ attack = 5, defence = 5, {keys} }}");
    holds(100, |speed| grid(1_000, "", &unit(format!("speed = {speed}")), 1_000));
    holds(1_000, |range| grid(1_000, "", &unit(format!("speed = 1, range = {range}")), 1_000));
    holds(10_000, |hits| grid(100, "", &unit(format!("speed = 1, hits = {hits}")), 100));
    holds(10_000, |both| grid(100, "", &format!("{{ attack = {both}, defence = {both}, speed = 1 }}"), 100));
    holds(100, |speed| {
        let riders = unit(format!("speed = {speed}, range = 3, algorithm = 'skirmish'"));
        let keys = format!("units.rider = {riders}\nsides.red.groups.riders = {{ unit = 'rider', count = 100 }}");
        grid(1_000, &keys, &unit("speed = 99".to_owned()), 100)
    });
}

#[test]
#[ignore = "slow"]
fn the_longest_battles() {
    let waiting = |rules, keys: &str, unit, steps| {
        armies(rules, &format!("max_steps = {steps}\n{keys}"), unit, 3).replace("count =", "wait = 1000000, count =")
    };
    holds(1_000_000, |steps| waiting("dma", "field = { width = 50, length = 50 }", MAN, steps));
    holds(1_000_000, |steps| waiting("skirmish", "", "{ gear = ['sword'] }", steps));
    holds(1_000_000, |steps| waiting("napoleonic", "", "{ arm = 'infantry' }", steps));
}

#[test]
#[ignore = "slow"]
fn the_longest_lists() {
    holds(1_000, |types| grid(50, &each(types - 1, |n| format!("units.u{n} = {MAN}\n")), MAN, 10));
    holds(1_000, |groups| {
        let group = |n| format!("sides.red.groups.g{n} = {{ unit = 'man', count = 1, at = [{n}, 400] }}\n");
        grid(1_000, &each(groups - 1, group), MAN, 10)
    });
    let march = |legs: String| grid(50, &format!("sides.red.supply = 990\nsides.red.march = [{legs}]"), MAN, 1_000);
    holds(1_000, |legs| march(each(legs, |_| "{ terrain = 'desert', days = 10 },".to_owned())));
    holds(10_000, |days| march(format!("{{ terrain = 'desert', days = {days} }}")));
    holds(10_000, |entries| {
        let hill = |n| format!("{{ x = [0, 999], y = [{}, 999], height = {} }},", n % 1_000, n % 2);
        grid(1_000, &format!("field.relief = [{}]", each(entries, hill)), MAN, 10)
    });
    holds(100, |letters| grid(50, "", MAN, 1).replace("red", &"r".repeat(letters)));
}

#[test]
#[ignore = "slow"]
fn the_most_routes() {
    let desk = Desk::new();
    // Each range has two routes, and so have each side's men on foot. The shooters share one more, to close in.
    let shooters = |routes: usize| {
        let shooter = |n| {
            let unit = format!("units.u{n} = {{ attack = 5, defence = 5, speed = 1, range = {} }}", n + 2);
            format!("{unit}\nsides.red.groups.g{n} = {{ unit = 'u{n}', count = 1, at = [{n}, 100] }}\n")
        };
        desk.write("big.toml", grid(1_000, &each((routes - 5) / 2, shooter), MAN, 10));
    };
    shooters(255);
    succeeds(&desk, USUAL_CAP_MIB, ONE_BATTLE);
    shooters(257);
    is_refused(&desk, ONE_BATTLE, "allows 256");
}

#[test]
#[ignore = "slow"]
fn the_largest_skirmish() {
    // With shorter steps the table is too small for so many.
    holds(2_000, |count| armies("skirmish", "constants.step_cm = 50", "{ gear = ['sword'] }", count));
    holds(32, |items| armies("skirmish", "", &format!("{{ gear = [{}] }}", "'knife',".repeat(items)), 30));
    holds(1_000, |features| {
        let wood = |n| format!("{{ kind = 'forest', x = [0, {}], y = [5, 9] }},", n % 10 + 1);
        armies("skirmish", &format!("field.features = [{}]", each(features, wood)), "{ gear = ['bow', 'sword'] }", 100)
    });
}

#[test]
#[ignore = "slow"]
fn the_largest_napoleonic_battle() {
    let table = |width, length, keys: &str, figures, count| {
        let keys = format!("field.width = {width}\nfield.length = {length}\n{keys}");
        armies("napoleonic", &keys, &format!("{{ arm = 'infantry', figures = {figures} }}"), count)
    };
    holds(2_000, |count| table(20_000, 1_000, "", 16, count));
    holds(20_000, |width| table(width, 1_000, "", 16, 10));
    holds(1_000, |length| table(20_000, length, "", 16, 10));
    holds(100, |figures| table(20_000, 200, "", figures, 100));
    holds(1_000, |features| {
        let wood = |n| format!("{{ kind = 'wood', x = [0, {}], y = [400, 600] }},", 20 * (n % 1_000 + 1));
        table(20_000, 1_000, &format!("field.features = [{}]", each(features, wood)), 16, 100)
    });
}

#[test]
#[ignore = "slow"]
fn the_longest_campaign() {
    let campaign = |battles| format!("{}[[battles]]\nrepeat = {battles}", grid(50, "", MAN, 100));
    holds_for("campaign big.toml --runs 20 --out big.csv --html big.html", 1_000, campaign);
}

#[test]
#[ignore = "slow"]
fn the_largest_file() {
    let desk = Desk::new();
    let padded = |bytes: usize, line: &str| {
        let text = DUEL.to_owned() + &line.repeat((bytes - DUEL.len()) / line.len());
        desk.write("big.toml", text.clone() + &" ".repeat(bytes - text.len()));
    };
    padded(16 * MIB, "# a note\n");
    succeeds(&desk, USUAL_CAP_MIB, ONE_BATTLE);
    padded(16 * MIB, "[[field.relief]]\n");
    is_refused(&desk, ONE_BATTLE, "10000");
    padded(16 * MIB + 1, "# a note\n");
    is_refused(&desk, ONE_BATTLE, "16 MiB");
}

#[test]
#[ignore = "slow"]
fn the_largest_jobs() {
    let desk = Desk::new();
    let sweep = |points| format!("sweep duel.toml --vary units.knight.cost=1..{points} --runs 2 --summary points.csv");
    succeeds(&desk, USUAL_CAP_MIB, &format!("{} --out big.csv --html big.html", sweep(100_000)));
    assert_eq!(desk.read("points.csv").lines().count(), 1 + 100_000);
    is_refused(&desk, &sweep(100_001), "100000");

    // Every thread's stack counts against the cap, though little of it is touched.
    succeeds(&desk, 4 * USUAL_CAP_MIB, "run duel.toml --runs 100000 --threads 1024 --out big.csv");
    is_refused(&desk, "run duel.toml --threads 1025", "1024");

    succeeds(&desk, USUAL_CAP_MIB, "run duel.toml --runs 1000000000000 --shard 1000000/1000000 --out part.csv");
    assert_eq!(desk.read("part.csv").lines().count(), 1 + 1_000_000);
    is_refused(&desk, "run duel.toml --runs 1000000000001", "1000000000000");
    is_refused(&desk, "run duel.toml --runs 2000000 --shard 1/1000001 --out part.csv", "1000000");
}

#[test]
#[ignore = "slow"]
fn ten_million_duels_fit_in_fifty_megabytes() {
    let out = succeeds(&Desk::new(), 47, "run duel.toml --runs 10000000 --threads 2 --out big.csv");
    assert_says(&out, &["10,000,000"]);
}

#[test]
#[ignore = "slow"]
fn replays_and_pages_stop_at_their_sizes() {
    let desk = Desk::new();
    desk.write("big.toml", grid(1_000, "", MAN, 10_000));
    succeeds(&desk, USUAL_CAP_MIB, "replay big.toml --save big.replay");
    succeeds(&desk, USUAL_CAP_MIB, "replay big.replay --verify");
    desk.write("big.toml", grid(1_000, "max_steps = 300", MAN, 100_000));
    is_refused(&desk, "replay big.toml --save big.replay", "256 MiB");
    desk.write("big.toml", grid(1_000, "", MAN, 45_000));
    is_refused(&desk, "replay big.toml --html big.html", "100 MiB");
}

#[test]
#[ignore = "slow"]
fn a_replay_is_refused_as_soon_as_it_is_too_long() {
    // Played to its end, this battle would take many times the cap on time.
    let desk = Desk::new();
    let endless = "{ attack = 1, defence = 10000, speed = 1, hits = 10000, range = 200 }";
    desk.write("big.toml", format!("max_steps = 1000000\n{}", grid(200, "", endless, 10_000)));
    is_refused(&desk, "replay big.toml --save big.replay", "256 MiB");
    is_refused(&desk, "replay big.toml --html big.html", "100 MiB");
}

#[test]
#[ignore = "slow"]
fn the_most_uncertain_values_and_the_longest_fit() {
    let scenario = |values| {
        let unit = |n| format!("units.u{n} = {MAN}\nuncertain.units.u{n}.attack = [1, 9]\n");
        format!("history.winner = 'red'\n{}", grid(10, &each(values, unit), MAN, 1))
    };
    holds_for("fit big.toml --runs 1000 --html big.html", 100, scenario);
    let desk = Desk::new();
    desk.write("big.toml", scenario(1));
    succeeds(&desk, USUAL_CAP_MIB, "fit big.toml --runs 1000000 --kept big.csv");
}

/// Ten a side, who fight by the `keys` of `[mechanics]`.
fn own_game(keys: &str, models: usize) -> String {
    grid(20, "", &format!("{{ speed = 1, hits = 3, models = {models} }}"), 10) + "[mechanics]\n" + keys
}

fn dealing(damage: &str) -> String {
    own_game(&format!("blow.damage = '{damage}'"), 1)
}

#[test]
#[ignore = "slow"]
fn the_largest_game() {
    for table in ["stats", "values"] {
        holds(100, |names| {
            let declared = each(names, |n| format!("{table}.n{n} = {n}\n"));
            let all = each(names, |n| format!(", n{n} + 1")).replacen(", n50", "), min(n50", 1);
            own_game(&format!("{declared}blow.damage = 'd(min(min(6{all})))'"), 1)
        });
    }
    holds(50, |steps| {
        let chain = each(steps - 2, |n| format!("blow.s{} = 's{n} + d6'\n", n + 1));
        own_game(&format!("blow.s0 = 'alive'\n{chain}blow.damage = 's{} / 50'", steps - 2), 10)
    });
    holds(1_000, |models| own_game("blow.damage = 'count(min(alive, 1000), d6 >= 4)'", models));
    holds(1_000, |models| own_game("blow.damage = 'd6'\nmorale.rout = '2d6 + lost > 7 + alive * army_lost'", models));
    holds(1_000, |models| grid(20, "", &format!("{{ attack = 5, defence = 5, speed = 1, models = {models} }}"), 100));
    holds(10, |blows| grid(20, "", &format!("{{ attack = 5, defence = 5, speed = 1, strikes_back = {blows} }}"), 100));
}

#[test]
#[ignore = "slow"]
fn the_largest_formulas() {
    holds(2_000, |characters| dealing(&format!("{:>characters$}", "d6")));
    holds(100, |operations| dealing(&format!("1+1{}", "+d2".repeat(operations - 1))));
    holds(30, |depth| dealing(&format!("{}d6{}", "reroll(".repeat(depth), ", 1)".repeat(depth))));
    holds(1_000, |rolls| dealing(&format!("sum({rolls}, d6)")));
    holds(1_000, |faces| dealing(&format!("best(10, d{faces})")));

    let desk = Desk::new();
    let cases = [
        ("d1000 + 1000 * d100", "d1000 + 1000 * d101", "100000 different results"),
        ("1000000 * 1000000 * 1000000", "1000000 * 1000000 * 1000000 + 1", "18 digits"),
        ("sum(1000, d6)", "sum(1000, d100)", "combinations of dice"),
    ];
    for (within, beyond, limit) in cases {
        desk.write("big.toml", dealing(&format!("min(3, {within})")));
        succeeds(&desk, USUAL_CAP_MIB, ONE_BATTLE);
        desk.write("big.toml", dealing(&format!("min(3, {beyond})")));
        is_refused(&desk, ONE_BATTLE, limit);
    }
}

#[test]
#[ignore = "slow"]
fn the_longest_course_and_the_most_friction() {
    const PAGE: &str = "run big.toml --runs 100 --out big.csv --html big.html";
    holds_for(PAGE, 100, |facts| {
        let course = each(facts, |n| format!("'red.host lost {}% before step {}',", n % 99 + 1, n + 1));
        grid(100, &format!("history = {{ winner = 'red', course = [{course}] }}"), MAN, 1_000)
    });
    let desk = Desk::new();
    desk.write("big.toml", grid(20, &format!("sides.red.name = '{}'", "é".repeat(MIB)), MAN, 10));
    succeeds(&desk, USUAL_CAP_MIB, PAGE);
    succeeds(&desk, USUAL_CAP_MIB, "replay big.toml --html battle.html");
    let units = [
        ("dma", "field = { width = 50, length = 50 }", "{ attack = 10000, defence = 10000, speed = 1, morale = 10 }"),
        ("skirmish", "", "{ gear = ['bow', 'sword'] }"),
        ("napoleonic", "", "{ arm = 'infantry' }"),
    ];
    for (rules, keys, unit) in units {
        holds_for(PAGE, 2, |friction| armies(rules, &format!("friction = {friction}\n{keys}"), unit, 10));
    }
}

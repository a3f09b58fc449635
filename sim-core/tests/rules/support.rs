//! Compiling scenes, and judging sampled figures.

use sim_core::{Draft, Event, Fate, Ground, Outcome, Override, Position, Problems, Scenario, Surface, UnitId};

pub const SEED: u64 = 1;

fn parse(text: &str, changes: &[&str]) -> Result<(Draft, Vec<Override>), Problems> {
    let changes = changes.iter().map(|change| Override::parse("--set", change).unwrap()).collect();
    Ok((Draft::parse("scene.toml", text)?, changes))
}

pub fn try_compile(text: &str, changes: &[&str]) -> Result<Scenario, String> {
    let compiled = parse(text, changes).and_then(|(draft, changes)| draft.compile_with(&changes));
    compiled.map_err(|problems| problems.to_string())
}

/// A scene may show a rule by a set-up that no user would mean.
pub fn compile(text: &str, changes: &[&str]) -> Scenario {
    let compiled = parse(text, changes).and_then(|(draft, changes)| draft.compile_variant(&changes));
    compiled.unwrap_or_else(|problems| panic!("{problems}"))
}

pub fn warnings(scenario: &Scenario) -> String {
    scenario.warnings().iter().map(|warning| format!("{warning}\n")).collect()
}

/// One battle, with the step of each event.
pub struct Battle {
    pub outcome: Outcome,
    pub events: Vec<(u32, Event)>,
}

pub fn watch(scenario: &Scenario, run: u64) -> Battle {
    let (mut step, mut events) = (0, Vec::new());
    let outcome = scenario.watch(SEED, run, |event| {
        if let Event::Step { number } = event {
            step = number;
        }
        events.push((step, event));
    });
    Battle { outcome, events }
}

/// Enough battles to show that something does not depend on the dice.
pub fn battles(scenario: &Scenario) -> impl Iterator<Item = Battle> {
    (0..40).map(|run| watch(scenario, run))
}

impl Battle {
    /// The step, x and y of a unit's entry and of each of its moves.
    pub fn track(&self, id: u32) -> Vec<(u32, i32, i32)> {
        self.pick(|event| match *event {
            Event::Entered { unit, at } | Event::Moved { unit, to: at } if unit.0 == id => Some(at),
            _ => None,
        })
        .map(|(step, Position { x, y })| (step, x, y))
        .collect()
    }

    /// The step and the target of each of a unit's attacks.
    pub fn attacks(&self, id: u32) -> Vec<(u32, u32)> {
        self.pick(|event| match *event {
            Event::Attacked { unit, target, .. } if unit.0 == id => Some(target.0),
            _ => None,
        })
        .collect()
    }

    /// The step and the unit of each departure with this fate.
    pub fn departures(&self, wanted: Fate) -> Vec<(u32, u32)> {
        self.pick(|event| match *event {
            Event::Left { unit: UnitId(id), fate } if fate == wanted => Some(id),
            _ => None,
        })
        .collect()
    }

    pub fn pick<T>(&self, choose: impl Fn(&Event) -> Option<T>) -> impl Iterator<Item = (u32, T)> {
        self.events.iter().filter_map(move |(step, event)| Some((*step, choose(event)?)))
    }

    pub fn ending(&self) -> (Option<usize>, &str, u32) {
        (self.outcome.winner, self.outcome.end, self.outcome.steps)
    }
}

/// The ground at a place, which is that of several tiles if it lies on an edge.
pub fn surfaces_touching(ground: &Ground, Position { x, y }: Position) -> [Surface; 4] {
    [(x, y), (x - 1, y), (x, y - 1), (x - 1, y - 1)]
        .map(|(x, y)| ground.tiles[ground.index_of(Position { x: x.max(0), y: y.max(0) })].surface)
}

pub fn figure(scenario: &Scenario, outcome: &Outcome, name: &str) -> u64 {
    outcome.figures
        [scenario.columns().iter().position(|column| column.name == name).unwrap_or_else(|| panic!("no {name}"))]
}

/// A figure summed over runs 0 to `runs - 1`.
pub fn total(scenario: &Scenario, runs: u64, name: &str) -> u64 {
    (0..runs).map(|run| figure(scenario, &scenario.play(SEED, run), name)).sum()
}

/// `count` of `trials` must lie within four standard errors of `chance`, and match it exactly at 0 and 1.
#[track_caller]
pub fn assert_chance(count: u64, trials: u64, chance: f64, what: &str) {
    let (expected, error) = (trials as f64 * chance, (trials as f64 * chance * (1.0 - chance)).sqrt());
    assert!(
        trials > 0 && (count as f64 - expected).abs() <= 4.0 * error,
        "{what}: {count} of {trials}, expected {expected:.1}"
    );
}

/// Two sides as TOML. A group is written `UNIT X Y`, or `UNIT` alone, and then any further keys after
/// a comma. Units are numbered in the order written, red first, and groups are called `a`, `b` and so on.
pub fn sides(red: &[&str], blue: &[&str]) -> String {
    let mut text = String::new();
    for (side, groups) in [("red", red), ("blue", blue)] {
        text += &format!("[sides.{side}.groups]\n");
        for (group, name) in groups.iter().zip('a'..) {
            let (start, keys) = group.split_once(',').unwrap_or((group, ""));
            let words: Vec<_> = start.split(' ').collect();
            let at = if let [_, x, y] = words[..] { format!("at = [{x}, {y}], ") } else { String::new() };
            let count = if keys.contains("count") || keys.contains("budget") { "" } else { "count = 1," };
            text += &format!("{name} = {{ unit = \"{}\", {at}{count}{keys} }}\n", words[0]);
        }
    }
    text
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found}, expected {expected}");
}

/// The scenario's battles must be won as often as `odds` says of a duel between the two unit types.
#[track_caller]
pub fn assert_duels_agree(scenario: &Scenario, attacker: &str, defender: &str) {
    let (duel, runs) = (scenario.odds(attacker, defender, None).unwrap().duel.unwrap(), 20_000);
    let winners: Vec<_> = (0..runs).map(|run| scenario.play(SEED, run).winner).collect();
    assert_near(duel.attacker + duel.defender + duel.draw, 1.0);
    for (winner, chance) in [(Some(0), duel.attacker), (Some(1), duel.defender), (None, duel.draw)] {
        let count = winners.iter().filter(|&&found| found == winner).count() as u64;
        assert_chance(count, runs, (chance * 1e9).round() / 1e9, &format!("{attacker} against {defender}: {winner:?}"));
    }
}

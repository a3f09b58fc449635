//! Random scenarios, refereed from their events by a second, plain reading of the rules.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sim_core::{Attack, Condition, Event, Exact, Fact, Fate, Ground, Position, Scenario, Surface};

use crate::support::{SEED, compile, figure, watch};

const TYPES: [&str; 3] = ["a", "b", "c"];

fn unit_type() -> impl Strategy<Value = String> {
    let algorithm =
        prop::sample::select(&["advance", "advance", "hold", "skirmish", "flank", "hunt", "siege_tower"][..]);
    (0..9, 0..9, 0..9, 0..5, 1..4, -4..7, algorithm).prop_map(
        |(attack, melee, defence, speed, hits, range, algorithm)| {
            let range = i32::max(range, 1);
            format!(
                "{{ attack = {attack}, melee_attack = {melee}, defence = {defence}, speed = {speed}, hits = {hits}, \
             range = {range}, cost = 1.5, algorithm = '{algorithm}', prey = 'a' }}"
            )
        },
    )
}

fn side() -> impl Strategy<Value = String> {
    let group = (0..3_usize, 0..9, any::<bool>(), 0..5, -9..5).prop_map(|(unit, size, is_bought, reserve, wait)| {
        let (key, wait) = (if is_bought { "budget" } else { "count" }, i32::max(wait, 0));
        format!("{{ unit = '{}', {key} = {size}, reserve = {}, wait = {wait} }}", TYPES[unit], reserve == 0)
    });
    (prop::collection::vec(group, 1..4), 0..30, 0..5, 3..=10).prop_map(|(groups, supply, days, tenths)| {
        let groups: String =
            groups.iter().zip('p'..).map(|(group, name)| format!("groups.{name} = {group}\n")).collect();
        format!(
            "supply = {supply}\nmarch = [{{ terrain = 'desert', days = {days} }}]\nbreak_at = {}\n{groups}",
            f64::from(tenths) / 10.0
        )
    })
}

fn field() -> impl Strategy<Value = String> {
    let terrain = prop::sample::select(&["steppe", "swamp", "pass"][..]);
    // The wide fields put the armies across the boundary between two words of a board.
    let width = prop_oneof![8..20_i32, 60..66, 124..130];
    (terrain, width, 10..20_i32, any::<bool>()).prop_flat_map(|(terrain, width, length, assault)| {
        let patch = (-5..3, 0..70, 0..length, 0..3, -6..7).prop_map(
            move |(from_centre, across, y, deep, height): (i32, i32, i32, i32, i32)| {
                let x = (width / 2 + from_centre).max(0);
                format!(
                    "{{ x = [{x}, {}], y = [{y}, {}], height = {height} }}",
                    (x + across).min(width - 1),
                    (y + deep).min(length - 1)
                )
            },
        );
        prop::collection::vec(patch, 0..5).prop_map(move |relief| {
            format!(
                "terrain = '{terrain}'\nwidth = {width}\nlength = {length}\nassault = {assault}\nrelief = [{}]",
                relief.join(", ")
            )
        })
    })
}

fn scenario_text() -> impl Strategy<Value = String> {
    (field(), [unit_type(), unit_type(), unit_type()], side(), side()).prop_map(|(field, [a, b, c], red, blue)| {
        format!("rules = 'dma'\nmax_steps = 300\n[field]\n{field}\n[units]\na = {a}\nb = {b}\nc = {c}\n[sides.red]\n{red}[sides.blue]\n{blue}")
    })
}

struct Unit {
    side: usize,
    unit_type: usize,
    at: Option<Position>,
    hits_taken: i32,
    last_turn: u32,
}

struct Referee {
    ground: Ground,
    stats: Vec<BTreeMap<&'static str, i32>>,
    units: Vec<Unit>,
    /// The figures of the row, counted afresh.
    counts: BTreeMap<String, u64>,
}

fn distance(a: Position, b: Position) -> i32 {
    (a.x - b.x).abs().max((a.y - b.y).abs())
}

impl Referee {
    fn new(scenario: &Scenario) -> Self {
        let number = |fact: &Fact| if let Fact::Number(number) = fact { Exact::to_f64(*number) as i32 } else { 0 };
        let units = scenario.briefing().units;
        let stats =
            units.values().map(|facts| facts.iter().map(|(key, fact)| (*key, number(fact))).collect()).collect();
        Self { ground: scenario.ground(), stats, units: Vec::new(), counts: BTreeMap::new() }
    }

    fn is_adjacent(&self, a: Position, b: Position) -> bool {
        let tile = |at| self.ground.tiles[self.ground.index_of(at)];
        let is_wall = |a, b| (tile(a).height - tile(b).height).abs() > 3;
        let corners = [Position { x: a.x, y: b.y }, Position { x: b.x, y: a.y }];
        let has_ramp = [a, b].iter().any(|&at| tile(at).surface == Surface::Ramp);
        distance(a, b) == 1 && (has_ramp || !(is_wall(a, b) || corners.iter().all(|&c| is_wall(a, c) || is_wall(c, b))))
    }

    fn count(&mut self, id: usize, measure: &str) {
        let Unit { side, unit_type, .. } = self.units[id];
        let of_side = format!("{}_{measure}", ["red", "blue"][side]);
        *self.counts.entry(format!("{of_side}_{}", TYPES[unit_type])).or_default() += 1;
        *self.counts.entry(of_side).or_default() += 1;
    }

    fn take_turn(&mut self, id: usize, step: u32) -> Position {
        assert!(std::mem::replace(&mut self.units[id].last_turn, step) < step, "one deed a step");
        self.units[id].at.expect("only units on the field act")
    }

    fn place(&mut self, id: usize, at: Position) {
        assert!((0..self.ground.width as i32).contains(&at.x) && (0..self.ground.length as i32).contains(&at.y));
        assert_ne!(self.ground.tiles[self.ground.index_of(at)].surface, Surface::Outside);
        assert!(self.units.iter().all(|unit| unit.at != Some(at)), "one unit to a cell");
        self.units[id].at = Some(at);
    }

    fn check_attack(&self, id: usize, target: usize, attack: Attack) {
        let (unit, to) = (&self.units[id], self.units[target].at.expect("a target is on the field"));
        let (from, stats) = (unit.at.unwrap(), &self.stats[unit.unit_type]);
        assert_ne!(unit.side, self.units[target].side);
        assert_eq!(self.is_adjacent(from, to), attack == Attack::Blow);
        if attack == Attack::Blow {
            return assert!(stats["melee_attack"] > 0);
        }
        assert!(stats["attack"] > 0 && stats["range"] >= distance(from, to).max(2));
        for enemy in self.units.iter().filter(|other| other.side != unit.side).filter_map(|other| other.at) {
            let is_adjacent = self.is_adjacent(from, enemy);
            assert!(!is_adjacent || stats["melee_attack"] == 0, "an adjacent enemy is struck first");
            let may_be_prey = self.units[target].unit_type == 0;
            assert!(may_be_prey || is_adjacent || distance(from, enemy) >= distance(from, to), "the nearest is shot");
        }
    }

    fn see(&mut self, step: u32, event: &Event) {
        match *event {
            Event::Mustered { unit, side, unit_type } => {
                self.units.push(Unit { side, unit_type, at: None, hits_taken: 0, last_turn: 0 });
                self.count(unit.index(), "start");
            }
            Event::Entered { unit, at } => self.place(unit.index(), at),
            Event::Moved { unit, to } => {
                let from = self.take_turn(unit.index(), step);
                let speed = self.stats[self.units[unit.index()].unit_type]["speed"];
                assert!(distance(from, to) <= speed);
                let into_ditch = self.ground.tiles[self.ground.index_of(to)].height < 0;
                assert!(speed > 1 || into_ditch || self.is_adjacent(from, to), "nobody walks through a wall");
                self.place(unit.index(), to);
            }
            Event::Attacked { unit, target, attack, hit, .. } => {
                self.take_turn(unit.index(), step);
                self.check_attack(unit.index(), target.index(), attack);
                let victim = &mut self.units[target.index()];
                victim.hits_taken += i32::from(hit);
                if victim.hits_taken >= self.stats[victim.unit_type]["hits"] {
                    self.count(unit.index(), "kills");
                }
            }
            Event::Became { unit, condition: Condition::Stuck } => {
                let at = self.take_turn(unit.index(), step);
                assert!(self.ground.tiles[self.ground.index_of(at)].height < 0);
                self.count(unit.index(), "stuck");
            }
            Event::Left { unit, fate } => {
                self.units[unit.index()].at = None;
                let measures: &[_] = match fate {
                    Fate::Killed => &["lost"],
                    Fate::DiedOnMarch => &["lost", "march_lost"],
                    Fate::Excluded => &["excluded"],
                    _ => &[],
                };
                measures.iter().for_each(|measure| self.count(unit.index(), measure));
            }
            Event::Reshaped { at, tile } => {
                let index = self.ground.index_of(at);
                self.ground.tiles[index] = tile;
            }
            _ => {}
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(SEED), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_deed_is_legal_and_the_row_counts_the_events(text in scenario_text(), run in 0..1000_u64) {
        let scenario = compile(&text, &[]);
        let battle = watch(&scenario, run);
        let mut referee = Referee::new(&scenario);
        battle.events.iter().for_each(|(step, event)| referee.see(*step, event));
        for (column, &reported) in scenario.columns().iter().zip(&battle.outcome.figures) {
            let of_side = |measure| figure(&scenario, &battle.outcome, &format!("{}_{measure}", scenario.side_names()[column.side]));
            match column.measure {
                "left" => prop_assert_eq!(reported + of_side("lost"), of_side("start")),
                "cost_lost" => prop_assert_eq!(2 * reported, 3 * of_side("lost") * column.denominator),
                "march_days" => {}
                _ => prop_assert_eq!(reported, referee.counts.get(&column.name).copied().unwrap_or(0), "{}", &column.name),
            }
        }
        prop_assert!(battle.outcome.steps <= 300);
        if scenario.warnings().iter().any(|warning| warning.to_string().contains("never meet")) {
            prop_assert_eq!(battle.pick(|event| matches!(event, Event::Attacked { .. }).then_some(())).count(), 0);
        }
        prop_assert_eq!(&scenario.play(SEED, run), &battle.outcome);
        prop_assert_eq!(&compile(&scenario.resolved_toml(), &[]).play(SEED, run), &battle.outcome);
    }
}

//! Drawing ordinary armies of one to three groups, and a field for them.

use std::ops::RangeInclusive;

use sim_core::{Dice, Purpose};

use crate::games;
use crate::setup::{Rules, Setup, UnitType};

pub const STATUSES: [&str; 6] = ["'A'", "'B'", "'C'", "'D'", "'E'", "'F'"];

pub struct Lots(Dice);

impl Lots {
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(Dice::new(seed, Purpose::Design, stream))
    }

    pub fn between(&mut self, range: RangeInclusive<u32>) -> u32 {
        range.start() + self.0.below(u64::from(range.end() - range.start()) + 1) as u32
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.below(choices.len() as u64) as usize].clone()
    }

    fn one_in(&mut self, total: u32) -> bool {
        self.between(1..=total) == 1
    }
}

pub fn draw(rules: Rules, lots: &mut Lots) -> Setup {
    let (width, length) = match rules {
        Rules::Dma => (lots.between(24..=44), lots.between(22..=40)),
        Rules::Regiments | Rules::Champions => (lots.between(14..=28), lots.between(18..=30)),
        Rules::Skirmish => (lots.between(7..=9), lots.between(9..=13)),
        Rules::Napoleonic => (lots.between(180..=300), lots.between(150..=240)),
    };
    let mut setup =
        Setup { rules, width, length, unit_types: Vec::new(), armies: Default::default(), strengths: [1.0; 2] };
    for side in 0..2 {
        for group in 0..lots.between(1..=3) {
            let (unit_type, count) = match rules {
                Rules::Dma => (grid_troops(lots), lots.between(6..=24)),
                Rules::Regiments => (lots.pick(&games::roster(rules)), lots.between(3..=10)),
                Rules::Champions => (lots.pick(&games::roster(rules)), lots.between(4..=14)),
                Rules::Skirmish => (figure(lots), lots.between(4..=12)),
                Rules::Napoleonic => regiment(lots, group == 0),
            };
            setup.add_group(side, unit_type, count);
        }
    }
    setup
}

fn grid_troops(lots: &mut Lots) -> UnitType {
    let mut unit = UnitType::default().number("hits", lots.between(1..=4)).other("tags", "['foot']");
    if !lots.one_in(5) {
        unit = unit.number("morale", lots.between(3..=9));
    }
    let foot_speed = lots.pick(&[1, 1, 1, 2]);
    let kind = lots.between(1..=10);
    if kind <= 7 {
        let fighter = unit.number("attack", lots.between(3..=9)).number("defence", lots.between(5..=12));
        return match kind {
            1..=3 => fighter.number("speed", foot_speed),
            4 | 5 => fighter.number("speed", foot_speed).other("braces", "['mounted']").other("attack_vs.mounted", "2"),
            _ => {
                let rider = fighter.number("speed", lots.between(2..=4)).other("tags", "['mounted']");
                rider.other("charge", lots.pick(&["1.5", "2", "2.5"]))
            }
        };
    }
    let mut shooter = unit.number("attack", lots.between(1..=3)).number("melee_attack", lots.between(1..=4));
    shooter = shooter.number("defence", lots.between(3..=6)).number("range", lots.between(4..=9));
    if lots.one_in(2) {
        shooter = shooter.number("ammunition", lots.pick(&[12, 24]));
    }
    if lots.one_in(3) {
        shooter = shooter.number("reload", 1);
    }
    if lots.one_in(4) {
        return shooter
            .number("speed", lots.between(2..=4))
            .other("tags", "['mounted']")
            .other("algorithm", "'skirmish'");
    }
    shooter.number("speed", foot_speed)
}

fn figure(lots: &mut Lots) -> UnitType {
    let mut unit = UnitType::default().number("stripes", lots.pick(&[0, 0, 1, 2]));
    let weapons: &[&[&str]] = match lots.between(1..=10) {
        1..=5 => &[&["sword", "shield"], &["spear", "shield"], &["axe", "shield"], &["halberd"], &["javelin", "sword"]],
        6..=8 => {
            &[&["bow", "knife"], &["bow", "sword"], &["crossbow", "knife"], &["crossbow", "sword"], &["sling", "knife"]]
        }
        _ => {
            unit = unit.other("mount", "'horse'");
            &[&["lance", "sword"], &["lance", "sword", "shield"], &["sword", "shield"], &["bow", "sword"]]
        }
    };
    unit.gear = lots.pick(weapons).to_vec();
    unit.gear.extend(lots.pick(&[None, Some("open_helmet"), Some("closed_helmet")]));
    unit.gear.extend(lots.pick(&[None, None, Some("leather"), Some("mail")]));
    unit
}

/// A unit type and a number of it. Every army has infantry as its first group.
fn regiment(lots: &mut Lots, is_first: bool) -> (UnitType, u32) {
    let unit = UnitType::default().other("status", lots.pick(&STATUSES[1..5]));
    match if is_first { 1 } else { lots.between(1..=3) } {
        1 => {
            let foot = unit.other("arm", "'infantry'").number("figures", lots.pick(&[12, 16, 16, 20]));
            (foot.number("ranks", lots.pick(&[2, 3, 3])), lots.between(3..=6))
        }
        2 => {
            let arm = lots.pick(&["'light_cavalry'", "'heavy_cavalry'"]);
            (unit.other("arm", arm).number("figures", 8), lots.between(1..=3))
        }
        _ => {
            let arm = lots.pick(&["'foot_artillery'", "'horse_artillery'", "'heavy_artillery'"]);
            (unit.other("arm", arm).number("figures", 4), lots.between(1..=2))
        }
    }
}

//! `skirmish`: man-to-man miniatures. The manual page is `docs/rules-skirmish.md`.

mod battle;
mod briefing;
mod campaign;
mod constants;
mod deployment;
mod duel;
mod field;
mod flow;
mod keys;

use self::constants::Constants;
use self::field::Field;
use self::keys::{Engagement, FieldKeys, GroupKeys, Profile};
use crate::Exact;
use crate::briefing::Briefing;
use crate::constant::ConstantReader;
use crate::dice::Dice;
use crate::event::{Observer, SideIndex};
use crate::ground::Ground;
use crate::melee::kit::Role;
use crate::odds::Odds;
use crate::outcome::Outcome;
use crate::problem::{Problem, Problems};
use crate::rule_set::Rules;
use crate::scenario::army::{self, Customs, Muster, UnitType, read_sides, read_units};
use crate::scenario::ranks::Ranks;
use crate::text::reader::{Report, Table};

/// This rule set's own columns for each side.
const MEASURES: [&str; 9] = [
    "killed",
    "wounded",
    "stunned",
    "prisoners",
    "lightly_wounded",
    "crew_lost",
    "mounts_lost",
    "stripes_earned",
    "snipers_earned",
];
/// More would not fit on a table, and each figure looks at all the others.
const MOST_FIGURES_A_SIDE: u32 = 2000;

type Side = army::Side<(), GroupKeys>;
type Group = army::Group<GroupKeys>;

/// A compiled scenario.
pub(crate) struct Skirmish {
    constants: Constants,
    engagement: Option<Engagement>,
    /// The scenario's `max_steps`, or fewer if the engagement's clock runs out first.
    turns: u32,
    /// The raiders or the besiegers.
    attacker: SideIndex,
    moves_first: Option<SideIndex>,
    field: Field,
    unit_types: Vec<UnitType<Profile>>,
    /// No figure moves farther in a turn.
    longest_move_mm: i32,
    sides: [Side; 2],
    /// For each side, one for each of its groups.
    formations: [Vec<Ranks>; 2],
}

impl Rules for Skirmish {
    const NAME: &str = "skirmish";
    const TITLE: &str = "man-to-man miniatures on a table, measured in steps and fingers";
    const DEFAULT_MAX_STEPS: u32 = 1000;
    const UNIT_KEYS: &[&str] = &["gear", "stripes", "mount", "role", "knight", "sniper", "crew", "algorithm"];
    const STATS: &[&str] = &["stripes", "crew"];
    const ENDS: &[&str] = &["destroyed", "broken", "stalemate", "timeout", "commander_killed", "king_killed"];
    const SCHEMA: &str = include_str!("schema.json");
    type Constants = Constants;

    fn read_constants(reader: &mut ConstantReader<'_>, _: &mut Table<'_>) -> Constants {
        Constants::read(reader)
    }

    fn compile(mut root: Table<'_>, constants: Constants, max_steps: u32) -> Result<(Self, Muster), Problems> {
        let report = root.report;
        let field_keys = FieldKeys::read(root.table("field"), &constants);
        let unit_types = read_units(&mut root, |table, _| Profile::read(table, &constants.melee));
        let sides = read_sides(
            &mut root,
            &unit_types,
            &Customs { figures: |profile: &Profile| profile.crew, ..Customs::PLAIN },
            |_| (),
            |table, profile| GroupKeys::read(table, profile, &constants),
        );
        let names: Vec<_> = sides.iter().flatten().map(|side| side.name.as_str()).collect();
        let mut named_side =
            |key| root.get(key).filter(|_| !names.is_empty()).and_then(|item| item.reference("side", &names));
        let (attacker, moves_first) = (named_side("attacker").unwrap_or(0), named_side("moves_first"));
        let men_in = |group: &Group| group.size.most() * unit_types[group.unit_type].stats.crew;
        let men = sides.as_ref().map(|sides| sides.each_ref().map(|side| side.groups.iter().map(men_in).sum()));
        // A campaign picks its raiders.
        let raiders = men.filter(|_| !report.is_of_campaign).map(|men: [u32; 2]| men[attacker]);
        let engagement = root.get("engagement").and_then(|item| Engagement::read(&item, men?, raiders, &constants));
        if let Some(item) = root.get("gear") {
            item.refuse::<()>("gear is changed and added under [constants]", "write [constants.gear.NAME]");
        }
        drop(root);
        sides.iter().flatten().for_each(|side| check_side(side, &unit_types, report));
        report.check()?;
        let sides = sides.expect("a missing side has been reported");

        let field = Field::new(&field_keys, &constants);
        let formations = deployment::deploy(&sides, &unit_types, &field, &constants, report);
        report.check()?;
        let turns = engagement.map_or(max_steps, |engagement| engagement.turns(&constants).min(max_steps));
        let muster = Muster::new(&unit_types, &sides, &MEASURES)?;
        let moves = unit_types
            .iter()
            .flat_map(|unit| [unit.stats.kit.mount.is_some(), false].map(|rides| unit.stats.move_mm(rides)));
        let longest_move_mm = moves.max().unwrap_or(0);
        let game = Self {
            longest_move_mm,
            constants,
            engagement,
            turns,
            attacker,
            moves_first,
            field,
            unit_types,
            sides,
            formations,
        };
        deployment::check_arrivals(&game, report);
        report.check()?;
        briefing::warn(&game, &field_keys.place, report);
        Ok((game, muster))
    }

    fn play(&self, dice: Dice, observer: impl Observer) -> Outcome {
        battle::play(self, dice, observer)
    }

    fn ground(&self) -> Ground {
        self.field.ground(self.constants.melee.measures.step_mm)
    }

    fn briefing(&self) -> Briefing {
        briefing::describe(self)
    }

    fn odds(&self, unit_types: [usize; 2], range: Option<Exact>) -> Result<Odds, Problem> {
        duel::odds(&self.constants.melee, unit_types.map(|index| &self.unit_types[index]), range)
    }
}

fn check_side(side: &Side, unit_types: &[UnitType<Profile>], report: &Report) {
    if side.most_units() > MOST_FIGURES_A_SIDE {
        let cause =
            format!("side `{}` has {} figures, and the limit is {MOST_FIGURES_A_SIDE}", side.name, side.most_units());
        report.error(side.place.problem(cause).fix("use fewer"));
    }
    for role in [Role::Commander, Role::King] {
        let groups = side.groups.iter().filter(|group| unit_types[group.unit_type].stats.role == role);
        if groups.map(|group| group.size.most()).sum::<u32>() > 1 {
            let cause = format!(
                "`{}` has more than one {}, and the death of any of them loses the battle",
                side.name,
                role.name()
            );
            report.warn(side.place.problem(cause).fix("give the others a unit type with no `role`"));
        }
    }
}

//! Every number of the rule set, with its origin.

mod combat;
mod doctrine;
pub(super) mod fire;
mod paces;

use self::combat::{MeleeRules, MoraleRules};
use self::doctrine::Doctrine;
use self::fire::Fire;
use self::paces::Paces;
use crate::document::constant::ConstantReader;
use crate::document::constant::Origin::{self, House, Reading, Rulebook};
use crate::document::exact::Exact;

pub(crate) struct Constants {
    pub sizes: Sizes,
    pub paces: Paces,
    pub manoeuvre: Manoeuvre,
    pub fire: Fire,
    pub morale: MoraleRules,
    pub melee: MeleeRules,
    pub generals: Generals,
    pub fatigue: Fatigue,
    pub doctrine: Doctrine,
    /// The fewest and the most figures in a company.
    pub company_figures: [i32; 2],
    pub army_breaks_at: Exact,
    pub taken_in_pursuit_on: i32,
    pub stalemate_turns: u32,
}

impl Constants {
    #[rustfmt::skip]
    pub fn read(c: &mut ConstantReader<'_>) -> Self {
        let fewest = c.whole(Rulebook, "company_fewest_figures", 2, 1..=10, "The fewest figures in a skirmish chain");
        let most = c.whole(Rulebook, "company_most_figures", 3, 1..=10, "The most figures in a skirmish chain");
        if most < fewest && c.table.has("company_most_figures") {
            c.refuse(format!("`company_most_figures` is {most}, and the fewest is {fewest}"), "raise it, or remove it");
        } else if most < fewest {
            let cause = format!("`company_most_figures` is read as {fewest}, which is the fewest");
            c.table.report.warn(c.table.place.problem(cause).fix("raise it too"));
        }
        Self {
            company_figures: [fewest, most.max(fewest)],
            generals: Generals::read(c),
            fatigue: Fatigue::read(c),
            sizes: Sizes::read(c),
            manoeuvre: Manoeuvre::read(c),
            morale: MoraleRules::read(c),
            melee: MeleeRules::read(c),
            army_breaks_at: c.decimal(House, "army_breaks_at", "0.3", "0.01"..="1", "The share of an army's worth, lost or routed, that breaks it unless the side has a `break_at`"),
            taken_in_pursuit_on: c.whole(House, "taken_in_pursuit_on", 5, 1..=7, "Each routed figure of a broken army is taken prisoner if a d6 reaches this"),
            stalemate_turns: c.whole(House, "stalemate_turns", 15, 1..=10_000, "Turns of no progress that make a draw") as u32,
            doctrine: Doctrine::read(c),
            paces: Paces::read(c),
            fire: Fire::read(c),
        }
    }
}

/// Reads a length that is written in centimetres, and returns millimetres.
fn cm(c: &mut ConstantReader<'_>, origin: Origin, name: &str, default: &str, meaning: &str) -> i32 {
    (c.decimal(origin, name, default, "0.1"..="500", meaning).millionths() / 100_000) as i32
}

/// Reads a share from 0 to 1, and returns thousandths.
fn share(c: &mut ConstantReader<'_>, origin: Origin, name: &str, default: &str, meaning: &str) -> i32 {
    (c.decimal(origin, name, default, "0"..="1", meaning).millionths() / 1000) as i32
}

/// Reads a house factor, or a time in turns, from 0 to 3, and returns thousandths.
fn factor(c: &mut ConstantReader<'_>, name: &str, default: &str, meaning: &str) -> i32 {
    (c.decimal(House, name, default, "0"..="3", meaning).millionths() / 1000) as i32
}

pub(crate) struct Generals {
    /// A general's move in the open, and across obstacles.
    pub move_mm: [i32; 2],
    pub danger_mm: i32,
    pub beside_mm: i32,
    pub dies_with_unit_on: i32,
    pub aimed_zones: usize,
    /// What 2d6 must reach to kill a general who is hit: by other fire, and by canister.
    pub dies_when_hit_on: [i32; 2],
}

impl Generals {
    #[rustfmt::skip]
    fn read(c: &mut ConstantReader<'_>) -> Self {
        Self {
            move_mm: [
                cm(c, Rulebook, "general_move_cm", "50", "A general's move in a turn"),
                cm(c, Rulebook, "general_obstacle_move_cm", "40", "A general's move in a turn across obstacles"),
            ],
            danger_mm: cm(c, Rulebook, "general_danger_cm", "5", "A general this near a unit shares the risk of its losses"),
            beside_mm: cm(c, Reading, "general_beside_cm", "5", "A general this near a unit is beside it, and helps its test"),
            dies_with_unit_on: c.whole(Rulebook, "general_dies_with_unit_on", 10, 2..=120, "A general near a unit dies if 2d6 plus the figures that it lost this turn reach this"),
            aimed_zones: c.whole(Rulebook, "general_aimed_zones", 3, 0..=4, "The last zone in which a general can be aimed at") as usize,
            dies_when_hit_on: [
                c.whole(Rulebook, "general_dies_when_hit_on", 9, 2..=13, "A hit kills a general if 2d6 reach this"),
                c.whole(Rulebook, "general_dies_of_canister_on", 8, 2..=13, "Canister kills a general if 2d6 reach this"),
            ],
        }
    }
}

pub(crate) struct Fatigue {
    /// The turns of fast movement that weaken a unit, indexed by `Arm`. Generals never tire.
    pub limits: [i32; 6],
    /// What a turn of attack counts as: a regular one, and an irregular one.
    pub attack_turns: [i32; 2],
    pub slowing: i32,
    pub foot_artillery_fire: i32,
}

impl Fatigue {
    #[rustfmt::skip]
    fn read(c: &mut ConstantReader<'_>) -> Self {
        let mut turns = |name, default, meaning| c.whole(Rulebook, name, default, 1..=1000, meaning);
        let infantry = turns("infantry_tires_after", 12, "Turns of fast movement that weaken infantry");
        let heavy_horse = turns("heavy_cavalry_tires_after", 15, "Turns of fast movement that weaken heavy cavalry");
        let light_horse = turns("light_cavalry_tires_after", 20, "Turns of fast movement that weaken light cavalry");
        let light_guns = turns("light_artillery_tires_after", 10, "Turns of fast movement that weaken light artillery");
        let heavy_guns = turns("heavy_artillery_tires_after", 7, "Turns of fast movement that weaken heavy artillery");
        Self {
            limits: [infantry, heavy_horse, light_horse, light_guns, light_guns, heavy_guns],
            attack_turns: [
                turns("regular_attack_counts_as", 2, "Turns of fast movement that a turn of regular attack counts as"),
                turns("irregular_attack_counts_as", 3, "Turns of fast movement that an irregular attack counts as"),
            ],
            slowing: share(c, Rulebook, "weakened_slowing", "0.25", "The share of pace that weakened troops lose"),
            foot_artillery_fire: share(c, House, "weakened_fire", "0.75", "What is left of weakened foot artillery's fire"),
        }
    }
}

pub(crate) struct Sizes {
    pub infantry_march_mm: i32,
    pub cavalry_march_mm: i32,
    /// A limbered battery's depth without caissons, and with them.
    pub battery_march_mm: [i32; 2],
    pub march_front_mm: i32,
    pub infantry_front_mm: i32,
    pub cavalry_front_mm: i32,
    pub battery_front_mm: i32,
    pub dispersed_front_mm: i32,
    pub column_front: i32,
    pub line_depth_mm: i32,
    pub column_depth_mm: i32,
}

impl Sizes {
    #[rustfmt::skip]
    fn read(c: &mut ConstantReader<'_>) -> Self {
        // The bound keeps the products in `geometry` from overflowing for a unit of a hundred figures.
        let mut size = |origin, name, default, meaning| {
            (c.decimal(origin, name, default, "0.1"..="50", meaning).millionths() / 100_000) as i32
        };
        Self {
            infantry_march_mm: size(Rulebook, "infantry_march_depth_cm", "1", "The depth of an infantry figure in a march column, six abreast"),
            cavalry_march_mm: size(Rulebook, "cavalry_march_depth_cm", "5", "A cavalry figure's march depth, in threes"),
            battery_march_mm: [
                size(Rulebook, "bare_battery_march_depth_cm", "11", "A limbered battery's depth without caissons"),
                size(Rulebook, "battery_march_depth_cm", "17", "A limbered battery's depth with caissons"),
            ],
            march_front_mm: size(House, "march_front_cm", "0.4", "The frontage of any march column"),
            infantry_front_mm: size(House, "infantry_front_cm", "0.8", "A figure's frontage in a line of three ranks"),
            cavalry_front_mm: size(House, "cavalry_front_cm", "2", "A cavalry figure's frontage, in two ranks"),
            battery_front_mm: size(House, "battery_front_cm", "2", "A figure's frontage in an unlimbered battery"),
            dispersed_front_mm: size(House, "dispersed_front_cm", "2.5", "A figure's frontage in open order"),
            line_depth_mm: size(House, "line_depth_cm", "0.6", "The depth of a line"),
            column_depth_mm: size(House, "column_depth_cm", "3", "The depth of a divisional column, and of a battery"),
            column_front: share(c, House, "column_front", "0.334", "A column's share of a line's frontage"),
        }
    }
}

/// The times and paces of drill. Times are in thousandths of a turn.
pub(crate) struct Manoeuvre {
    pub form_time: i32,
    pub square_from_column_time: i32,
    pub disperse_time: i32,
    pub reform_time: i32,
    pub cavalry_form_time: i32,
    pub limber_time: i32,
    pub battery_turn_degrees: i32,
    pub attack_wheel_degrees: i32,
    pub withdrawal_pace: i32,
    pub rout_pace: i32,
    pub obstacle_pace: i32,
    pub standoff_mm: i32,
}

impl Manoeuvre {
    #[rustfmt::skip]
    fn read(c: &mut ConstantReader<'_>) -> Self {
        Self {
            form_time: factor(c, "form_turns", "0.75", "The time for infantry to change its formation"),
            square_from_column_time: factor(c, "square_from_column_turns", "0.35", "The time to go between column and square"),
            cavalry_form_time: factor(c, "cavalry_form_turns", "0.5", "The time for cavalry to change its formation"),
            disperse_time: factor(c, "disperse_turns", "0.25", "The time to disperse, or to send out chains"),
            reform_time: factor(c, "reform_turns", "1", "The time for dispersed troops to form"),
            limber_time: factor(c, "limber_turns", "0.5", "The time to limber or unlimber"),
            rout_pace: factor(c, "rout_pace", "1.25", "A router's run, as a multiple of the quick pace in open order"),
            withdrawal_pace: share(c, House, "withdrawal_pace", "0.5", "A withdrawal's share of a walking pace"),
            obstacle_pace: share(c, House, "obstacle_pace", "0.5", "What is left of a pace across an obstacle"),
            battery_turn_degrees: c.whole(House, "battery_turn_degrees", 180, 1..=720, "How far an unlimbered battery wheels in a turn"),
            attack_wheel_degrees: c.whole(House, "attack_wheel_degrees", 30, 0..=90, "How far an attack may swerve toward its target"),
            standoff_mm: cm(c, House, "standoff_cm", "2", "A unit that is not attacking stops this far from the enemy"),
        }
    }
}

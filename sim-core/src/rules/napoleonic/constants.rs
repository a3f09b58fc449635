//! Every number of the rule set, with its origin. Those of movement and fire that form tables are in `tables`.

use super::tables::{Fire, Paces};
use crate::document::constant::ConstantReader;
use crate::document::constant::Origin::{self, House, Reading, Rulebook};
use crate::document::exact::Exact;

pub(crate) struct Constants {
    pub sizes: Sizes,
    pub paces: Paces,
    pub manoeuvre: Manoeuvre,
    pub fire: Fire,
    pub morale: Morale,
    pub melee: Melee,
    pub generals: Generals,
    pub fatigue: Fatigue,
    pub tactics: Tactics,
    /// The fewest and the most figures in a company.
    pub company_figures: [i32; 2],
    pub army_breaks_at: Exact,
    pub taken_in_pursuit_on: i32,
    pub stalemate_turns: u32,
}

impl Constants {
    pub fn read(c: &mut ConstantReader<'_>) -> Self {
        let fewest = c.whole(Rulebook, "company_fewest_figures", 2, 1..=10, "The fewest figures in a skirmish chain");
        let most = c.whole(Rulebook, "company_most_figures", 3, 1..=10, "The most figures in a skirmish chain");
        if most < fewest {
            c.warn(format!("`company_most_figures` is read as {fewest}, which is the fewest"), "raise it too");
        }
        let breaking =
            "The share of an army's figures, lost or routed, that breaks it unless the side has a `break_at`";
        Self {
            company_figures: [fewest, most.max(fewest)],
            generals: Generals::read(c),
            fatigue: Fatigue::read(c),
            sizes: Sizes::read(c),
            manoeuvre: Manoeuvre::read(c),
            morale: Morale::read(c),
            melee: Melee::read(c),
            army_breaks_at: c.decimal(House, "army_breaks_at", "0.3", "0.01"..="1", breaking),
            taken_in_pursuit_on: c.whole(
                House,
                "taken_in_pursuit_on",
                5,
                1..=7,
                "A broken army's routed figure is taken on this from a d6",
            ),
            stalemate_turns: c.whole(House, "stalemate_turns", 15, 1..=10_000, "Turns of no progress that make a draw")
                as u32,
            tactics: Tactics::read(c),
            paces: Paces::read(c),
            fire: Fire::read(c),
        }
    }
}

/// A length, written in centimetres and kept in millimetres.
pub(super) fn cm(c: &mut ConstantReader<'_>, origin: Origin, name: &str, default: &str, meaning: &str) -> i32 {
    (c.decimal(origin, name, default, "0.1"..="500", meaning).millionths() / 100_000) as i32
}

/// A share or a factor, kept in thousandths.
pub(super) fn share(
    c: &mut ConstantReader<'_>,
    origin: Origin,
    name: &str,
    default: &str,
    most: &str,
    meaning: &str,
) -> i32 {
    (c.decimal(origin, name, default, "0"..=most, meaning).millionths() / 1000) as i32
}

/// What is added to two dice.
fn bonus(c: &mut ConstantReader<'_>, name: &str, default: i32, meaning: &str) -> i32 {
    c.whole(House, name, default, -20..=20, meaning)
}

pub(crate) struct Generals {
    /// In the open, and across obstacles.
    pub move_mm: [i32; 2],
    pub danger_mm: i32,
    pub beside_mm: i32,
    pub dies_with_unit_on: i32,
    pub aimed_zones: usize,
    /// When hit by other fire, and by canister.
    pub dies_when_hit_on: [i32; 2],
}

impl Generals {
    fn read(c: &mut ConstantReader<'_>) -> Self {
        Self {
            move_mm: [
                cm(c, Rulebook, "general_move_cm", "50", "A general's move in a turn"),
                cm(c, Rulebook, "general_obstacle_move_cm", "40", "The same across obstacles"),
            ],
            danger_mm: cm(
                c,
                Rulebook,
                "general_danger_cm",
                "5",
                "A general this near a unit shares the risk of its losses",
            ),
            beside_mm: cm(
                c,
                Reading,
                "general_beside_cm",
                "5",
                "A general this near a unit is beside it, and helps its test",
            ),
            dies_with_unit_on: c.whole(
                Rulebook,
                "general_dies_with_unit_on",
                10,
                2..=120,
                "He dies on this from 2d6 plus the figures that it lost",
            ),
            aimed_zones: c.whole(Rulebook, "general_aimed_zones", 3, 0..=4, "The last zone in which he can be aimed at")
                as usize,
            dies_when_hit_on: [
                c.whole(Rulebook, "general_dies_when_hit_on", 9, 2..=13, "An aimed hit kills him on this from 2d6"),
                c.whole(Rulebook, "general_dies_of_canister_on", 8, 2..=13, "The same under canister"),
            ],
        }
    }
}

pub(crate) struct Fatigue {
    /// Turns of fast movement, for each arm but generals.
    pub limits: [i32; 6],
    /// What a turn of attack counts as: a regular one, and an irregular one.
    pub attack_turns: [i32; 2],
    pub slowing: i32,
    pub foot_artillery_fire: i32,
}

impl Fatigue {
    fn read(c: &mut ConstantReader<'_>) -> Self {
        let mut turns = |name, default, meaning| c.whole(Rulebook, name, default, 1..=1000, meaning);
        let infantry = turns("infantry_tires_after", 12, "Turns of fast movement that weaken infantry");
        let heavy_horse = turns("heavy_cavalry_tires_after", 15, "The same for heavy cavalry");
        let light_horse = turns("light_cavalry_tires_after", 20, "The same for light cavalry");
        let light_guns = turns("light_artillery_tires_after", 10, "The same for light artillery, foot or horse");
        let heavy_guns = turns("heavy_artillery_tires_after", 7, "The same for heavy artillery");
        Self {
            limits: [infantry, heavy_horse, light_horse, light_guns, light_guns, heavy_guns],
            attack_turns: [
                turns("regular_attack_counts_as", 2, "Turns of fast movement that a turn of regular attack counts as"),
                turns("irregular_attack_counts_as", 3, "The same for cavalry's irregular attack"),
            ],
            slowing: share(c, Rulebook, "weakened_slowing", "0.25", "1", "How much slower weakened troops move"),
            foot_artillery_fire: share(
                c,
                House,
                "weakened_fire",
                "0.75",
                "1",
                "What is left of weakened foot artillery's fire",
            ),
        }
    }
}

pub(crate) struct Sizes {
    pub infantry_march_mm: i32,
    pub cavalry_march_mm: i32,
    /// Without caissons, and with them.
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
    fn read(c: &mut ConstantReader<'_>) -> Self {
        // Small enough for the products of `geometry`, at a hundred figures.
        let mut size = |origin, name, default, meaning| {
            (c.decimal(origin, name, default, "0.1"..="50", meaning).millionths() / 100_000) as i32
        };
        Self {
            infantry_march_mm: size(
                Rulebook,
                "infantry_march_depth_cm",
                "1",
                "A figure's depth in a march column, six abreast",
            ),
            cavalry_march_mm: size(Rulebook, "cavalry_march_depth_cm", "5", "The same for cavalry, in threes"),
            battery_march_mm: [
                size(Rulebook, "bare_battery_march_depth_cm", "11", "A limbered battery's depth without caissons"),
                size(Rulebook, "battery_march_depth_cm", "17", "The same with a caisson to each gun"),
            ],
            march_front_mm: size(House, "march_front_cm", "0.4", "The frontage of any march column"),
            infantry_front_mm: size(House, "infantry_front_cm", "0.8", "A figure's frontage in a line of three ranks"),
            cavalry_front_mm: size(House, "cavalry_front_cm", "2", "The same for cavalry, in two ranks"),
            battery_front_mm: size(House, "battery_front_cm", "2", "The same for an unlimbered battery"),
            dispersed_front_mm: size(House, "dispersed_front_cm", "2.5", "The same in open order"),
            line_depth_mm: size(House, "line_depth_cm", "0.6", "The depth of a line"),
            column_depth_mm: size(House, "column_depth_cm", "3", "The depth of a divisional column, and of a battery"),
            column_front: share(
                c,
                House,
                "column_front",
                "0.334",
                "1",
                "A column's frontage, as a share of the line's",
            ),
        }
    }
}

/// Times are shares of a turn.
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
    fn read(c: &mut ConstantReader<'_>) -> Self {
        let mut time = |name, default, meaning| share(c, House, name, default, "3", meaning);
        Self {
            form_time: time("form_turns", "0.75", "The time for infantry to change its formation"),
            square_from_column_time: time("square_from_column_turns", "0.35", "The same between column and square"),
            cavalry_form_time: time("cavalry_form_turns", "0.5", "The time for cavalry to change its formation"),
            disperse_time: time("disperse_turns", "0.25", "The time to disperse, or to send out chains"),
            reform_time: time("reform_turns", "1", "The time for dispersed troops to form"),
            limber_time: time("limber_turns", "0.5", "The time to limber or unlimber"),
            rout_pace: time("rout_pace", "1.25", "A router's run, as a share of the quick pace in open order"),
            withdrawal_pace: share(
                c,
                House,
                "withdrawal_pace",
                "0.5",
                "1",
                "The pace of a withdrawal, as a share of the walk",
            ),
            obstacle_pace: share(c, House, "obstacle_pace", "0.5", "1", "What is left of a pace across an obstacle"),
            battery_turn_degrees: c.whole(
                House,
                "battery_turn_degrees",
                180,
                1..=720,
                "How far an unlimbered battery turns in a turn",
            ),
            attack_wheel_degrees: c.whole(
                House,
                "attack_wheel_degrees",
                30,
                0..=90,
                "How far an attack may swerve toward its target",
            ),
            standoff_mm: cm(c, House, "standoff_cm", "2", "A unit that is not attacking stops this far from the enemy"),
        }
    }
}

pub(crate) struct Morale {
    pub wavers_for_good_above: i32,
    pub wavers_at: i32,
    pub steady_on: i32,
    pub rout_margin: i32,
    pub loss_penalty: i32,
    pub general_bonus: i32,
    pub shelter_bonus: i32,
    pub panic_mm: i32,
    pub threat_mm: i32,
}

impl Morale {
    fn read(c: &mut ConstantReader<'_>) -> Self {
        Self {
            wavers_for_good_above: share(
                c,
                Rulebook,
                "wavers_for_good_above",
                "0.5",
                "1",
                "A unit that has lost more wavers for the rest of the battle",
            ),
            wavers_at: share(
                c,
                House,
                "wavers_at",
                "0.1",
                "1",
                "A unit that has lost this share wavers at each further loss",
            ),
            steady_on: c.whole(House, "steady_on", 9, 0..=30, "A wavering test is passed on this from 2d6 plus morale"),
            rout_margin: c.whole(
                House,
                "rout_margin",
                2,
                1..=30,
                "A unit routs if it fails a test, or loses a melee, by this much",
            ),
            loss_penalty: c.whole(
                House,
                "loss_penalty",
                10,
                0..=100,
                "What the loss of a whole unit would take from its rolls; less in proportion",
            ),
            general_bonus: bonus(
                c,
                "general_bonus",
                2,
                "Added to a wavering test by the unit's own general, beside it",
            ),
            shelter_bonus: bonus(c, "shelter_bonus", 1, "Added to a wavering test in square or in cover"),
            panic_mm: cm(c, House, "panic_cm", "8", "A formed unit's rout makes friends this near waver"),
            threat_mm: cm(
                c,
                House,
                "threat_cm",
                "30",
                "A unit that has lost nothing this turn routs only with an enemy this near",
            ),
        }
    }
}

pub(crate) struct Melee {
    pub closes_on: i32,
    /// Of infantry, heavy cavalry and light cavalry.
    pub shock: [i32; 3],
    pub column_shock: i32,
    /// By formation: against foot, and against horse.
    pub stand: [[i32; 2]; 5],
    pub gunners_stand: i32,
    pub disorder_penalty: i32,
    pub flank_penalty: i32,
    pub weakened_penalty: i32,
    pub ground_bonus: i32,
    pub numbers_bonus: i32,
    /// Rolls for each figure: of foot, and of horse.
    pub rolls: [i32; 2],
    /// The winner's, and the loser's.
    pub hits_on: [i32; 2],
    pub recoil_mm: [i32; 2],
}

impl Melee {
    fn read(c: &mut ConstantReader<'_>) -> Self {
        let stand =
            [("line", [1, 1]), ("column", [1, 3]), ("square", [0, 9]), ("march", [-3, -3]), ("dispersed", [-2, -3])];
        let stand_of = |c: &mut ConstantReader<'_>, [foot, horse]: [i32; 2]| {
            [
                bonus(c, "against_foot", foot, "Added to the rolls of a unit in this formation that infantry attacks"),
                bonus(c, "against_horse", horse, "The same for infantry that cavalry attacks"),
            ]
        };
        Self {
            closes_on: c.whole(
                House,
                "closes_on",
                8,
                0..=30,
                "The test on entering a melee is passed on this from 2d6 plus morale",
            ),
            shock: [
                bonus(c, "infantry_shock", 1, "Added to the rolls of attacking infantry"),
                bonus(c, "heavy_cavalry_shock", 3, "The same for heavy cavalry"),
                bonus(c, "light_cavalry_shock", 2, "The same for light cavalry"),
            ],
            column_shock: bonus(c, "column_shock", 1, "Added again for infantry in column"),
            gunners_stand: bonus(
                c,
                "gunners_stand",
                -2,
                "Added to the rolls of an unlimbered battery that is attacked",
            ),
            disorder_penalty: bonus(
                c,
                "disorder_penalty",
                2,
                "Taken from a defender that wavers, and from an attacker in open order or march column",
            ),
            flank_penalty: bonus(
                c,
                "flank_penalty",
                3,
                "Taken from a unit attacked in flank or rear, or caught forming, which also has no stand",
            ),
            weakened_penalty: bonus(c, "weakened_penalty", 1, "Taken from a weakened unit in a melee"),
            ground_bonus: bonus(
                c,
                "ground_bonus",
                2,
                "Added for a defender in cover or uphill; twice against cavalry in cover",
            ),
            numbers_bonus: bonus(
                c,
                "numbers_bonus",
                1,
                "Added for half as many melee rolls again as the enemy, and again for three times as many",
            ),
            rolls: [
                share(c, House, "foot_melee_rolls", "0.25", "3", "Rolls to hit in a melee, for each figure on foot"),
                share(c, House, "horse_melee_rolls", "0.5", "3", "The same for each figure of cavalry"),
            ],
            hits_on: [
                c.whole(House, "winner_hits_on", 4, 1..=8, "Each of the winner's rolls takes a figure on this"),
                c.whole(House, "loser_hits_on", 6, 1..=8, "The same for the loser's"),
            ],
            recoil_mm: [
                cm(c, House, "foot_recoil_cm", "6", "How far beaten infantry falls back, if it does not rout"),
                cm(c, House, "horse_recoil_cm", "20", "The same for cavalry"),
            ],
            stand: c.within("stand", |c| stand.map(|(name, defaults)| c.within(name, |c| stand_of(c, defaults)))),
        }
    }
}

pub(crate) struct Tactics {
    pub deploy_mm: i32,
    pub firefight_mm: i32,
    pub square_margin_mm: i32,
    pub screen_mm: i32,
    pub reserve_commits_at: i32,
}

impl Tactics {
    fn read(c: &mut ConstantReader<'_>) -> Self {
        Self {
            deploy_mm: cm(
                c,
                House,
                "deploy_cm",
                "70",
                "The doctrine leaves march column, and sends out chains, this far from the enemy",
            ),
            firefight_mm: cm(c, House, "firefight_cm", "12", "It halts a line to fire at this range"),
            square_margin_mm: cm(
                c,
                House,
                "square_margin_cm",
                "10",
                "It forms square when cavalry is this near to being in reach",
            ),
            screen_mm: cm(c, House, "screen_cm", "12", "It keeps chains this far before their battalion"),
            reserve_commits_at: share(
                c,
                House,
                "reserve_commits_at",
                "0.25",
                "1",
                "It commits the reserve when either army is this far toward breaking",
            ),
        }
    }
}

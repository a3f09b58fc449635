//! An army's plan for one battle: the part that each command plays, and how the army closes.

use std::ops::RangeInclusive;

use super::options::{Aptitude, Options};
use crate::engine::dice::Chance;
use crate::engine::lots::Lots;
use crate::rules::dma::keys::Algorithm;

// These were tuned by playing armies against their mirror images, and against the measure of harmless changes. A blur is
// the greatest factor by which lot may multiply or divide an estimate, in hundredths.

/// Files by which a line reaches beyond each end of an enemy whom it can see.
const OVERLAP: i32 = 3;
const MASSED_RIDERS: Chance = Chance::from_millionths(500_000);
/// The share of its worth that an army leaves behind when nobody shoots at it, in millionths.
const STRAGGLERS: u64 = 20_000;
const STRAGGLERS_BLUR: u64 = 160;
const HASTE_BLUR: u64 = 300;
/// The bounds within which the odds at close quarters make an army more or less ready to stand, in hundredths.
const CAUTION: [u64; 2] = [67, 400];
const RANKING_BLUR: u64 = 150;
/// A step outward in the line. A command takes one for each cell of speed, one for each time that the best troops are
/// worth more than it, two if it rides, and up to one and a half either way by lot.
const OUTWARD: i64 = 100;
/// Only troops who are each worth less than this share of the army's average follow behind, in millionths.
const POOR_QUALITY: u64 = 300_000;
/// Only troops who are together less than this share of the army follow behind, in millionths.
const POOR_SHARE: u64 = 300_000;
const POORNESS_BLUR: u64 = 160;
/// Skirmishers ride out with the share of the enemy that is harmless to them, to this power: a few can catch them all.
const SAFETY_POWER: usize = 4;
/// How many times better than its shots a shooter's blows must be, in hundredths: to join a melee, and, against the
/// same ratio of the enemy's, to close at once.
const JOINING_ODDS: u64 = 200;
const CLOSING_ODDS: u128 = 250;
const ODDS_BLUR: u64 = 140;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A siege tower, which goes before the line.
    Tower,
    /// Stands in the line, and fights hand to hand.
    Line,
    /// Stands at the ends of the line, and goes ahead by itself to shoot.
    Skirmisher,
    /// Keeps just behind the line, to steady it.
    Leader,
    Shooter,
    /// Is too poor to be of use in the line, or cannot fight at all, and comes last.
    Follower,
}

impl Role {
    pub fn is_waited_for(self) -> bool {
        matches!(self, Self::Line | Self::Shooter)
    }
}

/// When a shooter gives up shooting from afar, and goes in hand to hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Onset {
    Never,
    OnceEngaged,
    AtOnce,
}

/// What one command does in a plan.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub role: Role,
    /// Within a role, the greatest stands foremost.
    pub precedence: u64,
    /// Within a rank, the greatest stands farthest from the centre.
    pub outwardness: i64,
    /// Whether it would sooner stand behind the ends of the line than behind its middle.
    pub is_wing: bool,
    pub onset: Onset,
}

#[derive(Debug)]
pub(crate) struct BattlePlan {
    /// For each of the side's commands.
    pub parts: Vec<Part>,
    /// Twice the x of the middle of the line.
    pub doubled_centre: i32,
    /// The columns that the army stands in, unless it would then be too deep.
    pub columns: RangeInclusive<i32>,
    /// The wing on which all the riders stand: 1 for the east and -1 for the west. With `None`, half are on each.
    pub riders_wing: Option<i32>,
    /// Whether a unit that cannot be paired with another stands east of the centre, or west.
    pub leans_east: bool,
    pub timing: Timing,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timing {
    /// The share of its first two moves that the army loses.
    pub delay: Chance,
    /// The share of its worth, the slowest, that the army does not wait for.
    pub stragglers: Chance,
    /// The same, once it is about to come within `enemy_range`.
    pub stragglers_under_fire: Chance,
    pub enemy_range: i32,
    /// Cells by which fast troops set off sooner than would bring them in with the line.
    pub lead: i32,
    /// How many times the enemy's harm its shots must do for it to stand, in hundredths of `outshooting_factor`.
    pub caution: u64,
    /// Whether it lets the enemy come a cell nearer when it stands. Otherwise he would always have the first blow.
    pub holds_longer: bool,
}

impl BattlePlan {
    pub fn draw(options: &Options, lots: &mut Lots<'_>) -> Self {
        let known = options.aptitudes.iter().filter(|aptitude| aptitude.is_known);
        let best = known.map(|aptitude| aptitude.melee_worth).max().unwrap_or(0);
        let part = |aptitude: &Aptitude| match aptitude.is_known {
            true => draw_part(aptitude, options, best, lots),
            false => draw_part(aptitude, options, best, &mut Lots::Typical),
        };
        let seen = &options.sighting;
        Self {
            parts: options.aptitudes.iter().map(part).collect(),
            doubled_centre: seen.doubled_centre,
            columns: seen.columns.start() - OVERLAP..=seen.columns.end() + OVERLAP,
            riders_wing: lots.happens(MASSED_RIDERS).then(|| if lots.is_heads() { 1 } else { -1 }),
            leans_east: lots.is_heads(),
            timing: Timing::draw(options, lots),
        }
    }
}

impl Timing {
    fn draw(options: &Options, lots: &mut Lots<'_>) -> Self {
        let stragglers = lots.blur(STRAGGLERS, STRAGGLERS_BLUR);
        let haste = lots.blur(options.exposure, HASTE_BLUR);
        Self {
            delay: match lots {
                Lots::Drawn(_) => Chance::from_millionths(lots.between(0..=Chance::WHOLE - 1)),
                Lots::Typical => Chance::NEVER,
            },
            stragglers: Chance::from_millionths(stragglers as i64),
            stragglers_under_fire: Chance::from_millionths((stragglers + haste) as i64),
            enemy_range: options.enemy_range as i32,
            lead: lots.between(-1..=1),
            caution: lots.blur(options.close_odds.clamp(CAUTION[0], CAUTION[1]), ODDS_BLUR),
            holds_longer: lots.is_heads(),
        }
    }
}

/// `best` is the greatest melee worth in the army.
fn draw_part(aptitude: &Aptitude, options: &Options, best: u64, lots: &mut Lots<'_>) -> Part {
    let onset = if options.is_concerted { draw_onset(aptitude, options, lots) } else { Onset::Never };
    let role = match aptitude.algorithm {
        Algorithm::SiegeTower => Role::Tower,
        _ if options.is_concerted => draw_role(aptitude, onset, lots),
        _ if aptitude.range > 0 => Role::Shooter,
        _ => Role::Line,
    };
    let poorness = OUTWARD * best as i64 / aptitude.melee_worth.max(1) as i64;
    let swiftness = OUTWARD * (i64::from(aptitude.speed) + 2 * i64::from(aptitude.is_rider));
    let (precedence, outwardness) = match role {
        Role::Shooter => {
            let fitness_for_front = 100 * aptitude.melee_worth / u64::from(aptitude.range);
            (lots.blur(fitness_for_front, RANKING_BLUR), aptitude.range.into())
        }
        Role::Skirmisher => (0, i64::MAX),
        _ => {
            let lot = lots.between(-3 * OUTWARD / 2..=3 * OUTWARD / 2);
            (lots.blur(aptitude.melee_worth, RANKING_BLUR), poorness + swiftness + lot)
        }
    };
    Part { role, precedence, outwardness, is_wing: aptitude.is_rider || role == Role::Skirmisher, onset }
}

fn draw_role(aptitude: &Aptitude, onset: Onset, lots: &mut Lots<'_>) -> Role {
    let safety = (0..SAFETY_POWER).fold(Chance::WHOLE, |chance, _| aptitude.is_safe_from.of(chance));
    if lots.happens(aptitude.leads) {
        Role::Leader
    } else if !aptitude.is_fighter || (aptitude.range == 0 && !aptitude.is_rider && is_poor(aptitude, lots)) {
        Role::Follower
    } else if aptitude.range == 0 || onset == Onset::AtOnce {
        Role::Line
    } else if aptitude.algorithm == Algorithm::Skirmish && lots.happens(Chance::from_millionths(safety)) {
        Role::Skirmisher
    } else {
        Role::Shooter
    }
}

/// Foot who are worth far less than the rest would only be in the way, unless they are much of the army.
fn is_poor(aptitude: &Aptitude, lots: &mut Lots<'_>) -> bool {
    let mut is_below = |share: Chance, limit: u64| lots.blur(share.millionths() as u64, POORNESS_BLUR) < limit;
    is_below(aptitude.quality, POOR_QUALITY) && is_below(aptitude.share, POOR_SHARE)
}

/// A shooter goes in at once if close quarters favour it more than they do the enemy. Otherwise it joins a melee that
/// has begun, if its blows do much more harm than its shots.
fn draw_onset(aptitude: &Aptitude, options: &Options, lots: &mut Lots<'_>) -> Onset {
    let is_free = matches!(aptitude.algorithm, Algorithm::Advance | Algorithm::Flank | Algorithm::Hunt);
    if aptitude.range == 0 || !is_free {
        return Onset::Never;
    }
    let (own, enemy) = (aptitude.harm, options.enemy_harm);
    let blows = 100 * lots.blur(own.blows, ODDS_BLUR);
    let product = |one: u64, other: u64| u128::from(one) * u128::from(other);
    if product(blows, enemy.shots) > CLOSING_ODDS * product(own.shots, enemy.blows.max(enemy.shots)) {
        Onset::AtOnce
    } else if blows > JOINING_ODDS * own.shots {
        Onset::OnceEngaged
    } else {
        Onset::Never
    }
}

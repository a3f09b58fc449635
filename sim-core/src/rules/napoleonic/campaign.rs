//! What carries over between battles. Rulebook: a unit's status follows its success and failure, or else its morale
//! does.

use super::arm::Arm;
use super::battle::{self, Forces, Survivor};
use super::setup::stats::{Stats, TroopStatus};
use super::setup::strength::raise;
use super::{Napoleonic, WHOLE};
use crate::document::kinds::Choice;
use crate::document::reader::Table;
use crate::engine::campaign::{CampaignRules, Measure};
use crate::engine::dice::Dice;
use crate::engine::event::Observer;
use crate::engine::outcome::Outcome;

/// Rulebook: D is for troops that have been in one battle.
const ONCE_UNDER_FIRE: TroopStatus = TroopStatus(3);
const UNTRAINED: TroopStatus = TroopStatus(5);

/// Which of a unit's qualities follows its success and failure.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Follows {
    Status,
    Morale,
}

/// One side after a battle of a campaign.
#[derive(Default)]
struct SideResult<'a> {
    /// The units left in each group.
    groups: &'a [Vec<Stats>],
    /// The figures that joined the side for this battle.
    joined: u64,
    /// The figures that were sent home after this battle.
    disbanded: u64,
    units_raised: u64,
    units_lowered: u64,
}

/// A column's name, what its value is divided by, and how that value is got.
type ColumnEntry = (&'static str, u64, fn(&SideResult<'_>) -> u64);

const COLUMNS: &[ColumnEntry] = &[
    ("joined", 1, |side| side.joined),
    ("strength", 1, |side| figures_in(side.groups)),
    ("disbanded", 1, |side| side.disbanded),
    ("units_raised", 1, |side| side.units_raised),
    ("units_lowered", 1, |side| side.units_lowered),
    ("mean_morale", WHOLE as u64, |side| mean_morale(side.groups)),
];

fn figures_in(groups: &[Vec<Stats>]) -> u64 {
    groups.iter().flatten().map(|stats| stats.figures as u64).sum()
}

/// The mean morale of all units but generals, in thousandths; 0 if there are none.
fn mean_morale(groups: &[Vec<Stats>]) -> u64 {
    let troops = || groups.iter().flatten().filter(|stats| stats.arm != Arm::General);
    let total: u64 = troops().map(|stats| (stats.morale() * WHOLE) as u64).sum();
    total.checked_div(troops().count() as u64).unwrap_or(0)
}

impl CampaignRules for Napoleonic {
    type Terms = Follows;
    type Forces = Forces;

    const CARRIED_KEYS: &'static [&'static str] = &["figures", "status", "morale"];

    fn measures() -> Vec<Measure> {
        COLUMNS.iter().map(|&(name, denominator, _)| (name, denominator)).collect()
    }

    fn read_terms(_: &[Self], table: &mut Table<'_>, _: &mut [Table<'_>]) -> Follows {
        let choices = [("status", Follows::Status), ("morale", Follows::Morale)];
        table
            .key("follows", "Whether a unit's `status` or its `morale` follows its success")
            .read_or(Choice("thing that follows success", &choices), Follows::Status)
    }

    fn raise(_: &Follows) -> Forces {
        Forces::default()
    }

    fn fight(
        &self,
        _: usize,
        follows: &Follows,
        forces: &mut Forces,
        mut dice: Dice,
        observer: impl Observer,
    ) -> (Outcome, [Vec<u64>; 2]) {
        let joined = [0, 1].map(|side| {
            let groups = &self.sides[side].groups;
            let known = forces.0[side].len();
            forces.0[side].extend(groups[known..].iter().map(|group| raise(group, &mut dice).collect()));
            figures_in(&forces.0[side][known..])
        });
        let (outcome, survivors) = battle::play_with(self, dice, forces, observer);
        let values = [0, 1].map(|side| {
            let survivors = survivors.iter().filter(|survivor| survivor.side == side);
            let mut result = follows.regroup(survivors, outcome.winner == Some(side), &mut forces.0[side]);
            result.joined = joined[side];
            COLUMNS.iter().map(|(_, _, value)| value(&result)).collect()
        });
        (outcome, values)
    }
}

impl Follows {
    /// Refills a side's `groups` with its survivors, each at its new grade.
    fn regroup<'a>(
        self,
        survivors: impl Iterator<Item = &'a Survivor>,
        has_won: bool,
        groups: &mut [Vec<Stats>],
    ) -> SideResult<'_> {
        let grade = |stats: &Stats| stats.morale() - stats.status.0 as i32;
        let mut result = SideResult::default();
        for units in groups.iter_mut() {
            units.clear();
        }
        for survivor in survivors {
            // House: gunners who have lost their guns are sent home.
            if survivor.has_lost_guns {
                result.disbanded += survivor.stats.figures as u64;
                continue;
            }
            let stats = self.after(survivor, has_won);
            result.units_raised += u64::from(grade(&stats) > grade(&survivor.stats));
            result.units_lowered += u64::from(grade(&stats) < grade(&survivor.stats));
            groups[survivor.group].push(stats);
        }
        SideResult { groups, ..result }
    }

    /// House: a unit that routed falls a grade, and one that fought on the winning side and did not rises one.
    fn after(self, survivor: &Survivor, has_won: bool) -> Stats {
        let stats = survivor.stats;
        if stats.arm == Arm::General || !survivor.has_fought {
            return stats;
        }
        let change = if survivor.has_routed { -1 } else { i32::from(has_won) };
        match self {
            Self::Morale => Stats { own_morale: Some((stats.morale() + change).clamp(1, 6)), ..stats },
            Self::Status => {
                let worst = if survivor.has_routed { UNTRAINED } else { ONCE_UNDER_FIRE };
                Stats {
                    status: TroopStatus((stats.status.0 as i32 - change).clamp(0, worst.0 as i32) as usize),
                    ..stats
                }
            }
        }
    }
}

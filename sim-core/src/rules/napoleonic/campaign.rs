//! Rulebook: across a campaign a unit's status follows its success and failure; or else its morale does.

use super::battle::{self, Survivor};
use super::{Napoleonic, WHOLE};
use crate::document::reader::Table;
use crate::engine::campaign::{CampaignRules, Measure};
use crate::engine::dice::Dice;
use crate::engine::outcome::Outcome;
use crate::rules::napoleonic::setup::stats::{Arm, Stats, Status};

/// Rulebook: D is for troops that have been in one battle.
const ONCE_UNDER_FIRE: Status = Status(3);
const UNTRAINED: Status = Status(5);

/// What changes.
#[derive(Clone, Copy)]
pub(crate) enum Follows {
    Status,
    Morale,
}

/// For each side and each of its groups, the units that are left.
#[derive(Default)]
pub(crate) struct Forces(pub(super) [Vec<Vec<Stats>>; 2]);

impl CampaignRules for Napoleonic {
    const MEASURES: &[Measure] = &[
        ("joined", 1),
        ("strength", 1),
        ("disbanded", 1),
        ("units_raised", 1),
        ("units_lowered", 1),
        ("mean_morale", WHOLE as u64),
    ];
    type Terms = Follows;
    type Forces = Forces;

    fn read_terms(_: &[Self], table: &mut Table<'_>, _: &mut [Table<'_>]) -> Follows {
        let choices = [("status", Follows::Status), ("morale", Follows::Morale)];
        table
            .get("follows")
            .and_then(|item| item.choice("thing that follows success", &choices))
            .unwrap_or(Follows::Status)
    }

    fn raise(_: &Follows) -> Forces {
        Forces::default()
    }

    fn fight(&self, _: usize, follows: &Follows, forces: &mut Forces, mut dice: Dice) -> (Outcome, [Vec<u64>; 2]) {
        let figures = |groups: &[Vec<Stats>]| groups.iter().flatten().map(|stats| stats.figures as u64).sum::<u64>();
        let joined = [0, 1].map(|side| {
            let (groups, known) = (&self.sides[side].groups, forces.0[side].len());
            forces.0[side].extend(
                groups[known..].iter().map(|group| vec![group.keys.stats; group.size.roll(&mut dice) as usize]),
            );
            figures(&forces.0[side][known..])
        });
        let (outcome, survivors) = battle::play_with(self, dice, forces);
        let measures = [0, 1].map(|side| {
            let (groups, mut disbanded, mut moved) = (&mut forces.0[side], 0, [0; 2]);
            groups.iter_mut().for_each(Vec::clear);
            for survivor in survivors.iter().filter(|survivor| survivor.side == side) {
                // House: gunners who have lost their guns are sent home.
                if survivor.has_lost_guns {
                    disbanded += survivor.stats.figures as u64;
                    continue;
                }
                let stats = follows.after(survivor, outcome.winner == Some(side));
                let grade = |stats: &Stats| stats.morale() - stats.status.0 as i32;
                moved[0] += u64::from(grade(&stats) > grade(&survivor.stats));
                moved[1] += u64::from(grade(&stats) < grade(&survivor.stats));
                groups[survivor.group].push(stats);
            }
            let troops = || groups.iter().flatten().filter(|stats| stats.arm != Arm::General);
            let morale =
                troops().map(|stats| (stats.morale() * WHOLE) as u64).sum::<u64>().checked_div(troops().count() as u64);
            vec![joined[side], figures(groups), disbanded, moved[0], moved[1], morale.unwrap_or(0)]
        });
        (outcome, measures)
    }
}

impl Follows {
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
                Stats { status: Status((stats.status.0 as i32 - change).clamp(0, worst.0 as i32) as usize), ..stats }
            }
        }
    }
}

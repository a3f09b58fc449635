//! How a concerted army advances in line, waits for its guns and goes in together, and when any army commits its
//! reserve.

use super::{Battle, SETTLING_TURNS, Sighting};
use crate::engine::drill::Formation;
use crate::engine::event::{Observer, SideIndex};
use crate::rules::napoleonic::arm::Arm;
use crate::rules::napoleonic::battle::unit::{Mission, Unit};
use crate::rules::napoleonic::command::Conduct;
use crate::rules::napoleonic::{CM, WHOLE, part};

/// Nobody waits for a battalion that is this far behind the foremost.
const STRAGGLER_MM: i32 = 40 * CM;
/// A battalion that is this near to its place in the line counts as in line.
const IN_LINE_MM: i32 = 4 * CM;
/// How far the line keeps behind its guns when the enemy is coming for them.
const COVERING_MM: i32 = 10 * CM;
/// How far the reserve keeps behind the line.
const RESERVE_BEHIND_MM: i32 = 12 * CM;
/// Once fighting has begun, a unit this near to the enemy joins in. Against an enemy with no guns, the line waits just
/// farther off.
const CLOSE_MM: i32 = 45 * CM;
/// The whole army goes in once one in so many of its battalions is within musket range.
const ENGAGED_PARTS: usize = 2;
/// Nobody waits for guns that are outmatched by so many times. At half of those odds they have all their time.
const HOPELESS_ODDS: i64 = 4;
/// A unit relieves one whose morale is this much lower.
const FRESHER_BY: i32 = 2;

/// The stages of a concerted attack, in order.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    /// The line marches up to where it is to wait.
    #[default]
    Approach,
    /// The line has halted, and has waited for its guns since turn `since`.
    Bombardment {
        since: u32,
    },
    Assault,
}

/// Where a side's advancing troops stand as a turn begins. Distances are to the enemy.
#[derive(Clone, Copy, Default)]
struct Overview {
    /// The distance of the foremost battalion; `None` if no battalion is advancing.
    foremost_mm: Option<i32>,
    /// The distance of the last battalion that the others should wait for.
    hindmost_mm: i32,
    /// The distance of the foremost battery; `None` if no battery is advancing.
    guns_mm: Option<i32>,
    /// Whether enough of the battalions are within musket range to draw in the rest.
    is_engaged: bool,
}

/// What anybody can see of a side as a turn begins.
#[derive(Clone, Copy, Default)]
pub(super) struct Appearance {
    /// At least half of the side's battalions went forward in the last turn.
    pub is_coming: bool,
    /// The firepower of the side's batteries, limbered or not.
    pub gunfire: i32,
    /// Where the third zone of shot ends, for the side's longest guns.
    gun_range_mm: i32,
}

/// What a side's commander keeps in mind from turn to turn.
pub(crate) struct Posture {
    pub(super) conduct: Conduct,
    pub(super) is_concerted: bool,
    pub(super) appearance: Appearance,
    has_committed_reserve: bool,
    phase: Phase,
    overview: Overview,
}

impl Posture {
    pub(in crate::rules::napoleonic) fn new(is_concerted: bool, conduct: Conduct) -> Self {
        let (appearance, phase, overview) = Default::default();
        Self { conduct, is_concerted, appearance, has_committed_reserve: false, phase, overview }
    }
}

impl<O: Observer> Battle<'_, O> {
    /// Makes both commanders' decisions, before any card is laid.
    pub(crate) fn take_stock(&mut self, present: &[usize]) {
        self.consider_reserves();
        self.close_gaps();
        self.sightings.clear();
        self.sightings.resize(self.units.len(), None);
        for &id in present {
            let unit = &self.units[id];
            if self.is_concerted(id) && !unit.is_general() && !unit.is_broken() {
                self.sightings[id] = self.sight(id);
            }
        }
        self.note_appearances();
        for side in 0..2 {
            if self.postures[side].is_concerted {
                self.postures[side].overview = self.overview(side);
                self.time_the_attack(side);
            }
        }
    }

    /// A reserve goes in when either army is hard pressed, or when nothing else is happening.
    fn consider_reserves(&mut self) {
        let is_pressed = |side| self.nearness_to_breaking(side) >= self.constants.doctrine.reserve_commits_at.into();
        let is_time =
            is_pressed(0) || is_pressed(1) || self.turn - self.last_progress > self.constants.stalemate_turns / 3;
        for posture in &mut self.postures {
            posture.has_committed_reserve |= is_time;
        }
    }

    pub(super) fn is_in_reserve(&self, unit: &Unit<'_>) -> bool {
        unit.keys.is_reserve && !unit.is_instructed && !self.postures[unit.side].has_committed_reserve
    }

    fn note_appearances(&mut self) {
        let fire = &self.constants.fire;
        let mut battalions = [0; 2];
        let mut coming = [0; 2];
        let mut appearances = [Appearance::default(); 2];
        for unit in self.units.iter().filter(|unit| unit.is_fighting()) {
            battalions[unit.side] += i32::from(unit.is_battalion());
            coming[unit.side] += i32::from(unit.is_battalion() && unit.has_advanced);
            if unit.has_guns {
                let Appearance { gunfire, gun_range_mm, .. } = &mut appearances[unit.side];
                *gunfire += unit.figures * fire.by_status[unit.stats.status.0];
                *gun_range_mm = fire.weapons_of(unit.arm)[0].zones_mm[2].max(*gun_range_mm);
            }
        }
        for (side, posture) in self.postures.iter_mut().enumerate() {
            posture.appearance =
                Appearance { is_coming: 2 * coming[side] >= battalions[side].max(1), ..appearances[side] };
        }
    }

    /// The units of a side that are advancing, with what they see. One that water keeps from the enemy counts only if
    /// it has guns.
    fn advancing(&self, side: SideIndex) -> impl Iterator<Item = (&Unit<'_>, &Sighting)> {
        let seen = self.units.iter().zip(&self.sightings).filter(move |(unit, _)| unit.side == side);
        seen.filter_map(|(unit, sighting)| Some((unit, sighting.as_ref()?))).filter(|(unit, sighting)| {
            let has_way = || self.game.field.joins(unit.base.centre, self.units[sighting.enemy].base.centre);
            unit.mission == Mission::Advance
                && !unit.is_waiting(self.turn)
                && !self.is_in_reserve(unit)
                && (unit.has_guns || has_way())
        })
    }

    fn overview(&self, side: SideIndex) -> Overview {
        let nearer = |least: Option<i32>, gap_mm: i32| Some(least.map_or(gap_mm, |least| least.min(gap_mm)));
        let (mut guns_mm, mut foremost_mm, mut battalions, mut in_range) = (None, None, 0, 0);
        for (unit, &Sighting { gap_mm, .. }) in self.advancing(side) {
            if unit.has_guns {
                guns_mm = nearer(guns_mm, gap_mm);
            } else if unit.is_battalion() {
                foremost_mm = nearer(foremost_mm, gap_mm);
                battalions += 1;
                in_range += usize::from(gap_mm <= self.musket_range_mm());
            }
        }
        let Some(foremost_mm) = foremost_mm else { return Overview { guns_mm, ..Overview::default() } };
        // Nobody waits for a straggler, or for one who cannot come on.
        let awaited = self.advancing(side).filter(|(unit, sighting)| {
            unit.is_battalion()
                && unit.is_steady()
                && unit.delayed_in != Some(self.turn - 1)
                && !unit.keys.is_reserve
                && unit.formation != Formation::Square
                && sighting.gap_mm < foremost_mm + STRAGGLER_MM
        });
        let hindmost_mm = awaited.map(|(_, sighting)| sighting.gap_mm).max().unwrap_or(foremost_mm);
        let is_engaged = ENGAGED_PARTS * in_range >= battalions;
        Overview { foremost_mm: Some(foremost_mm), hindmost_mm, guns_mm, is_engaged }
    }

    /// How far from the enemy a side's line is out of the worst of his fire.
    fn safe_mm(&self, side: SideIndex) -> i32 {
        self.postures[1 - side].appearance.gun_range_mm.max(CLOSE_MM) + IN_LINE_MM / 2
    }

    /// How far from the enemy a side's line waits for its guns. If he comes for them, it stands close behind them.
    fn waiting_mm(&self, side: SideIndex) -> i32 {
        let guns_mm = self.postures[side].overview.guns_mm.filter(|_| self.postures[1 - side].appearance.is_coming);
        guns_mm.map_or(self.safe_mm(side), |guns_mm| guns_mm + COVERING_MM)
    }

    /// Moves the attack on to its next phase: the line halts out of range, waits for its guns, and goes in.
    fn time_the_attack(&mut self, side: SideIndex) {
        let Posture { overview, phase, .. } = self.postures[side];
        let Some(foremost_mm) = overview.foremost_mm else { return };
        let is_up = foremost_mm <= self.safe_mm(side) + self.stride_mm();
        let phase = if phase == Phase::Approach && is_up { Phase::Bombardment { since: self.turn } } else { phase };
        self.postures[side].phase = match phase {
            _ if overview.is_engaged => Phase::Assault,
            Phase::Bombardment { since } if !self.should_bombard(side, self.turn - since) => Phase::Assault,
            Phase::Bombardment { .. } => {
                self.last_progress = self.turn;
                phase
            }
            _ => phase,
        };
        self.postures[side].has_committed_reserve |= foremost_mm <= self.musket_range_mm();
    }

    /// Whether a side's guns are still worth waiting for: they are at work, they have time left, and the enemy is not
    /// yet shaken enough.
    fn should_bombard(&self, side: SideIndex, waited: u32) -> bool {
        let Posture { conduct, overview, .. } = &self.postures[side];
        let [own, theirs] = [side, 1 - side].map(|side| i64::from(self.postures[side].appearance.gunfire));
        let turns = i64::from(conduct.bombardment_turns);
        let lead = self.nearness_to_breaking(1 - side) - self.nearness_to_breaking(side);
        overview.guns_mm.is_some()
            && i64::from(waited) < turns.min(turns * (HOPELESS_ODDS * own - theirs) / theirs.max(1))
            && lead < conduct.shaken_enough.into()
            && (waited < SETTLING_TURNS || self.has_guns_at_work(side))
    }

    /// Whether any of a side's batteries is driving up, or has something to fire at.
    fn has_guns_at_work(&self, side: SideIndex) -> bool {
        let mut batteries = self.units.iter().enumerate().filter(|(_, unit)| unit.side == side && unit.has_guns);
        batteries.any(|(id, unit)| {
            unit.is_fighting() && (unit.has_advanced || self.turn <= unit.settled_until || self.has_target(id))
        })
    }

    pub(super) fn stride_mm(&self) -> i32 {
        self.constants.paces.of(Arm::Infantry, Formation::Line, true)
    }

    /// What a unit saw, with how near it may go if it is to keep its place in the army.
    pub(super) fn sighting_in_concert(&self, id: usize) -> Option<Sighting> {
        let sighting = self.sightings[id]?;
        let unit = &self.units[id];
        let Posture { overview, phase, conduct, .. } = &self.postures[unit.side];
        let Some(foremost_mm) = overview.foremost_mm.filter(|_| unit.is_going_on(self.turn)) else {
            return Some(sighting);
        };
        let is_fighting = foremost_mm <= self.musket_range_mm();
        let abreast_mm = overview.hindmost_mm - self.stride_mm() - IN_LINE_MM / 2;
        let line_mm = match phase {
            _ if is_fighting && (*phase == Phase::Assault || sighting.gap_mm <= CLOSE_MM) => 0,
            Phase::Assault => abreast_mm,
            _ => abreast_mm.max(self.waiting_mm(unit.side)),
        };
        let mut least_gap_mm = if self.is_in_reserve(unit) {
            line_mm.max(foremost_mm - self.stride_mm()) + RESERVE_BEHIND_MM
        } else if unit.has_guns {
            // The guns may go far enough ahead to come into action, but not to close quarters before the line.
            let range_mm = self.postures.iter().map(|posture| posture.appearance.gun_range_mm).max().unwrap_or(0);
            (foremost_mm - range_mm + CLOSE_MM).max(foremost_mm.min(CLOSE_MM)) - IN_LINE_MM
        } else {
            line_mm
        };
        let under_way = (self.turn as i32 * WHOLE - conduct.sets_off_at).max(0);
        if under_way < WHOLE && !is_fighting && !unit.has_guns {
            least_gap_mm = least_gap_mm.max(sighting.gap_mm - part(unit.pace_mm(false, self.constants), under_way));
        }
        Some(Sighting { may_advance: true, least_gap_mm, ..sighting })
    }

    /// Whether a unit belongs to a concerted army whose infantry is advancing.
    pub(super) fn is_with_infantry(&self, id: usize) -> bool {
        self.postures[self.units[id].side].overview.foremost_mm.is_some()
    }

    /// How far from the enemy a unit is behind its army's guns, if there is no infantry to keep its place by.
    pub(super) fn behind_guns_mm(&self, id: usize) -> i32 {
        let guns_mm = self.postures[self.units[id].side].overview.guns_mm.filter(|_| !self.is_with_infantry(id));
        guns_mm.map_or(0, |guns_mm| guns_mm + IN_LINE_MM)
    }

    /// Whether a unit's army has yet to come up to where it makes ready. One that is not concerted never does.
    pub(super) fn is_on_the_approach(&self, id: usize) -> bool {
        self.postures[self.units[id].side].phase == Phase::Approach
    }

    /// Whether the infantry of a unit's army has gone in.
    pub(super) fn is_assault_on(&self, id: usize) -> bool {
        self.postures[self.units[id].side].phase == Phase::Assault
    }

    /// In the assault, a column goes through a line, and fresh troops relieve those who are worn and have halted.
    pub(super) fn should_pass(&self, unit: &Unit<'_>, friend: &Unit<'_>) -> bool {
        let is_fresher = || unit.current_morale(self.constants) >= friend.current_morale(self.constants) + FRESHER_BY;
        let would_charge = unit.formation == Formation::Column && friend.formation == Formation::Line;
        self.postures[unit.side].phase == Phase::Assault && (would_charge || (!friend.has_advanced && is_fresher()))
    }
}

//! How a concerted army advances in line, waits for its guns and goes in together, and when any army commits its
//! reserve.

use super::{Battle, Sighting};
use crate::engine::drill::Formation;
use crate::engine::event::{Observer, SideIndex};
use crate::rules::napoleonic::CM;
use crate::rules::napoleonic::arm::Arm;
use crate::rules::napoleonic::battle::unit::{Mission, Unit};

/// Nobody waits for a battalion that is this far behind the foremost.
const STRAGGLER_MM: i32 = 40 * CM;
/// A battalion that is this near to its place in the line counts as in line.
const IN_LINE_MM: i32 = 4 * CM;
/// How far ahead of the line the guns may go. Against an enemy with no guns, the line waits this much nearer.
const GUNS_AHEAD_MM: i32 = 30 * CM;
/// How far the reserve keeps behind the line.
const RESERVE_BEHIND_MM: i32 = 12 * CM;
/// The most turns that the line waits for units that are still coming up.
const GATHERING_TURNS: u32 = 3;
/// The most turns that the line waits for its move across to a wing.
const CROSSING_TURNS: u32 = 8;
/// A bombardment lasts no longer than `max_steps` divided by this.
const BOMBARDMENT_PARTS: u32 = 4;
/// A unit relieves one whose morale is this much lower.
const FRESHER_BY: i32 = 2;

/// The stages of a concerted attack, in order.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    /// The line marches up to where it is to wait.
    #[default]
    Approach,
    /// The line has halted, and has waited since turn `since`.
    Preparation {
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
    /// How far from the enemy the line waits.
    waiting_mm: i32,
    has_guns: bool,
    has_guns_on_the_move: bool,
}

impl Overview {
    fn is_up(&self, gap_mm: i32) -> bool {
        gap_mm <= self.waiting_mm + IN_LINE_MM
    }
}

/// What anybody can see of a side as a turn begins.
#[derive(Clone, Copy, Default)]
pub(super) struct Appearance {
    /// At least half of the side's battalions went forward in the last turn.
    pub is_coming: bool,
    pub has_guns: bool,
}

/// What a side's commander keeps in mind from turn to turn.
#[derive(Default)]
pub(crate) struct Posture {
    pub(super) is_concerted: bool,
    pub(super) appearance: Appearance,
    has_committed_reserve: bool,
    phase: Phase,
    overview: Overview,
}

impl Posture {
    pub fn new(is_concerted: bool) -> Self {
        Self { is_concerted, ..Self::default() }
    }
}

impl<O: Observer> Battle<'_, O> {
    /// Makes both commanders' decisions, before any card is laid.
    pub(crate) fn take_stock(&mut self, present: &[usize]) {
        self.consider_reserves();
        self.close_gaps();
        if !self.postures.iter().any(|posture| posture.is_concerted) {
            return;
        }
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
        let mut battalions = [0; 2];
        let mut coming = [0; 2];
        let mut has_guns = [false; 2];
        for unit in self.units.iter().filter(|unit| unit.is_fighting()) {
            battalions[unit.side] += i32::from(unit.is_battalion());
            coming[unit.side] += i32::from(unit.is_battalion() && unit.has_advanced);
            has_guns[unit.side] |= unit.has_guns;
        }
        for (side, posture) in self.postures.iter_mut().enumerate() {
            posture.appearance =
                Appearance { is_coming: 2 * coming[side] >= battalions[side].max(1), has_guns: has_guns[side] };
        }
    }

    /// The units of a side that are advancing, with what they see.
    fn advancing(&self, side: SideIndex) -> impl Iterator<Item = (&Unit<'_>, &Sighting)> {
        let seen = self.units.iter().zip(&self.sightings).filter(move |(unit, _)| unit.side == side);
        seen.filter_map(|(unit, sighting)| Some((unit, sighting.as_ref()?))).filter(|(unit, _)| {
            unit.mission == Mission::Advance && !unit.is_waiting(self.turn) && !self.is_in_reserve(unit)
        })
    }

    fn overview(&self, side: SideIndex) -> Overview {
        let battalions = self.advancing(side).filter(|(unit, _)| unit.is_battalion());
        let Some(foremost_mm) = battalions.map(|(_, sighting)| sighting.gap_mm).min() else {
            return Overview::default();
        };
        let waiting_mm = self.musket_range_mm() + CM;
        let mut overview =
            Overview { foremost_mm: Some(foremost_mm), hindmost_mm: foremost_mm, waiting_mm, ..Overview::default() };
        let nearer_mm = if self.postures[1 - side].appearance.has_guns { 0 } else { GUNS_AHEAD_MM };
        let waiting_for_guns_mm = waiting_mm.max(self.constants.doctrine.waiting_mm - nearer_mm);
        // Nobody waits for a straggler, or for one who cannot come on.
        for (unit, sighting) in self.advancing(side) {
            let is_coming = unit.is_steady() && unit.delayed_in != Some(self.turn - 1);
            if unit.has_guns {
                overview.waiting_mm = waiting_for_guns_mm;
                overview.has_guns = true;
                overview.has_guns_on_the_move |= is_coming && unit.formation == Formation::March;
            } else if is_coming
                && unit.is_battalion()
                && !unit.keys.is_reserve
                && unit.formation != Formation::Square
                && sighting.gap_mm < foremost_mm + STRAGGLER_MM
            {
                overview.hindmost_mm = overview.hindmost_mm.max(sighting.gap_mm);
            }
        }
        overview
    }

    /// Moves the attack on to its next phase: the line halts out of range, makes ready, and goes in. It goes in at once
    /// if it comes within musket range.
    fn time_the_attack(&mut self, side: SideIndex) {
        let Posture { overview, phase, .. } = self.postures[side];
        let Some(foremost_mm) = overview.foremost_mm else { return };
        let is_engaged = foremost_mm <= self.musket_range_mm();
        self.postures[side].phase = match phase {
            _ if is_engaged => Phase::Assault,
            Phase::Approach if overview.is_up(foremost_mm) => {
                if self.should_bombard(side, 0) {
                    self.choose_wing(side);
                }
                Phase::Preparation { since: self.turn }
            }
            Phase::Preparation { since } if self.is_ready(side, self.turn - since) => Phase::Assault,
            Phase::Preparation { .. } => {
                self.last_progress = self.turn;
                phase
            }
            _ => phase,
        };
        self.postures[side].has_committed_reserve |= is_engaged;
    }

    /// Whether the line may go in: its battalions and guns are up, and the guns have done their work.
    fn is_ready(&self, side: SideIndex, waited: u32) -> bool {
        let overview = &self.postures[side].overview;
        let is_gathering = !overview.is_up(overview.hindmost_mm) || overview.has_guns_on_the_move;
        let waits = (is_gathering && waited < GATHERING_TURNS)
            || self.should_bombard(side, waited)
            || (waited < CROSSING_TURNS && self.is_moving_across(side));
        !waits
    }

    /// Whether a side should go on bombarding: it has guns and time, is not being outshot, and the enemy does not win
    /// by holding out.
    fn should_bombard(&self, side: SideIndex, waited: u32) -> bool {
        let doctrine = &self.constants.doctrine;
        self.postures[side].overview.has_guns
            && waited < doctrine.bombardment_turns.min(self.game.max_steps / BOMBARDMENT_PARTS)
            && self.armies[side].lost_to_guns <= self.armies[1 - side].lost_to_guns + doctrine.outshot_by
            && self.game.sides[1 - side].keys.holds_until.is_none()
    }

    /// What a unit saw, with how near it may go if it is to keep its place in the army.
    pub(super) fn sighting_in_concert(&self, id: usize) -> Option<Sighting> {
        let sighting = self.sightings[id]?;
        let unit = &self.units[id];
        let Posture { overview, phase, .. } = &self.postures[unit.side];
        let Some(foremost_mm) = overview.foremost_mm.filter(|_| unit.is_going_on(self.turn)) else {
            return Some(sighting);
        };
        let stride_mm = self.constants.paces.of(Arm::Infantry, Formation::Line, true);
        let abreast_mm = overview.hindmost_mm - stride_mm - IN_LINE_MM / 2;
        let line_mm = match phase {
            Phase::Assault if foremost_mm <= self.musket_range_mm() => 0,
            Phase::Assault => abreast_mm,
            _ => abreast_mm.max(overview.waiting_mm),
        };
        let least_gap_mm = if self.is_in_reserve(unit) {
            line_mm.max(foremost_mm - stride_mm) + RESERVE_BEHIND_MM
        } else if unit.has_guns {
            line_mm.min(foremost_mm) - GUNS_AHEAD_MM
        } else {
            line_mm
        };
        Some(Sighting { may_advance: true, least_gap_mm, ..sighting })
    }

    /// Whether a unit belongs to a concerted army whose infantry is advancing.
    pub(super) fn is_with_infantry(&self, id: usize) -> bool {
        self.postures[self.units[id].side].overview.foremost_mm.is_some()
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

//! The figures take the field: as the scenario gives them or as a campaign brings them, at the start or late.

use super::active::ActiveFigures;
use super::casualties::Army;
use super::orders::GroupState;
use super::{Battle, Figure};
use crate::engine::dice::Dice;
use crate::engine::event::{Condition, Event, Fate, Observer, SideIndex, UnitId};
use crate::engine::outcome::Outcome;
use crate::engine::point::Point;
use crate::rules::miniature::body::Body;
use crate::rules::skirmish::Skirmish;
use crate::rules::skirmish::setup::deployment;
use crate::rules::skirmish::setup::deployment::Recruit;
use crate::rules::skirmish::setup::stats::Stats;
use crate::scenario::plan::PlanProgress;

/// How a figure comes out of the battle.
#[derive(Clone, Copy)]
pub(crate) struct FigureResult {
    pub fate: Option<Fate>,
    pub is_captured: bool,
    pub has_earned_stripe: bool,
    pub has_earned_sniper: bool,
}

/// Plays a campaign's battle with `recruits`, which are in the order of their groups. A recruit for whom the field has
/// no room has no result.
pub(crate) fn play_with(
    game: &Skirmish,
    dice: Dice,
    recruits: &[Vec<Recruit>; 2],
    observer: impl Observer,
) -> (Outcome, [Vec<Option<FigureResult>>; 2]) {
    let mut battle = Battle::new(game, dice, observer);
    let places = deployment::place_recruits(game, recruits);
    let ids = [0, 1].map(|side| {
        let placed = recruits[side].iter().zip(&places[side]);
        placed.map(|(recruit, at)| Some(battle.enrol(side, recruit.group, &recruit.stats, (*at)?))).collect::<Vec<_>>()
    });
    let outcome = battle.play_to_end();
    let result = |id: UnitId| {
        let figure = battle.figure(id);
        FigureResult {
            fate: figure.fate,
            is_captured: outcome.winner.is_some() && battle.lying.contains(&id),
            has_earned_stripe: figure.has_earned_stripe(),
            has_earned_sniper: figure.has_earned_sniper(&game.constants),
        }
    };
    let results = ids.map(|ids| ids.into_iter().map(|id| id.map(result)).collect());
    (outcome, results)
}

impl<'a, O: Observer> Battle<'a, O> {
    fn new(game: &'a Skirmish, dice: Dice, observer: O) -> Self {
        Self {
            game,
            field: game.field.clone(),
            dice,
            observer,
            figures: Vec::with_capacity(game.sides.iter().map(|side| side.most_units() as usize).sum()),
            active: [(); 2].map(|()| ActiveFigures::new(game.field.size)),
            expected: Default::default(),
            lying: Vec::new(),
            armies: game.sides.each_ref().map(|side| Army::new(&side.ledger)),
            groups: game.sides.each_ref().map(|side| side.groups.iter().map(GroupState::new).collect()),
            progress: PlanProgress::new(&game.plans),
            postures: Default::default(),
            targets: Vec::new(),
            routes: Vec::new(),
            flows: [None, None],
            damaged_tiles: Vec::new(),
            turn: 0,
            last_action_turn: 0,
            last_progress_turn: 0,
            unit_steps: 0,
            conclusion: None,
        }
    }

    pub(super) fn muster(game: &'a Skirmish, dice: Dice, observer: O) -> Self {
        let mut battle = Self::new(game, dice, observer);
        for side in 0..2 {
            for (index, group) in game.sides[side].groups.iter().enumerate() {
                for at in deployment::places(game, side, index, group.size.roll(&mut battle.dice)) {
                    battle.enrol(side, index, &game.unit_types[group.unit_type].stats, at);
                }
            }
            battle.active[side].shuffle(&mut battle.dice);
        }
        battle
    }

    fn enrol(&mut self, side: SideIndex, group_index: usize, stats: &'a Stats, at: Point) -> UnitId {
        let group = &self.game.sides[side].groups[group_index];
        let unit = UnitId(self.figures.len() as u32);
        let edge = self.game.sides[side].edge;
        self.figures.push(Figure {
            at,
            facing: group
                .keys
                .arrival
                .map_or(Point { x: 0, y: edge.forward() }, |arrival| arrival.border(edge).inward()),
            body: Body::fresh(&stats.kit, stats.crew),
            side,
            stats,
            arm: stats.arm(),
            group,
            group_index,
            post: at,
            station_mm: 0,
            keeps_the_line: !group.keys.is_ambush
                && group.keys.arrival.is_none_or(|arrival| arrival.border(edge).inward().y == edge.forward()),
            last_melee_turn: None,
            fate: None,
            is_hidden: group.keys.is_ambush,
            run_mm: 0,
            last_attacked_turn: 0,
            times_attacked: 0,
            has_won_a_melee: false,
            targets_hit: Vec::new(),
            closest: [i32::MAX; 2],
            closest_since: 0,
        });
        self.observer.see(Event::Mustered { unit, side, unit_type: group.unit_type });
        self.observer.see(Event::Enrolled { unit, group: group_index, strength: 1 });
        self.groups[side][group_index].start += 1;
        self.groups[side][group_index].left += 1;
        if group.keys.arrival.is_some() {
            self.expected[side].push(unit)
        } else {
            self.enter(unit)
        }
        unit
    }

    fn enter(&mut self, unit: UnitId) {
        let Figure { side, at, facing, is_hidden, .. } = *self.figure(unit);
        self.active[side].add(unit, at);
        self.armies[side].entered += 1;
        self.observer.see(Event::Entered { unit, at: at.into() });
        self.observer.see(Event::Turned { unit, facing: facing.into() });
        if is_hidden {
            self.observer.see(Event::Became { unit, condition: Condition::Hidden });
        }
    }

    /// House: a late figure comes on at the start of the turn that its group names, or as soon after as its place is
    /// free.
    pub(super) fn bring_on_arrivals(&mut self) {
        for side in 0..2 {
            for id in std::mem::take(&mut self.expected[side]) {
                let figure = self.figure(id);
                let step = figure.group.keys.arrival.map_or(0, |arrival| arrival.step);
                let is_due = step <= self.turn;
                let is_awaited = !is_due && step <= self.game.turns;
                let comes_on = is_due && self.is_free(id, figure.at);
                if comes_on {
                    self.enter(id);
                    self.set_breaking_point(side);
                } else {
                    self.expected[side].push(id)
                }
                if is_awaited || comes_on {
                    self.last_progress_turn = self.turn;
                }
            }
        }
    }

    /// How many of a side's figures are in the fight or still to come.
    pub(super) fn figures_left(&self, side: SideIndex) -> usize {
        self.active[side].ids.len() + self.expected[side].len()
    }
}

//! One battle: its state and the turn loop.

mod active;
mod casualties;
pub(super) mod columns;
mod ending;
mod hand_to_hand;
mod movement;
mod muster;
mod orders;
mod senses;
mod shooting;
mod siege;
mod tactics;
mod targets;

use self::active::ActiveFigures;
use self::casualties::Army;
pub(super) use self::muster::{FigureResult, play_with};
use self::orders::GroupState;
use self::tactics::{Posture, Route};
use self::targets::TargetGroup;
use super::command::arm::Arm;
use super::command::plan::{BattlePlan, Numbers};
use super::constants::Constants;
use super::field::{Field, Gait};
use super::stats::Stats;
use super::{Group, Skirmish};
use crate::engine::dice::Dice;
use crate::engine::event::{Event, Fate, Observer, SideIndex, UnitId};
use crate::engine::outcome::{BattleEnd, Outcome};
use crate::engine::point::Point;
use crate::rules::miniature::body::Body;
use crate::rules::miniature::gear::{Missile, WeaponFlags};
use crate::scenario::algorithm::Algorithm;
use crate::scenario::plan::{Order, PlanProgress};
use crate::scenario::sides::Edge;

/// Farther than any table is long.
const FARTHEST_MM: i32 = i16::MAX as i32;

struct Figure<'a> {
    at: Point,
    facing: Point,
    body: Body,
    side: SideIndex,
    stats: &'a Stats,
    /// The index of the figure's unit type among its side's kinds.
    kind: usize,
    arm: Arm,
    worth: i32,
    /// A bit for each weapon that the figure is willing to shoot or throw.
    spare_slots: u32,
    /// The weapon with which the figure can fight from a distance.
    missile: Option<&'a Missile>,
    group: &'a Group,
    group_index: usize,
    /// The figure's place while its group defends.
    post: Point,
    /// While the figure is on its way to the place of a `go`, the least that it has had still to go.
    least_way_mm: Option<i32>,
    /// How far behind its army's line the figure marches.
    station_mm: i32,
    /// False for an ambush and for a group that comes over another edge than its own: they go straight for the enemy.
    keeps_the_line: bool,
    last_melee_turn: Option<u32>,
    /// `None` while the figure is in the fight.
    fate: Option<Fate>,
    is_hidden: bool,
    /// How far the figure has gone since it last stood still or fought.
    run_mm: i32,
    /// The last turn in which the figure was attacked hand to hand.
    last_attacked_turn: u32,
    /// How often the figure was attacked in `last_attacked_turn`.
    times_attacked: u32,
    has_won_a_melee: bool,
    /// The enemies whom the figure has hurt with a bow or crossbow, which count toward the rank of sniper.
    targets_hit: Vec<UnitId>,
    /// The figure's least distance from its goal since turn `closest_since`, indexed by `movement::Gauge`.
    closest: [i32; 2],
    closest_since: u32,
}

/// One figure's part of a turn.
struct Turn {
    id: UnitId,
    start: Point,
    gait: Gait,
    /// What is left of the figure's move, as a distance on open ground.
    move_mm: i32,
    /// How far the figure has gone since it last stood still or fought, earlier turns included.
    run_mm: i32,
    is_from_ambush: bool,
    has_fought: bool,
    has_given_ground: bool,
}

struct Battle<'a, O> {
    game: &'a Skirmish,
    field: Field,
    dice: Dice,
    observer: O,
    figures: Vec<Figure<'a>>,
    active: [ActiveFigures; 2],
    /// Each side's figures that are still to arrive.
    expected: [Vec<UnitId>; 2],
    /// The figures that are out of the fight, but alive and still on the field.
    lying: Vec<UnitId>,
    armies: [Army; 2],
    plans: [BattlePlan; 2],
    /// The figures in the fight.
    numbers: Numbers,
    /// For each side, whether the enemy's numbers have changed since its plan was reviewed.
    is_review_due: [bool; 2],
    groups: [Vec<GroupState>; 2],
    progress: PlanProgress,
    postures: [Posture; 2],
    /// The enemy's kinds as targets, listed afresh for each turn.
    targets: Vec<TargetGroup>,
    routes: Vec<Route>,
    /// Whether the attacker's machines have still to open a way in.
    is_barred: bool,
    /// The tiles of wall and gate that have been hit, once for each hit.
    damaged_tiles: Vec<usize>,
    turn: u32,
    /// The last turn in which anybody attacked, or an ambush was revealed.
    last_action_turn: u32,
    /// The last turn in which anybody came closer to his goal, or waited for a set turn.
    last_progress_turn: u32,
    unit_steps: u64,
    conclusion: Option<BattleEnd>,
}

pub(super) fn play(game: &Skirmish, dice: Dice, observer: impl Observer) -> Outcome {
    Battle::muster(game, dice, observer).play_to_end()
}

impl<'a, O: Observer> Battle<'a, O> {
    fn play_to_end(&mut self) -> Outcome {
        self.check_start();
        self.give_first_orders();
        for side in (0..2).filter(|&side| self.game.is_concerted[side]) {
            self.take_stations(side);
        }
        // House: who moves first is drawn by lot, unless the scenario says.
        let mut side = self.game.moves_first.unwrap_or_else(|| self.dice.below(2) as SideIndex);
        loop {
            match self.conclusion {
                Some(conclusion) => return self.finish(conclusion),
                None => self.play_turn(side),
            }
            side = 1 - side;
        }
    }

    /// Rulebook: a turn is one player's moving, shooting and melee. House: figures act one by one, in a shuffled order,
    /// or from front to back on a concerted side.
    fn play_turn(&mut self, side: SideIndex) {
        self.turn += 1;
        self.observer.see(Event::Step { number: self.turn });
        self.forget_ways_to_enemy();
        self.bring_on_arrivals();
        self.follow_plans();
        self.yield_to_feints(side);
        self.let_wounded_mounts_fall();
        self.let_wounded_leave(side);
        self.spot_ambushes(side);
        self.active[side].shuffle(&mut self.dice);
        let mut ids = self.active[side].ids.clone();
        self.review_plan(side);
        self.list_targets(side);
        if self.game.is_concerted[side] {
            self.postures[side].march = self.plan_march(side);
            self.sort_front_to_back(side, &mut ids);
        }
        for id in ids {
            self.unit_steps += 1;
            self.act(id);
            if self.conclusion.is_some() {
                return;
            }
        }
        self.check_time();
    }

    /// Gives the figures of a side the arms that suit the enemies who are now in the fight.
    fn review_plan(&mut self, side: SideIndex) {
        if std::mem::take(&mut self.is_review_due[side]) {
            self.plans[side].review(self.game, side, &self.numbers[1 - side]);
            for id in &self.active[side].ids {
                let figure = &mut self.figures[id.index()];
                figure.arm = self.plans[side].parts[figure.kind].arm;
            }
        }
    }

    /// Rulebook: an animal's first move is a run-up, and a lightly wounded man moves a step at most. Reading: the
    /// animal takes a run-up each time that it starts from a stand, and never above its own speed.
    fn begin_turn(&mut self, id: UnitId) -> Turn {
        let figure = &self.figures[id.index()];
        let constants = &self.game.constants;
        let mut pace_mm = figure.full_move_mm();
        if figure.body.is_mounted() && figure.run_mm == 0 {
            pace_mm = pace_mm.min(constants.run_up_mm);
        }
        if figure.body.light_wounds > 0 {
            pace_mm = pace_mm.min(constants.wounded_move_mm);
        }
        let group = &self.groups[figure.side][figure.group_index];
        let is_waiting = self.turn <= group.waits_until;
        if is_waiting {
            self.last_progress_turn = self.turn;
        }
        let move_mm = if is_waiting || group.order == Order::Follow(Algorithm::Hold) { 0 } else { pace_mm };
        Turn {
            id,
            start: figure.at,
            gait: figure.gait(pace_mm),
            move_mm,
            run_mm: figure.run_mm,
            is_from_ambush: false,
            has_fought: false,
            has_given_ground: false,
        }
    }

    /// A figure that has stood still or fought loses its run.
    fn end_turn(&mut self, turn: &Turn) {
        let figure = &mut self.figures[turn.id.index()];
        figure.run_mm = if figure.at == turn.start || turn.has_fought { 0 } else { turn.run_mm.min(FARTHEST_MM) };
    }

    /// Rulebook: a lightly wounded man may not strike or shoot in a turn in which he moves.
    fn may_attack(&self, turn: &Turn) -> bool {
        let figure = self.figure(turn.id);
        figure.body.light_wounds == 0 || figure.at == turn.start
    }

    /// House: a figure that gives ground has turned its back and may not shoot, unless it is a rider at a walk.
    fn may_shoot(&self, turn: &Turn) -> bool {
        let figure = self.figure(turn.id);
        self.may_attack(turn) && (!turn.has_given_ground || figure.at.is_within(self.backing_mm(figure), turn.start))
    }

    /// House: a man who was struck at in the enemy's last turn, and still has an enemy at hand, is too busy to shoot.
    fn men_at_bay(&self, figure: &Figure<'_>) -> u16 {
        let is_beset = figure.last_attacked_turn + 1 == self.turn
            && self.active[1 - figure.side].places.has_any_within(self.game.constants.reach_mm, figure.at);
        if is_beset { figure.times_attacked.min(figure.body.men.into()) as u16 } else { 0 }
    }

    /// How far a figure can give ground and still shoot.
    fn backing_mm(&self, figure: &Figure<'_>) -> i32 {
        let backing_pace = self.game.constants.backing_pace;
        if figure.body.is_mounted() { backing_pace.of(figure.full_move_mm().into()) as i32 } else { 0 }
    }

    /// The `y` of a side's own edge.
    fn home_y(&self, side: SideIndex) -> i32 {
        if self.game.sides[side].edge == Edge::South { 0 } else { self.field.size.y }
    }

    #[inline]
    fn figure(&self, id: UnitId) -> &Figure<'a> {
        &self.figures[id.index()]
    }

    fn face(&mut self, unit: UnitId, toward: Point) {
        let figure = &mut self.figures[unit.index()];
        if toward != figure.at && toward - figure.at != figure.facing {
            figure.facing = toward - figure.at;
            self.observer.see(Event::Turned { unit, facing: figure.facing.into() });
        }
    }
}

impl<'a> Figure<'a> {
    /// The weapon with which the figure can fight from a distance, unless it has thrown its last.
    fn weapon_for_distance(&self) -> Option<&'a Missile> {
        self.missile.filter(|_| self.has_missile_left())
    }

    fn has_missile_left(&self) -> bool {
        self.spare_slots & !self.body.gone != 0
    }

    fn full_move_mm(&self) -> i32 {
        self.stats.move_mm(self.body.is_mounted())
    }

    fn gait(&self, pace_mm: i32) -> Gait {
        Gait { pace_mm, is_cavalry: self.body.is_mounted() || self.stats.kit.machine().is_some() }
    }

    /// Whether the figure has been in a melee in `turn` or the two before, which cover the last turn of each side.
    fn has_fought_lately(&self, turn: u32) -> bool {
        self.last_melee_turn.is_some_and(|last| turn - last <= 2)
    }

    fn is_surviving_warrior(&self) -> bool {
        self.fate != Some(Fate::Killed) && !self.stats.role.is_civilian()
    }

    fn has_earned_stripe(&self) -> bool {
        self.is_surviving_warrior() && self.has_won_a_melee
    }

    fn has_earned_sniper(&self, constants: &Constants) -> bool {
        self.is_surviving_warrior() && !self.stats.kit.is_sniper && self.targets_hit.len() >= constants.sniper_targets
    }

    fn can_strike(&self) -> bool {
        self.body.weapons(&self.stats.kit).any(|(_, weapon)| weapon.flags.has(WeaponFlags::STRIKES))
    }

    fn is_armed(&self) -> bool {
        self.body
            .weapons(&self.stats.kit)
            .any(|(_, weapon)| weapon.missile.is_some() || weapon.flags.has(WeaponFlags::STRIKES))
    }
}

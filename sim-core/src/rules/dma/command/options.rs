//! What an army makes of its commands before any lot is drawn: the parts that each could play, and their odds.

use super::appraisal::{Appraisal, Weights};
use super::commands::{Command, Commands, THOUSAND};
use super::preferences::is_rider;
use super::sighting::Sighting;
use crate::engine::dice::Chance;
use crate::engine::event::SideIndex;
use crate::engine::ground::Position;
use crate::rules::dma::Side;
use crate::rules::dma::keys::Algorithm;
use crate::rules::dma::keys::mechanics::Mechanics;
use crate::rules::dma::keys::stats::Stats;
use crate::rules::dma::mechanics::estimates::Harm;
use crate::rules::dma::space::grid::Rect;

/// What one command could do.
#[derive(Debug)]
pub(super) struct Aptitude {
    /// False if it has no units, or comes late.
    pub is_known: bool,
    pub algorithm: Algorithm,
    pub is_fighter: bool,
    pub is_rider: bool,
    pub speed: u32,
    /// 0 if it does not shoot.
    pub range: u32,
    pub melee_worth: u64,
    /// The worth of a unit of it against that of its army's average, and the share that it has of its army's worth.
    pub quality: Chance,
    pub share: Chance,
    /// What a unit of it does to the enemy's army.
    pub harm: Harm,
    /// The share of it that is needed behind the line, to steady it.
    pub leads: Chance,
    /// The share of the enemy that can neither catch it nor shoot at it.
    pub is_safe_from: Chance,
}

#[derive(Debug)]
pub(crate) struct Options {
    pub is_concerted: bool,
    /// For each of the side's commands.
    pub(super) aptitudes: Vec<Aptitude>,
    /// What an average unit of the enemy does to this army.
    pub(super) enemy_harm: Harm,
    /// The share of this army that the enemy's shots would destroy if it closed a cell at a step, less the share of his
    /// that its own would. It is in millionths, and may be above one.
    pub(super) exposure: u64,
    /// How many times the enemy's harm this army would do at close quarters, in hundredths.
    pub(super) close_odds: u64,
    pub(super) enemy_range: u32,
    pub(super) sighting: Sighting,
}

/// All that both sides know before the battle.
pub(crate) struct Intelligence<'a> {
    pub sides: &'a [Side; 2],
    pub commands: &'a Commands,
    pub appraisal: &'a Appraisal,
    pub mechanics: &'a Mechanics,
    /// For each side and each of its groups, the cells that the scenario gives it.
    pub places: &'a [Vec<Vec<Position>>; 2],
    pub field: Rect,
}

impl Intelligence<'_> {
    pub fn options(&self, side: SideIndex, is_concerted: bool) -> Options {
        let Self { commands, appraisal, .. } = *self;
        let kinds: Vec<_> = commands.kinds(self.sides).iter().map(|group| &group.keys.stats).collect();
        let [own, enemy] = [side, 1 - side].map(|side| appraisal.weights(commands, commands.of_side(side)));
        let harm_to_us = |harm: fn(Harm) -> u64| enemy.mean(|kind| own.mean(|ours| harm(appraisal.harm(kind, ours))));
        let ours = &commands.all[commands.of_side(side)];
        let enemies = commands.all[commands.of_side(1 - side)].iter().filter(|it| it.size > 0).map(|it| kinds[it.kind]);
        let fire_on_approach = |side| self.destruction(side, |stats, harm| harm.shots * u64::from(stats.range));
        let at_close_quarters = |side| self.destruction(side, |_, harm| harm.blows.max(harm.shots));
        Options {
            is_concerted,
            aptitudes: ours.iter().map(|command| self.aptitude(command, &kinds, [&own, &enemy])).collect(),
            enemy_harm: Harm { blows: harm_to_us(|harm| harm.blows), shots: harm_to_us(|harm| harm.shots) },
            exposure: fire_on_approach(1 - side).saturating_sub(fire_on_approach(side)),
            close_odds: 100 * at_close_quarters(side) / at_close_quarters(1 - side).max(1),
            enemy_range: enemies.filter(|stats| stats.shoots()).map(|stats| stats.range).max().unwrap_or(0),
            sighting: if is_concerted { Sighting::of(1 - side, self) } else { Sighting::none(self.field) },
        }
    }

    fn aptitude(&self, command: &Command, kinds: &[&Stats], [own, enemy]: [&Weights; 2]) -> Aptitude {
        let keys = &command.first(self.sides).keys;
        let stats = &keys.stats;
        let harm = |kind| self.appraisal.harm(command.kind, kind);
        let worth = |kind: usize| self.appraisal.merits[kind].worth;
        let is_harmless = |kind: usize| !kinds[kind].shoots() && kinds[kind].speed < stats.speed;
        Aptitude {
            is_known: command.size > 0,
            algorithm: keys.orders.algorithm,
            is_fighter: stats.is_fighter(),
            is_rider: is_rider(keys),
            speed: stats.speed,
            range: if stats.shoots() { stats.range } else { 0 },
            melee_worth: self.appraisal.merits[command.kind].melee_worth,
            quality: Chance::of_ratio((worth(command.kind), own.mean(worth))),
            share: Chance::of_ratio((command.size * worth(command.kind), own.total())),
            harm: Harm { blows: enemy.mean(|kind| harm(kind).blows), shots: enemy.mean(|kind| harm(kind).shots) },
            leads: self.share_needed_to_lead(command, kinds),
            is_safe_from: Chance::from_millionths(
                enemy.mean(|kind| Chance::WHOLE as u64 * u64::from(is_harmless(kind))) as i64,
            ),
        }
    }

    /// The share of the enemy that a side destroys, in millionths, if each of its units does this much `harm`.
    fn destruction(&self, side: SideIndex, harm: impl Fn(&Stats, Harm) -> u64) -> u64 {
        let Self { commands, appraisal, .. } = *self;
        let [own, enemies] = [side, 1 - side].map(|side| &commands.all[commands.of_side(side)]);
        let worth = |kind: usize| appraisal.merits[kind].worth;
        let whole: u128 = enemies.iter().map(|enemy| u128::from(enemy.size * worth(enemy.kind))).sum();
        let targets = appraisal.weights(commands, commands.of_side(1 - side));
        let done_by = |command: &Command| {
            let stats = &command.first(self.sides).keys.stats;
            let each = targets.mean(|kind| harm(stats, appraisal.harm(command.kind, kind)).saturating_mul(worth(kind)));
            u128::from(each) * u128::from(command.size)
        };
        (own.iter().map(done_by).sum::<u128>() / whole.max(1)).min(u32::MAX.into()) as u64
    }

    /// A leader steadies as many files as his radius reaches on both sides of him.
    fn share_needed_to_lead(&self, command: &Command, kinds: &[&Stats]) -> Chance {
        let Some(radius) = kinds[command.kind].traits.leadership.filter(|&radius| radius > 0) else {
            return Chance::NEVER;
        };
        let needs_leading =
            |other: &&Command| other.kind != command.kind && self.mechanics.heeds_leaders(kinds[other.kind]);
        let friends = self.commands.all[self.commands.of_side(command.side)].iter().filter(needs_leading);
        let files = friends.map(|other| other.size).sum::<u64>().min(THOUSAND * self.field.columns().count() as u64);
        Chance::of_ratio((files, u64::from(2 * radius + 1) * command.size))
    }
}

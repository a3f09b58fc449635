//! Whether an army should stand and shoot, or close with the enemy.

use super::estimate::shot_harm;
use super::kinds::Kind;
use super::plan::{BattlePlan, Numbers, WHOLE};
use crate::engine::event::SideIndex;
use crate::rules::miniature::gear::Weapon;
use crate::rules::skirmish::Skirmish;

/// The further share of the army that is left behind when the enemy has all the fire.
const HASTE_UNDER_FIRE: i64 = 900;
/// Fire begins to decide the stance once it does one part in so many of what both sides' blows would.
const BLOWS_TO_A_SHOT: i64 = 20;

/// How an army takes the enemy on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Stance {
    /// It goes no nearer than its shooters' range, and lets him come.
    #[default]
    Stand,
    /// It closes, with a halt before it comes within his reach.
    Close,
    /// It closes without a halt.
    Rush,
}

/// Both armies, as they now are.
pub(crate) struct Forces<'a> {
    pub game: &'a Skirmish,
    pub plans: &'a [BattlePlan; 2],
    pub numbers: &'a Numbers,
}

impl BattlePlan {
    /// The stance for a [`Forces::lead_in_fire`].
    pub fn stance(&self, lead: i64) -> Stance {
        if lead > self.stands_from {
            Stance::Stand
        } else if -lead > self.rushes_from {
            Stance::Rush
        } else {
            Stance::Close
        }
    }

    /// The share of the army that the line does not wait for. Waiting costs more as the enemy's lead in fire grows.
    pub fn share_left_behind(&self, lead: i64) -> i64 {
        self.stragglers + (-lead).max(0) * HASTE_UNDER_FIRE / WHOLE
    }
}

impl Forces<'_> {
    /// The mean range of a side's fire; `None` if it has none.
    pub fn range_mm(&self, side: SideIndex) -> Option<i32> {
        let (mut fire, mut total) = (0, 0);
        for ((kind, part), number) in self.game.kinds[side].iter().zip(&self.plans[side].parts).zip(&self.numbers[side])
        {
            let Some(missile) = self.weapon(kind).and_then(|weapon| weapon.missile.as_ref()) else { continue };
            fire += number * part.harm.shot;
            total += number * part.harm.shot * i64::from(missile.range_mm.min(self.game.constants.open_sight_mm));
        }
        (fire > 0).then(|| (total / fire) as i32)
    }

    /// How much better `side` does by an exchange of shots across a gap, from minus to plus [`WHOLE`]. It is little if
    /// neither side's shots count for much beside its blows.
    pub fn lead_in_fire(&self, side: SideIndex, gap_mm: i32) -> i64 {
        let Some(range_mm) = self.range_mm(side).or_else(|| self.range_mm(1 - side)) else { return 0 };
        let melee = &self.game.constants.melee;
        let stats = |kind: &Kind| &self.game.unit_types[kind.unit_type].stats;
        let [ours, theirs] = [side, 1 - side].map(|side| {
            self.share_destroyed(side, |kind, enemy| {
                let target = stats(&self.game.kinds[1 - side][enemy]);
                let target = (target, target.kit.mount.is_some());
                self.weapon(kind)
                    .map_or(0, |weapon| shot_harm(melee, stats(kind), weapon, target, gap_mm.min(range_mm)))
            })
        });
        let blows: i64 = (0..2).map(|side| self.share_destroyed(side, |kind, enemy| kind.harms[enemy].blow)).sum();
        WHOLE * (ours - theirs) / (ours + theirs + blows / BLOWS_TO_A_SHOT).max(1)
    }

    /// The millionths of the enemy's worth that `side` destroys in a turn, by the `harm` of each kind to each of his.
    fn share_destroyed(&self, side: SideIndex, harm: impl Fn(&Kind, usize) -> i64) -> i64 {
        let enemies = &self.numbers[1 - side];
        let worths = || self.plans[1 - side].parts.iter().zip(enemies).map(|(part, number)| part.worth * number);
        let all_worth = worths().sum::<i64>().max(1);
        let of_one =
            |kind| worths().enumerate().map(|(enemy, worth)| worth * harm(kind, enemy)).sum::<i64>() / all_worth;
        let present = self.game.kinds[side].iter().zip(&self.numbers[side]).filter(|&(_, &number)| number > 0);
        present.map(|(kind, number)| number * of_one(kind)).sum::<i64>() / enemies.iter().sum::<i64>().max(1)
    }

    fn weapon(&self, kind: &Kind) -> Option<&Weapon> {
        kind.shooting_slot.map(|slot| &self.game.unit_types[kind.unit_type].stats.kit.weapons[slot])
    }
}

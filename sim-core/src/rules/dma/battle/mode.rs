//! The one battle loop is compiled in several modes, so that a scenario does not pay for rules that it cannot meet.
//! A mode changes no battle: it only answers some questions before the program runs.

use super::Battle;
use crate::engine::event::{Event, Observer, SideIndex};
use crate::rules::dma::Dma;

pub(super) trait Mode: Observer {
    /// Facing, a blow at the end of a move, and armies that act as one.
    const MAY_MANOEUVRE: bool;
    /// Morale, modifiers, slow ground, miniature melee, and orders that depend on the fighting.
    const MAY_HAVE_EXTRAS: bool;
}

/// For any battle, with any observer.
pub(super) struct Full<O>(pub O);

/// For a battle that has no extras, and that nobody watches.
pub(super) struct Plain<const MAY_MANOEUVRE: bool>;

impl<O: Observer> Observer for Full<O> {
    #[inline(always)]
    fn see(&mut self, event: Event) {
        self.0.see(event);
    }
}

impl<O: Observer> Mode for Full<O> {
    const MAY_MANOEUVRE: bool = true;
    const MAY_HAVE_EXTRAS: bool = true;
}

impl<const MAY_MANOEUVRE: bool> Observer for Plain<MAY_MANOEUVRE> {
    #[inline(always)]
    fn see(&mut self, _: Event) {}
}

impl<const MAY_MANOEUVRE: bool> Mode for Plain<MAY_MANOEUVRE> {
    const MAY_MANOEUVRE: bool = MAY_MANOEUVRE;
    const MAY_HAVE_EXTRAS: bool = false;
}

impl Dma {
    pub(super) fn has_extras(&self) -> bool {
        self.has_modifiers || self.keeps_news
    }

    pub(super) fn has_manoeuvre(&self) -> bool {
        let combat = &self.constants.combat;
        combat.units_face || combat.move_and_strike || self.are_concerted.contains(&true)
    }
}

impl<M: Mode> Battle<'_, M> {
    #[inline(always)]
    pub(super) fn is_concerted(&self, side: SideIndex) -> bool {
        M::MAY_MANOEUVRE && self.game.are_concerted[side]
    }

    #[inline(always)]
    pub(super) fn units_face(&self) -> bool {
        M::MAY_MANOEUVRE && self.game.constants.combat.units_face
    }

    #[inline(always)]
    pub(super) fn may_move_and_strike(&self) -> bool {
        M::MAY_MANOEUVRE && self.game.constants.combat.move_and_strike
    }

    #[inline(always)]
    pub(super) fn keeps_news(&self) -> bool {
        M::MAY_HAVE_EXTRAS && self.game.keeps_news
    }

    #[inline(always)]
    pub(super) fn has_modifiers(&self) -> bool {
        M::MAY_HAVE_EXTRAS && self.game.has_modifiers
    }

    #[inline(always)]
    pub(super) fn has_morale(&self) -> bool {
        M::MAY_HAVE_EXTRAS && self.game.has_morale
    }

    #[inline(always)]
    pub(super) fn has_runners(&self, side: SideIndex) -> bool {
        M::MAY_HAVE_EXTRAS && self.armies[side].routing > 0
    }

    #[inline(always)]
    pub(super) fn has_hindrances(&self) -> bool {
        M::MAY_HAVE_EXTRAS && self.field.has_hindrances
    }

    #[inline(always)]
    pub(super) fn has_miniatures(&self) -> bool {
        M::MAY_HAVE_EXTRAS && !self.miniatures.is_empty()
    }
}

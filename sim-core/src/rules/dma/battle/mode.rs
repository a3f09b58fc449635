//! The one battle loop is compiled in two modes, so that a plain scenario does not pay for rules that it cannot meet. A
//! mode changes no battle: it only lets the compiler answer some questions.

use super::Battle;
use crate::engine::event::{Event, Observer, SideIndex, Unobserved};

pub(super) trait Mode: Observer {
    /// Whether a battle may have morale, modifiers, slow ground, miniatures, or orders that watch the fighting.
    const MAY_HAVE_EXTRAS: bool;
}

/// The full mode, for any battle with any observer.
pub(super) struct Full<O>(pub O);

impl<O: Observer> Observer for Full<O> {
    fn is_watching(&self) -> bool {
        self.0.is_watching()
    }

    #[inline(always)]
    fn see(&mut self, event: Event) {
        self.0.see(event);
    }
}

impl<O: Observer> Mode for Full<O> {
    const MAY_HAVE_EXTRAS: bool = true;
}

/// The plain mode, for a battle that has no extras and that nobody watches.
impl Mode for Unobserved {
    const MAY_HAVE_EXTRAS: bool = false;
}

impl<M: Mode> Battle<'_, M> {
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

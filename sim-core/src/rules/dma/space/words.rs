//! Lists of words whose memory one battle hands on to the next.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

/// A thread keeps at most so many spare lists, and none that is longer than this.
const MOST_SPARES: usize = 256;
const LONGEST_SPARE: usize = 1 << 13;

thread_local! {
    static SPARES: RefCell<Vec<Vec<u64>>> = const { RefCell::new(Vec::new()) };
}

/// It begins with whatever its last owner left in it, which must be written over before it is read.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Words(Vec<u64>);

impl Words {
    pub fn zeros(count: usize) -> Self {
        let mut words = Self::default();
        words.clear();
        words.resize(count, 0);
        words
    }
}

impl Default for Words {
    fn default() -> Self {
        Self(SPARES.with_borrow_mut(Vec::pop).unwrap_or_default())
    }
}

impl Clone for Words {
    fn clone(&self) -> Self {
        let mut words = Self::default();
        words.0.clone_from(self);
        words
    }
}

impl Drop for Words {
    fn drop(&mut self) {
        // A thread that is ending has no spares any more.
        let _ = SPARES.try_with(|spares| {
            let mut spares = spares.borrow_mut();
            if spares.len() < MOST_SPARES && self.capacity() <= LONGEST_SPARE {
                spares.push(std::mem::take(&mut self.0));
            }
        });
    }
}

impl Deref for Words {
    type Target = Vec<u64>;

    #[inline(always)]
    fn deref(&self) -> &Vec<u64> {
        &self.0
    }
}

impl DerefMut for Words {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<u64> {
        &mut self.0
    }
}

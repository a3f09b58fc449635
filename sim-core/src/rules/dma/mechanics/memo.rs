//! A map that only grows, and that threads read without a lock or any write to shared memory.

use std::borrow::Cow;
use std::sync::OnceLock;

const BRANCH_BITS: u32 = 2;
/// With this many levels it keeps at most some 87,000 values. Any more are worked out whenever they are asked for.
const MOST_LEVELS: usize = 9;
/// 2⁶⁴ over the golden ratio, which spreads near keys far apart.
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

/// A tree in which each node holds one value, and a key's hash says which branch to take past any other.
#[derive(Debug)]
pub(super) struct Memo<V>(OnceLock<Box<Node<V>>>);

#[derive(Debug)]
struct Node<V> {
    key: u128,
    value: V,
    branches: [Memo<V>; 1 << BRANCH_BITS],
}

impl<V> Default for Memo<V> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<V: Clone> Memo<V> {
    /// `work_out` must give the same value for a key whenever it is called.
    #[inline]
    pub fn get(&self, key: u128, work_out: impl Fn() -> V) -> Cow<'_, V> {
        let mut hash = (((key >> u64::BITS) as u64).wrapping_mul(SPREAD) ^ key as u64).wrapping_mul(SPREAD);
        let mut memo = self;
        for _ in 0..MOST_LEVELS {
            let node = memo.0.get_or_init(|| Box::new(Node { key, value: work_out(), branches: Default::default() }));
            if node.key == key {
                return Cow::Borrowed(&node.value);
            }
            hash = hash.rotate_left(BRANCH_BITS);
            memo = &node.branches[hash as usize % node.branches.len()];
        }
        Cow::Owned(work_out())
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn each_value_is_worked_out_once_until_the_map_is_full() {
        let (memo, calls) = (Memo::default(), Cell::new(0));
        let double = |key: u128| {
            let work_out = || {
                calls.set(calls.get() + 1);
                2 * key
            };
            assert_eq!(*memo.get(key, work_out), 2 * key);
        };
        (0..500).chain(0..500).for_each(double);
        assert_eq!(calls.get(), 500);
        (0..200_000).map(|key| key << 60).for_each(double);
    }
}

//! Seeded dice. Ranges, chances and shuffles are built here on ChaCha8's raw
//! output, so that no library update can change a battle.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::document::exact::Exact;

/// What a stream of dice is for. Two purposes never share a roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The battles that `run`, `sweep` and `replay` play.
    Battle = 0,
    /// Where a sampling design puts its points.
    Design = 1,
    /// Battles that check an answer, and that the search for it never saw.
    Confirmation = 2,
    /// Resampling, for an interval that no formula gives.
    Resampling = 3,
    /// The battles of a campaign.
    Campaign = 4,
}

/// A probability, in millionths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Chance(u32);

impl Chance {
    /// A certainty, in millionths.
    pub const WHOLE: i64 = 1_000_000;

    /// The chance of what cannot happen.
    pub const NEVER: Self = Self(0);

    /// A number below 0 is impossible, and one above a million certain.
    pub const fn from_millionths(millionths: i64) -> Self {
        Self(if millionths < 0 {
            0
        } else if millionths > Self::WHOLE {
            Self::WHOLE
        } else {
            millionths
        } as u32)
    }

    /// The chance of `wins` in `total`, rounded down.
    pub fn of_ratio((wins, total): (u64, u64)) -> Self {
        Self::from_millionths((u128::from(wins) * Self::WHOLE as u128 / u128::from(total.max(1))) as i64)
    }

    /// From 0 to a million.
    pub fn millionths(self) -> i64 {
        self.0.into()
    }

    /// This share of `amount`, rounded toward zero.
    pub fn of(self, amount: i64) -> i64 {
        amount * self.millionths() / Self::WHOLE
    }
}

impl From<Exact> for Chance {
    fn from(share: Exact) -> Self {
        Self::from_millionths(share.millionths() as i64)
    }
}

/// The number of 16-bit pieces that the generator makes at a time.
const BUFFER_PIECES: usize = 128;
/// The most faces of a die that is rolled on 16 bits. Up to here a roll is rarely rejected.
const SMALL_DIE_FACES: u64 = 1 << 12;

/// One stream of dice.
#[derive(Clone, Debug)]
pub struct Dice {
    generator: ChaCha8Rng,
    buffer: [[u8; 2]; BUFFER_PIECES],
    used: usize,
}

impl Dice {
    /// Stream `stream` of the key made of `seed` and `purpose`, each eight
    /// little-endian bytes, followed by zeros.
    pub fn new(seed: u64, purpose: Purpose, stream: u64) -> Self {
        Self::keyed(seed, purpose, 0, stream)
    }

    /// The dice of one battle of a campaign. Its index is part of the key, so that one battle shifts no later one's
    /// dice.
    pub(crate) fn of_campaign(seed: u64, run: u64, battle: usize) -> Self {
        Self::keyed(seed, Purpose::Campaign, battle as u64, run)
    }

    /// The dice of one uncertain value. Its path's hash is part of the key, with a top bit that no battle's index has.
    pub(crate) fn of_uncertain_value(seed: u64, purpose: Purpose, run: u64, path_hash: u64) -> Self {
        Self::keyed(seed, purpose, path_hash | 1 << (u64::BITS - 1), run)
    }

    fn keyed(seed: u64, purpose: Purpose, part: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[16..24].copy_from_slice(&part.to_le_bytes());
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&(purpose as u64).to_le_bytes());
        let mut generator = ChaCha8Rng::from_seed(key);
        generator.set_stream(stream);
        Self { generator, buffer: [[0; 2]; BUFFER_PIECES], used: BUFFER_PIECES }
    }

    /// A number from 0 to `faces - 1`, each equally likely. A die with one
    /// face or none is not rolled, and gives 0.
    #[inline]
    pub fn below(&mut self, faces: u64) -> u64 {
        match faces {
            0 => 0,
            1..=SMALL_DIE_FACES => self.below_small(faces as u32).into(),
            _ => self.roll_large(faces),
        }
    }

    /// [`Self::below`] for 1 to [`SMALL_DIE_FACES`] faces: Lemire's multiply-and-reject method on 16 bits.
    #[inline(always)]
    pub(crate) fn below_small(&mut self, faces: u32) -> u32 {
        loop {
            let product = u32::from(self.peek()) * faces;
            self.used += usize::from(faces > 1);
            let low = product & 0xffff;
            if low >= faces || low >= 0x1_0000 % faces {
                return product >> 16;
            }
        }
    }

    /// True with a chance of exactly `wins` in `total`. A certainty is not rolled.
    #[inline]
    pub fn chance(&mut self, wins: u64, total: u64) -> bool {
        wins > 0 && (wins >= total || self.below(total) < wins)
    }

    #[inline]
    pub(crate) fn happens(&mut self, chance: Chance) -> bool {
        self.chance(chance.0.into(), Chance::WHOLE as u64)
    }

    /// 64 bits, each as likely to be set as not.
    #[inline]
    pub(crate) fn bits(&mut self) -> u64 {
        (0..4).fold(0, |word, _| word << 16 | self.next_16_bits())
    }

    /// Puts `items` in a random order, every order being equally likely.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        let small = items.len().min(SMALL_DIE_FACES as usize);
        for last in (small..items.len()).rev() {
            items.swap(last, self.roll_large(last as u64 + 1) as usize);
        }
        for last in (1..small).rev() {
            items.swap(last, self.below_small(last as u32 + 1) as usize);
        }
    }

    /// One of `items`, drawn by lot.
    pub(crate) fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len() as u64) as usize).copied()
    }

    fn roll_large(&mut self, faces: u64) -> u64 {
        if faces <= SMALL_DIE_FACES << 16 { self.roll::<2>(faces) } else { self.roll::<4>(faces) }
    }

    /// Lemire's multiply-and-reject method on a word of `PIECES` × 16 bits.
    #[inline]
    fn roll<const PIECES: u32>(&mut self, faces: u64) -> u64 {
        let bits = 16 * PIECES;
        let low_mask = u64::MAX >> (64 - bits);
        loop {
            let word = (0..PIECES).fold(0, |word, piece| word | self.next_16_bits() << (16 * piece));
            let product = u128::from(word) * u128::from(faces);
            let low = product as u64 & low_mask;
            if low >= faces || low >= (faces.wrapping_neg() & low_mask) % faces {
                return (product >> bits) as u64;
            }
        }
    }

    #[inline]
    fn next_16_bits(&mut self) -> u64 {
        let piece = self.peek();
        self.used += 1;
        piece.into()
    }

    #[inline(always)]
    fn peek(&mut self) -> u16 {
        if self.used >= BUFFER_PIECES {
            self.refill();
            self.used = 0;
        }
        u16::from_le_bytes(self.buffer[self.used])
    }

    #[cold]
    fn refill(&mut self) {
        self.generator.fill_bytes(self.buffer.as_flattened_mut());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The published ChaCha8 keystream for a zero key and nonce starts
    /// 3e 00 ef 2f 89 5f 40 d6 7f 5b b8 e8 1f 09 a5 a1.
    const WORDS: [u64; 8] = [0x003e, 0x2fef, 0x5f89, 0xd640, 0x5b7f, 0xe8b8, 0x091f, 0xa1a5];

    fn zero_dice() -> Dice {
        Dice::new(0, Purpose::Battle, 0)
    }

    #[test]
    fn small_rolls_scale_the_published_keystream() {
        let mut dice = zero_dice();
        for word in WORDS {
            assert_eq!(dice.below(6), (word * 6) >> 16);
        }
    }

    #[test]
    fn large_rolls_join_words_lowest_first() {
        let mut dice = zero_dice();
        assert_eq!(dice.below(1 << 20), 0x2fef_003e >> 12);
        assert_eq!(dice.below(1 << 40), 0xe8b8_5b7f_d640_5f89 >> 24);
    }

    #[test]
    fn a_shuffle_swaps_from_the_end() {
        // The first three words give 0 of 4, 0 of 3 and 0 of 2.
        let mut items = ['a', 'b', 'c', 'd'];
        zero_dice().shuffle(&mut items);
        assert_eq!(items, ['b', 'c', 'd', 'a']);
    }

    #[test]
    fn every_face_of_an_awkward_die_is_equally_likely() {
        // Without rejection, 4,000 faces would get 16 or 17 of the 65,536 words each.
        let (faces, each) = (4000, 1000);
        let mut counts = vec![0_i64; faces];
        let mut dice = zero_dice();
        for _ in 0..faces * each {
            counts[dice.below(faces as u64) as usize] += 1;
        }
        let chi_square = counts.iter().map(|count| (count - each as i64).pow(2)).sum::<i64>() / each as i64;
        // Its mean is 3,999 and its standard deviation 89; the bias would add 3,500.
        assert!((3640..4360).contains(&chi_square), "{chi_square}");
    }

    #[test]
    fn seeds_and_streams_do_not_overlap() {
        let mut first_rolls: Vec<_> = (0..3)
            .flat_map(|seed| (0..1000).map(move |run| Dice::new(seed, Purpose::Battle, run).below(u64::MAX)))
            .collect();
        first_rolls.sort_unstable();
        first_rolls.dedup();
        assert_eq!(first_rolls.len(), 3000);
    }
}

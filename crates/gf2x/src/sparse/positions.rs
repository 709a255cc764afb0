//! Between lists of secret positions and the bits that they name.

use super::lanes::{Kernel, Lanes, dispatch, join, split};
use crate::Buffer;
use alloc::vec::Vec;
use pqinv_cpu::{Engine, Mask};
use zeroize::Zeroizing;

/// The number of set bits.
pub fn weight(words: &[u64]) -> u32 {
    words.iter().fold(0, |sum, word| sum.wrapping_add(word.count_ones()))
}

/// Sendrier's rule for sampling without repetition: from the last entry down, entry i becomes i if
/// a later entry has its value. Entry i must be at least i.
pub fn make_distinct(engine: Engine, positions: &mut [u32]) {
    let mut packed = Buffer::new(positions.len().div_ceil(16) * 8);
    for (word, pair) in packed.iter_mut().zip(positions.chunks(2)) {
        *word = join([pair[0], pair[pair.len() - 1]]);
    }
    dispatch(engine, Distinct { packed: &mut packed, positions });
}

struct Distinct<'a> {
    packed: &'a mut [u64],
    positions: &'a mut [u32],
}

impl Kernel for Distinct<'_> {
    /// Each entry, once it is final, displaces its equals below it. One that has been displaced is
    /// less than every later entry, so it stays.
    #[inline(always)]
    fn run<const W: usize, L: Lanes<W>>(self, lanes: L) {
        for (i, position) in self.positions.iter_mut().enumerate().rev() {
            *position = split(self.packed[i / 2])[i % 2];
            let (taken, mut indices) = (lanes.splat(*position), lanes.count_from(0));
            for words in &mut self.packed.as_chunks_mut().0[..i.div_ceil(2 * W)] {
                let entries = lanes.load(words);
                *words = lanes.store(lanes.select(lanes.equal(entries, taken), indices, entries));
                indices = lanes.add(indices, lanes.splat(L::LANES));
            }
        }
    }
}

/// Overwrites `words` with the sum of x^p over the positions p. Those past its end are left out.
///
/// # Panics
/// If `words` is not a whole number of 512-bit blocks.
pub fn set_bits(engine: Engine, positions: impl ExactSizeIterator<Item = u32>, words: &mut [u64]) {
    assert!(words.len().is_multiple_of(8), "the output is not made of whole blocks");
    let bits: Zeroizing<Vec<_>> =
        positions.map(|p| [p / 32, 1 << (p % 32)]).collect::<Vec<_>>().into();
    dispatch(engine, SetBits { bits: &bits, words });
}

struct SetBits<'a> {
    /// The index of a lane, and the bit in it.
    bits: &'a [[u32; 2]],
    words: &'a mut [u64],
}

impl Kernel for SetBits<'_> {
    #[inline(always)]
    fn run<const W: usize, L: Lanes<W>>(self, lanes: L) {
        /// The vectors that stay in registers while all the positions go by.
        const TILE: usize = 5;
        let mut next = lanes.count_from(0);
        for tile in self.words.as_chunks_mut().0.chunks_mut(TILE) {
            let (mut sums, mut indices) = ([lanes.splat(0); TILE], [next; TILE]);
            for index in &mut indices {
                (*index, next) = (next, lanes.add(next, lanes.splat(L::LANES)));
            }
            for &[lane, bit] in self.bits {
                let (lane, bit) = (lanes.splat(lane), lanes.splat(bit));
                for (sum, &index) in sums.iter_mut().zip(&indices) {
                    *sum = lanes.xor(*sum, lanes.and(lanes.equal(index, lane), bit));
                }
            }
            for (words, sum) in tile.iter_mut().zip(sums) {
                *words = lanes.store(sum);
            }
        }
    }
}

/// Fills `positions` with those of the lowest set bits, in rising order. `words` must have enough.
pub fn positions_of(words: &[u64], positions: &mut [u32]) {
    let weights: Zeroizing<Vec<u32>> =
        words.iter().map(|w| w.count_ones()).collect::<Vec<_>>().into();
    for (rank, position) in (0u64..).zip(positions) {
        // The last word with at most `rank` bits before it holds the bit.
        let (mut before, mut word, mut start, mut skip) = (0u64, 0, 0, 0);
        for ((&candidate, &weight), index) in words.iter().zip(&*weights).zip(0..) {
            let past = Mask::less(rank, before);
            word = past.select(word, candidate);
            start = past.select(start, 64 * index);
            skip = past.select(skip, rank.wrapping_sub(before));
            before = before.wrapping_add(weight.into());
        }
        for width in [32, 16, 8, 4, 2, 1] {
            let weight = (word & ((1 << width) - 1)).count_ones().into();
            let in_low_half = Mask::less(skip, weight);
            word = in_low_half.select(word, word >> width);
            start = in_low_half.select(start, start | width);
            skip = in_low_half.select(skip, skip.wrapping_sub(weight));
        }
        *position = start as u32;
    }
}

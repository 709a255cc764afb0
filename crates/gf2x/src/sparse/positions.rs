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
pub fn set_bits(engine: Engine, positions: &[u32], words: &mut [u64]) {
    assert!(words.len().is_multiple_of(8), "the output is not made of whole blocks");
    words.fill(0);
    dispatch(engine, SetBits { positions, words });
}

struct SetBits<'a> {
    positions: &'a [u32],
    words: &'a mut [u64],
}

impl Kernel for SetBits<'_> {
    /// The method of the Four Russians, on rows of `COLUMNS` vectors. For a group of positions, each
    /// lane of a row has an index that says which of them fall in its column. Each row has a table
    /// that sums, for every such subset, the bits that fall in that row.
    #[inline(always)]
    fn run<const W: usize, L: Lanes<W>>(self, lanes: L) {
        const COLUMNS: usize = 8;
        const LARGEST_GROUP: usize = 4;
        let (size, row_lanes) = (L::LANES.ilog2() as usize, COLUMNS as u32 * L::LANES);
        let (zero, vectors) = (lanes.splat(0), self.words.as_chunks_mut().0);
        for group in self.positions.chunks(size) {
            let (mut indices, mut members) = ([zero; COLUMNS], [[zero; 2]; LARGEST_GROUP]);
            for (j, member) in members[..size].iter_mut().enumerate() {
                let position = group.get(j).copied().unwrap_or(u32::MAX);
                let (flag, column) = (lanes.splat(1 << j), lanes.splat(position / 32 % row_lanes));
                for (i, index) in indices.iter_mut().enumerate() {
                    let here = lanes.equal(lanes.count_from(i as u32 * L::LANES), column);
                    *index = lanes.xor(*index, lanes.and(here, flag));
                }
                let subsets = lanes.equal(lanes.and(lanes.count_from(0), flag), flag);
                let bit = lanes.and(subsets, lanes.splat(1 << (position % 32)));
                *member = [lanes.splat(position / 32 / row_lanes), bit];
            }

            let mut row = zero;
            for vectors in vectors.chunks_mut(COLUMNS) {
                let mut table = zero;
                for &[its_row, bit] in &members[..size] {
                    table = lanes.xor(table, lanes.and(lanes.equal(row, its_row), bit));
                }
                for (i, &index) in indices.iter().enumerate() {
                    if let Some(words) = vectors.get_mut(i) {
                        *words =
                            lanes.store(lanes.xor(lanes.load(words), lanes.look_up(table, index)));
                    }
                }
                row = lanes.add(row, lanes.splat(1));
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

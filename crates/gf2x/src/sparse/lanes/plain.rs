//! The primitives on plain words: the portable back end, and at greater widths the model of the
//! others.

use super::{Lanes, join, split};
use core::array::from_fn;
use pqinv_cpu::Mask;

#[derive(Clone, Copy)]
pub(super) struct Plain<const W: usize>;

/// The lowest and the highest bit of both lanes of a word.
const BOTTOMS: u64 = 1 << 32 | 1;
const TOPS: u64 = BOTTOMS << 31;

impl<const W: usize> Lanes<W> for Plain<W> {
    type Vector = [u64; W];

    #[inline(always)]
    fn load(self, words: &[u64; W]) -> [u64; W] {
        *words
    }

    #[inline(always)]
    fn store(self, vector: [u64; W]) -> [u64; W] {
        vector
    }

    #[inline(always)]
    fn splat(self, lane: u32) -> [u64; W] {
        [join([lane; 2]); W]
    }

    #[inline(always)]
    fn and(self, a: [u64; W], b: [u64; W]) -> [u64; W] {
        from_fn(|i| a[i] & b[i])
    }

    #[inline(always)]
    fn xor(self, a: [u64; W], b: [u64; W]) -> [u64; W] {
        from_fn(|i| a[i] ^ b[i])
    }

    #[inline(always)]
    fn add(self, a: [u64; W], b: [u64; W]) -> [u64; W] {
        from_fn(|i| join(from_fn(|half| split(a[i])[half].wrapping_add(split(b[i])[half]))))
    }

    /// Two lanes are compared in one word, so there is no single condition to branch on.
    #[inline(always)]
    fn equal(self, a: [u64; W], b: [u64; W]) -> [u64; W] {
        self.xor(a, b).map(|difference| {
            let tops = !(((difference & !TOPS) + !TOPS) | difference) & TOPS;
            tops | (tops - (tops >> 31))
        })
    }

    #[inline(always)]
    fn select(self, mask: [u64; W], yes: [u64; W], no: [u64; W]) -> [u64; W] {
        self.xor(no, self.and(mask, self.xor(yes, no)))
    }

    #[inline(always)]
    fn look_up(self, table: [u64; W], indices: [u64; W]) -> [u64; W] {
        let mask = |bit: u32| indices.map(|pair| (pair >> bit & BOTTOMS) * u64::from(u32::MAX));
        let mut candidates = table
            .map(split)
            .map(|[even, odd]| self.select(mask(0), self.splat(odd), self.splat(even)));
        for bit in 1..=W.ilog2() {
            for i in 0..W >> bit {
                candidates[i] = self.select(mask(bit), candidates[2 * i + 1], candidates[2 * i]);
            }
        }
        candidates[0]
    }

    #[inline(always)]
    fn rotate(self, mut vector: [u64; W], words: u32) -> [u64; W] {
        for bit in 0..W.ilog2() {
            let mask = [Mask::from_bit((words >> bit).into()).word(); W];
            vector = self.select(mask, from_fn(|i| vector[(i + (1 << bit)) % W]), vector);
        }
        vector
    }

    #[inline(always)]
    fn shift_right(self, low: [u64; W], high: [u64; W], bits: u32) -> [u64; W] {
        from_fn(|i| low[i] >> bits | high[i] << 1 << (63 - bits))
    }
}

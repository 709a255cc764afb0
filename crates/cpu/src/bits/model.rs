//! Vectors as plain arrays: the portable back end, and the model of every other.

use super::{ByteMap, Vector};
use core::array::from_fn;
use core::ops::{BitAnd, BitXor};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Model<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> BitXor for Model<WORDS> {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        Self(from_fn(|j| self.0[j] ^ other.0[j]))
    }
}

impl<const WORDS: usize> BitAnd for Model<WORDS> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|j| self.0[j] & other.0[j]))
    }
}

// SAFETY: the type is an array of words.
unsafe impl<const WORDS: usize> Vector for Model<WORDS> {
    type Token = ();
    const HARDWARE: bool = false;

    #[inline(never)]
    fn enter<R>((): (), body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(never)]
    fn clmul<const HALVES: i32>(mut self, other: Self) -> Self {
        for (a, b) in self.0.chunks_exact_mut(2).zip(other.0.chunks_exact(2)) {
            let product = clmul(a[HALVES as usize & 1], b[HALVES as usize >> 4]);
            (a[0], a[1]) = (product as u64, (product >> 64) as u64);
        }
        self
    }

    #[inline]
    fn funnel(self, high: Self, bits: u32) -> Self {
        Self(from_fn(|j| self.0[j] >> bits | high.0[j] << 1 << (63 - bits)))
    }

    #[inline]
    fn pick(self, other: Self, source: impl Fn(usize) -> usize) -> Self {
        Self(from_fn(|j| [self.0, other.0].as_flattened()[source(j)]))
    }

    #[inline]
    fn shuffle_bytes(self, source: [u8; 16]) -> Self {
        let mut words = [0; WORDS];
        for (out, lane) in words.chunks_exact_mut(2).zip(self.0.chunks_exact(2)) {
            for (j, from) in source.into_iter().enumerate().filter(|byte| byte.1 < 16) {
                out[j / 8] |= (lane[usize::from(from / 8)] >> (from % 8 * 8) & 0xff) << (j % 8 * 8);
            }
        }
        Self(words)
    }

    #[inline]
    fn map_bytes(self, map: &ByteMap) -> Self {
        let image = |word: u64, i: usize| {
            (word >> i & 0x0101_0101_0101_0101).wrapping_mul(map.images[i].into())
        };
        Self(self.0.map(|word| (0..8).fold(0, |sum, i| sum ^ image(word, i))))
    }
}

/// A carry-less product by integer products, with no table. Each factor keeps every fourth bit, so
/// that a column's sum has room for its carries. Sixteen terms would overflow that room, so the
/// lowest four bits of `a` go apart.
#[inline]
fn clmul(a: u64, b: u64) -> u128 {
    const COMB: u128 = u128::MAX / 15;
    let wide = |a: u64, b: u64| u128::from(a).wrapping_mul(b.into());
    let teeth = |word: u64, i: usize| word & (COMB as u64) << (i % 4);
    (0..4).fold(0, |product, k| {
        let columns = (0..4).fold(0, |sum, i| sum ^ wide(teeth(a & !15, i), teeth(b, 4 + k - i)));
        product ^ (columns & COMB << k) ^ wide(a & 15, teeth(b, k))
    })
}

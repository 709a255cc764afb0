//! Vectors of 128 bits on arm64.

use super::{ByteMap, Vector, register};
use crate::token::Pmull;
use core::arch::aarch64::*;

register! {
    Neon(uint64x2_t), Pmull, "neon,aes", veorq_u64, vandq_u64;

    fn clmul<const HALVES: i32>(self, other: Self) -> Self {
        let (a, b) = (self.word(HALVES as usize & 1), other.word(HALVES as usize >> 4));
        // SAFETY: `self` proves that the instructions exist.
        Self(unsafe { pmull(a, b) })
    }

    fn funnel(self, high: Self, bits: u32) -> Self {
        let bits = i64::from(bits);
        // SAFETY: `self` proves that the instructions exist.
        Self(unsafe {
            vorrq_u64(vshlq_u64(self.0, vdupq_n_s64(-bits)), vshlq_u64(high.0, vdupq_n_s64(64 - bits)))
        })
    }

    fn pick(self, other: Self, source: impl Fn(usize) -> usize) -> Self {
        let word = |j| [self, other][source(j) / 2].word(source(j) % 2);
        // SAFETY: `self` proves that the instructions exist.
        Self(unsafe { vcombine_u64(vcreate_u64(word(0)), vcreate_u64(word(1))) })
    }

    fn shuffle_bytes(self, source: [u8; 16]) -> Self {
        // SAFETY: `self` proves that the instructions exist, and `source` has 16 bytes.
        Self(unsafe {
            vreinterpretq_u64_u8(vqtbl1q_u8(vreinterpretq_u8_u64(self.0), vld1q_u8(source.as_ptr())))
        })
    }

    fn map_bytes(self, map: &ByteMap) -> Self {
        // SAFETY: `self` proves that the instructions exist, and each table has 16 bytes.
        Self(unsafe {
            let bytes = vreinterpretq_u8_u64(self.0);
            let low = vqtbl1q_u8(vld1q_u8(map.nibbles[0].as_ptr()), vandq_u8(bytes, vdupq_n_u8(15)));
            let high = vqtbl1q_u8(vld1q_u8(map.nibbles[1].as_ptr()), vshrq_n_u8::<4>(bytes));
            vreinterpretq_u64_u8(veorq_u8(low, high))
        })
    }

    fn select(self, yes: Self, no: Self) -> Self {
        // SAFETY: `self` proves that the instructions exist.
        Self(unsafe { vbslq_u64(self.0, yes.0, no.0) })
    }
}

/// These two intrinsics are only inlined into a function that has their features.
#[inline]
#[target_feature(enable = "neon,aes")]
fn pmull(a: u64, b: u64) -> uint64x2_t {
    vreinterpretq_u64_p128(vmull_p64(a, b))
}

impl Neon {
    #[inline(always)]
    fn word(self, j: usize) -> u64 {
        // SAFETY: `self` proves that the instructions exist.
        unsafe { [vgetq_lane_u64::<0>(self.0), vgetq_lane_u64::<1>(self.0)][j] }
    }
}

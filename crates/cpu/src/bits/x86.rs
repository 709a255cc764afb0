//! Vectors of 128, 256 and 512 bits on x86-64.

use super::{ByteMap, Vector, register};
use crate::token::{Avx2, Avx512, Vpclmul};
use core::arch::x86_64::*;
use core::array::from_fn;
use core::mem::transmute;

#[inline(always)]
fn lane(bytes: [u8; 16]) -> __m128i {
    // SAFETY: both are 16 plain bytes.
    unsafe { transmute(bytes) }
}

/// The body of [`Vector::settled`].
macro_rules! settle {
    ($vector:ident: $register:ty, $class:ident, $feature:literal) => {{
        #[inline]
        #[target_feature(enable = $feature)]
        fn settle(mut register: $register) -> $register {
            // SAFETY: the assembly is a comment.
            unsafe {
                core::arch::asm!("/* {0} */", inout($class) register, options(nomem, nostack, preserves_flags));
            }
            register
        }
        // SAFETY: the vector proves that the instructions exist.
        Self(unsafe { settle($vector.0) })
    }};
}

register! {
    Xmm(__m128i), Avx2, "avx2,bmi1,bmi2,pclmulqdq", _mm_xor_si128, _mm_and_si128;

    fn clmul<const HALVES: i32>(self, other: Self) -> Self {
        // SAFETY: `self` proves that the instructions exist.
        Self(unsafe { _mm_clmulepi64_si128::<HALVES>(self.0, other.0) })
    }

    fn funnel(self, high: Self, bits: u32) -> Self {
        // SAFETY: `self` proves that the instructions exist.
        Self(unsafe {
            let low = _mm_srlv_epi64(self.0, _mm_set1_epi64x(bits.into()));
            _mm_or_si128(low, _mm_sllv_epi64(high.0, _mm_set1_epi64x((64 - bits).into())))
        })
    }

    fn pick(self, other: Self, source: impl Fn(usize) -> usize) -> Self {
        let [a, b] = [[self.0, other.0][source(0) / 2], [self.0, other.0][source(1) / 2]];
        // SAFETY: `self` proves that the instructions exist.
        Self(unsafe {
            match (source(0) % 2, source(1) % 2) {
                (0, 0) => _mm_unpacklo_epi64(a, b),
                (0, _) => _mm_blend_epi32::<0b1100>(a, b),
                (_, 0) => _mm_alignr_epi8::<8>(b, a),
                _ => _mm_unpackhi_epi64(a, b),
            }
        })
    }

    fn shuffle_bytes(self, source: [u8; 16]) -> Self {
        // SAFETY: `self` proves that the instructions exist.
        Self(unsafe { _mm_shuffle_epi8(self.0, lane(source)) })
    }

    fn map_bytes(self, map: &ByteMap) -> Self {
        // SAFETY: `self` proves that the instructions exist.
        unsafe {
            let nibble = Self(_mm_set1_epi8(15));
            let (low, high) = (self & nibble, Self(_mm_srli_epi16::<4>(self.0)) & nibble);
            Self(_mm_shuffle_epi8(lane(map.nibbles[0]), low.0))
                ^ Self(_mm_shuffle_epi8(lane(map.nibbles[1]), high.0))
        }
    }
}

register! {
    Ymm(__m256i), Vpclmul, "avx2,bmi1,bmi2,pclmulqdq,vpclmulqdq", _mm256_xor_si256, _mm256_and_si256;

    fn clmul<const HALVES: i32>(self, other: Self) -> Self {
        // SAFETY: `self` proves that the instructions exist.
        Self(unsafe { _mm256_clmulepi64_epi128::<HALVES>(self.0, other.0) })
    }

    fn funnel(self, high: Self, bits: u32) -> Self {
        // SAFETY: `self` proves that the instructions exist.
        Self(unsafe {
            let low = _mm256_srlv_epi64(self.0, _mm256_set1_epi64x(bits.into()));
            _mm256_or_si256(low, _mm256_sllv_epi64(high.0, _mm256_set1_epi64x((64 - bits).into())))
        })
    }

    fn pick(self, other: Self, source: impl Fn(usize) -> usize) -> Self {
        let halves: [u32; 8] = from_fn(|j| (2 * source(j / 2) + j % 2) as u32);
        let second: [i64; 4] = from_fn(|j| -i64::from(source(j) >= 4));
        // SAFETY: `self` proves that the instructions exist, and the arrays are 32 plain bytes.
        Self(unsafe {
            let halves = transmute::<[u32; 8], __m256i>(halves);
            _mm256_blendv_epi8(
                _mm256_permutevar8x32_epi32(self.0, halves),
                _mm256_permutevar8x32_epi32(other.0, halves),
                transmute::<[i64; 4], __m256i>(second),
            )
        })
    }

    fn shuffle_bytes(self, source: [u8; 16]) -> Self {
        // SAFETY: `self` proves that the instructions exist.
        Self(unsafe { _mm256_shuffle_epi8(self.0, _mm256_broadcastsi128_si256(lane(source))) })
    }

    fn map_bytes(self, map: &ByteMap) -> Self {
        // SAFETY: `self` proves that the instructions exist.
        unsafe {
            let nibble = Self(_mm256_set1_epi8(15));
            let (low, high) = (self & nibble, Self(_mm256_srli_epi16::<4>(self.0)) & nibble);
            Self(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(lane(map.nibbles[0])), low.0))
                ^ Self(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(lane(map.nibbles[1])), high.0))
        }
    }

    fn settled(self) -> Self {
        settle!(self: __m256i, ymm_reg, "avx")
    }
}

register! {
    Zmm(__m512i), Avx512,
    "avx2,bmi1,bmi2,pclmulqdq,vpclmulqdq,gfni,avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2",
    _mm512_xor_si512, _mm512_and_si512;

    fn clmul<const HALVES: i32>(self, other: Self) -> Self {
        // SAFETY: `self` proves that the instructions exist.
        Self(unsafe { _mm512_clmulepi64_epi128::<HALVES>(self.0, other.0) })
    }

    fn funnel(self, high: Self, bits: u32) -> Self {
        // SAFETY: `self` proves that the instructions exist.
        Self(unsafe { _mm512_shrdv_epi64(self.0, high.0, _mm512_set1_epi64(bits.into())) })
    }

    fn pick(self, other: Self, source: impl Fn(usize) -> usize) -> Self {
        let source: [u64; 8] = from_fn(|j| source(j) as u64);
        // SAFETY: `self` proves that the instructions exist, and the array is 64 plain bytes.
        Self(unsafe {
            _mm512_permutex2var_epi64(self.0, transmute::<[u64; 8], __m512i>(source), other.0)
        })
    }

    fn shuffle_bytes(self, source: [u8; 16]) -> Self {
        // SAFETY: `self` proves that the instructions exist.
        Self(unsafe { _mm512_shuffle_epi8(self.0, _mm512_broadcast_i32x4(lane(source))) })
    }

    fn map_bytes(self, map: &ByteMap) -> Self {
        // SAFETY: `self` proves that the instructions exist.
        Self(unsafe {
            _mm512_gf2p8affine_epi64_epi8::<0>(self.0, _mm512_set1_epi64(map.matrix as i64))
        })
    }

    fn settled(self) -> Self {
        settle!(self: __m512i, zmm_reg, "avx512f")
    }

    fn select(self, yes: Self, no: Self) -> Self {
        // SAFETY: `self` proves that the instructions exist.
        Self(unsafe { _mm512_ternarylogic_epi64::<0xca>(self.0, yes.0, no.0) })
    }
}

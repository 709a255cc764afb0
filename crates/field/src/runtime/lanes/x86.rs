//! The lane primitives on AVX2 with FMA, and on AVX-512 with IFMA.
#![allow(unsafe_code)]

use super::vector::{Vector, double};
use core::arch::x86_64::*;
use core::mem::transmute;
use pqinv_cpu::token::{Avx2, Avx512};

/// Implements the methods of [`Vector`] for a token. Each body may use the token's instructions.
macro_rules! primitives {
    (
        $features:literal;
        $(fn $name:ident($($arg:tt: $type:ty),*) -> $out:ty $body:block)*
    ) => {
        #[inline(always)]
        fn enter<R>(self, body: impl FnOnce() -> R) -> R {
            #[inline(never)]
            #[target_feature(enable = $features)]
            fn enabled<R>(body: impl FnOnce() -> R) -> R {
                body()
            }
            // SAFETY: the token proves that the CPU has these features.
            unsafe { enabled(body) }
        }

        #[inline(always)]
        fn build(self, lane: impl Fn(usize) -> u64) -> Self::Word {
            let mut words = [0; Self::LANES];
            for (l, word) in words.iter_mut().enumerate() {
                *word = lane(l);
            }
            // SAFETY: any bits are valid in both types.
            unsafe { transmute::<[u64; Self::LANES], Self::Word>(words) }
        }

        #[inline(always)]
        fn visit(self, a: Self::Word, mut lane: impl FnMut(usize, u64)) {
            // SAFETY: any bits are valid in both types.
            let words = unsafe { transmute::<Self::Word, [u64; Self::LANES]>(a) };
            for (l, &word) in words.iter().enumerate() {
                lane(l, word);
            }
        }

        $(
            #[inline(always)]
            fn $name(self, $($arg: $type),*) -> $out {
                // SAFETY: the token proves that the CPU has the instructions; none touches memory.
                unsafe { $body }
            }
        )*
    };
}

impl Vector for Avx2 {
    const LANES: usize = 4;
    const WIDTH: usize = double::WIDTH;
    const BIAS: [u64; 2] = double::BIAS;

    type Word = __m256i;

    primitives! {
        "avx2,fma,bmi1,bmi2";
        fn add(a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi64(a, b) }
        fn sub(a: __m256i, b: __m256i) -> __m256i { _mm256_sub_epi64(a, b) }
        fn and(a: __m256i, b: __m256i) -> __m256i { _mm256_and_si256(a, b) }
        fn or(a: __m256i, b: __m256i) -> __m256i { _mm256_or_si256(a, b) }
        fn shl(a: __m256i, bits: usize) -> __m256i {
            _mm256_sllv_epi64(a, _mm256_set1_epi64x(bits as i64))
        }
        fn shr(a: __m256i, bits: usize) -> __m256i {
            _mm256_srlv_epi64(a, _mm256_set1_epi64x(bits as i64))
        }
        fn carry(a: __m256i) -> __m256i {
            // AVX2 has no signed shift of 64 bits, so move the value into the unsigned range.
            let shifted = _mm256_srli_epi64::<51>(_mm256_add_epi64(a, _mm256_set1_epi64x(i64::MIN)));
            _mm256_sub_epi64(shifted, _mm256_set1_epi64x(1 << (63 - 51)))
        }
        fn select(sign: __m256i, yes: __m256i, no: __m256i) -> __m256i {
            let (yes, no) = (_mm256_castsi256_pd(yes), _mm256_castsi256_pd(no));
            _mm256_castpd_si256(_mm256_blendv_pd(no, yes, _mm256_castsi256_pd(sign)))
        }
        fn factor(limb: __m256i) -> __m256i {
            let unit = _mm256_set1_pd(double::UNIT);
            _mm256_castpd_si256(_mm256_sub_pd(_mm256_or_pd(_mm256_castsi256_pd(limb), unit), unit))
        }
        fn mul_add(sums: [__m256i; 2], a: __m256i, b: __m256i) -> [__m256i; 2] {
            let (a, b) = (_mm256_castsi256_pd(a), _mm256_castsi256_pd(b));
            let high = _mm256_fmadd_pd(a, b, _mm256_set1_pd(double::HIGH));
            let rest = _mm256_sub_pd(_mm256_set1_pd(double::HIGH + double::LOW), high);
            let low = _mm256_fmadd_pd(a, b, rest);
            [
                _mm256_add_epi64(sums[0], _mm256_castpd_si256(low)),
                _mm256_add_epi64(sums[1], _mm256_castpd_si256(high)),
            ]
        }
    }
}

impl Vector for Avx512 {
    const LANES: usize = 8;
    const WIDTH: usize = 52;
    const BIAS: [u64; 2] = [0; 2];

    type Word = __m512i;

    primitives! {
        "avx512f,avx512dq,avx512vl,avx512ifma,bmi1,bmi2";
        fn add(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi64(a, b) }
        fn sub(a: __m512i, b: __m512i) -> __m512i { _mm512_sub_epi64(a, b) }
        fn and(a: __m512i, b: __m512i) -> __m512i { _mm512_and_si512(a, b) }
        fn or(a: __m512i, b: __m512i) -> __m512i { _mm512_or_si512(a, b) }
        fn shl(a: __m512i, bits: usize) -> __m512i {
            _mm512_sllv_epi64(a, _mm512_set1_epi64(bits as i64))
        }
        fn shr(a: __m512i, bits: usize) -> __m512i {
            _mm512_srlv_epi64(a, _mm512_set1_epi64(bits as i64))
        }
        fn carry(a: __m512i) -> __m512i { _mm512_srai_epi64::<52>(a) }
        fn select(sign: __m512i, yes: __m512i, no: __m512i) -> __m512i {
            _mm512_mask_blend_epi64(_mm512_movepi64_mask(sign), no, yes)
        }
        fn mul_add(sums: [__m512i; 2], a: __m512i, b: __m512i) -> [__m512i; 2] {
            [_mm512_madd52lo_epu64(sums[0], a, b), _mm512_madd52hi_epu64(sums[1], a, b)]
        }
    }

    #[inline(always)]
    fn factor(self, limb: __m512i) -> __m512i {
        limb
    }
}

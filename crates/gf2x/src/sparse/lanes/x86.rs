//! The primitives in AVX2 and in AVX-512.
#![allow(unsafe_code)]

use super::{Kernel, Lanes};
use core::arch::x86_64::*;
use core::mem::transmute;
use pqinv_cpu::token::{Avx2, Avx512};

pub(super) fn on_avx2(token: Avx2, kernel: impl Kernel) {
    #[target_feature(enable = "avx2,bmi2")]
    fn run(token: Avx2, kernel: impl Kernel) {
        kernel.run(token);
    }
    // SAFETY: the token proves the target features.
    unsafe { run(token, kernel) }
}

pub(super) fn on_avx512(token: Avx512, kernel: impl Kernel) {
    #[target_feature(enable = "avx512f,avx512dq,avx512vbmi2,bmi2")]
    fn run(token: Avx512, kernel: impl Kernel) {
        kernel.run(token);
    }
    // SAFETY: the token proves the target features.
    unsafe { run(token, kernel) }
}

/// `bits` in every word, unknown to the optimiser. It would otherwise shift by one count for all the
/// words, which takes constant time too, but which valgrind reports when the count is secret.
#[inline]
#[target_feature(enable = "avx2")]
fn shift_counts(bits: u32) -> __m256i {
    let mut counts = _mm256_set1_epi64x(bits.into());
    // SAFETY: the assembly is a comment.
    unsafe {
        core::arch::asm!("/* {0} */", inout(ymm_reg) counts, options(pure, nomem, nostack, preserves_flags));
    }
    counts
}

/// Methods of a token, each one expression of intrinsics.
macro_rules! primitives {
    ($(fn $name:ident($token:ident, $($input:ident: $type:ty),*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name($token, $($input: $type),*) -> $output {
            // SAFETY: the token proves the instructions, and none of them touches memory. Vectors
            // and arrays of words are valid for every bit pattern.
            unsafe { $body }
        }
    )*};
}

impl Lanes<4> for Avx2 {
    type Vector = __m256i;

    primitives! {
        fn load(self, words: &[u64; 4]) -> __m256i { transmute::<[u64; 4], __m256i>(*words) }
        fn store(self, vector: __m256i) -> [u64; 4] { transmute::<__m256i, [u64; 4]>(vector) }
        fn splat(self, lane: u32) -> __m256i { _mm256_set1_epi32(lane as i32) }
        fn and(self, a: __m256i, b: __m256i) -> __m256i { _mm256_and_si256(a, b) }
        fn xor(self, a: __m256i, b: __m256i) -> __m256i { _mm256_xor_si256(a, b) }
        fn add(self, a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi32(a, b) }
        fn equal(self, a: __m256i, b: __m256i) -> __m256i { _mm256_cmpeq_epi32(a, b) }
        fn select(self, mask: __m256i, yes: __m256i, no: __m256i) -> __m256i {
            _mm256_blendv_epi8(no, yes, mask)
        }
        fn look_up(self, table: __m256i, indices: __m256i) -> __m256i {
            _mm256_permutevar8x32_epi32(table, indices)
        }
        fn rotate(self, vector: __m256i, words: u32) -> __m256i {
            _mm256_permutevar8x32_epi32(vector, self.count_from(2 * words))
        }
        fn shift_right(self, low: __m256i, high: __m256i, bits: u32) -> __m256i {
            let kept = _mm256_srlv_epi64(low, shift_counts(bits));
            _mm256_or_si256(kept, _mm256_sllv_epi64(high, shift_counts(64 - bits)))
        }
    }
}

impl Lanes<8> for Avx512 {
    type Vector = __m512i;

    primitives! {
        fn load(self, words: &[u64; 8]) -> __m512i { transmute::<[u64; 8], __m512i>(*words) }
        fn store(self, vector: __m512i) -> [u64; 8] { transmute::<__m512i, [u64; 8]>(vector) }
        fn splat(self, lane: u32) -> __m512i { _mm512_set1_epi32(lane as i32) }
        fn and(self, a: __m512i, b: __m512i) -> __m512i { _mm512_and_si512(a, b) }
        fn xor(self, a: __m512i, b: __m512i) -> __m512i { _mm512_xor_si512(a, b) }
        fn add(self, a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi32(a, b) }
        fn equal(self, a: __m512i, b: __m512i) -> __m512i {
            _mm512_movm_epi32(_mm512_cmpeq_epi32_mask(a, b))
        }
        // Not a blend: the compiler may fold that into a masked load, whose time can depend on the
        // mask.
        fn select(self, mask: __m512i, yes: __m512i, no: __m512i) -> __m512i {
            _mm512_ternarylogic_epi32::<0xca>(mask, yes, no)
        }
        fn look_up(self, table: __m512i, indices: __m512i) -> __m512i {
            _mm512_permutexvar_epi32(indices, table)
        }
        fn rotate(self, vector: __m512i, words: u32) -> __m512i {
            _mm512_permutexvar_epi32(self.count_from(2 * words), vector)
        }
        fn shift_right(self, low: __m512i, high: __m512i, bits: u32) -> __m512i {
            _mm512_shrdv_epi64(low, high, _mm512_set1_epi64(bits.into()))
        }
        fn full_add(self, a: __m512i, b: __m512i, c: __m512i) -> [__m512i; 2] {
            [_mm512_ternarylogic_epi32::<0x96>(a, b, c), _mm512_ternarylogic_epi32::<0xe8>(a, b, c)]
        }
    }
}

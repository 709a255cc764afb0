//! One limb of every lane, and the operations that move lanes about.

use crate::fixed::{LaneMask, MAX_LANES};
use pqinv_cpu::token::{Avx2, Avx512};
use pqinv_cpu::{Backend, Engine, Mask};
use zeroize::DefaultIsZeroes;

/// A vector register's worth of words.
pub trait Row: DefaultIsZeroes + Send + Sync + AsRef<[u64]> + AsMut<[u64]> + 'static {
    /// The proof that the instructions may run.
    type Token: Copy + Send + Sync;
    const BACKEND: Backend;
    const LANES: usize = size_of::<Self>() / 8;

    fn token(engine: Engine) -> Option<Self::Token>;
    /// The integer that a limb holds.
    fn value(word: u64) -> i64;
    /// Where the mask is set, lane `l` of each target becomes lane `from[l] % LANES` of its source.
    fn permute(_: Self::Token, mask: LaneMask, from: [u8; 8], target: &mut [Self], source: &[Self]);
    /// Exchanges the lanes where the mask is set.
    fn swap(_: Self::Token, mask: LaneMask, a: &mut [Self], b: &mut [Self]);
}

/// [`Row::permute`] without vector instructions.
pub fn permute<R: Row>(mask: LaneMask, from: [u8; MAX_LANES], target: &mut [R], source: &[R]) {
    for (lane, from) in from.into_iter().enumerate().take(R::LANES) {
        for other in 0..R::LANES {
            let wanted =
                mask.lane(lane) & Mask::equal(u64::from(from) % R::LANES as u64, other as u64);
            for (target, source) in target.iter_mut().zip(source) {
                let word = &mut target.as_mut()[lane];
                *word = wanted.select(source.as_ref()[other], *word);
            }
        }
    }
}

/// [`Row::swap`] without vector instructions.
pub fn swap<R: Row>(mask: LaneMask, a: &mut [R], b: &mut [R]) {
    for (a, b) in a.iter_mut().zip(b) {
        for (lane, (a, b)) in a.as_mut().iter_mut().zip(b.as_mut()).enumerate() {
            (*a, *b) = (mask.lane(lane).select(*b, *a), mask.lane(lane).select(*a, *b));
        }
    }
}

macro_rules! row {
    ($name:ident, $lanes:literal, $align:literal, $token:ident, $native:ident, $value:expr) => {
        #[derive(Clone, Copy, Default)]
        #[repr(C, align($align))]
        pub struct $name(pub [u64; $lanes]);

        impl DefaultIsZeroes for $name {}

        impl AsRef<[u64]> for $name {
            fn as_ref(&self) -> &[u64] {
                &self.0
            }
        }

        impl AsMut<[u64]> for $name {
            fn as_mut(&mut self) -> &mut [u64] {
                &mut self.0
            }
        }

        impl Row for $name {
            type Token = $token;
            const BACKEND: Backend = Backend::$token;

            fn token(engine: Engine) -> Option<$token> {
                $token::of(engine)
            }

            #[inline]
            fn value(word: u64) -> i64 {
                $value(word)
            }

            fn permute(
                _: $token,
                mask: LaneMask,
                from: [u8; 8],
                target: &mut [Self],
                source: &[Self],
            ) {
                #[cfg(target_arch = "x86_64")]
                // SAFETY: the token proves that the CPU has the instructions.
                unsafe {
                    $native::permute(mask, from, target, source)
                }
                #[cfg(not(target_arch = "x86_64"))]
                permute(mask, from, target, source)
            }

            fn swap(_: $token, mask: LaneMask, a: &mut [Self], b: &mut [Self]) {
                #[cfg(target_arch = "x86_64")]
                // SAFETY: the token proves that the CPU has the instructions.
                unsafe {
                    $native::swap(mask, a, b)
                }
                #[cfg(not(target_arch = "x86_64"))]
                swap(mask, a, b)
            }
        }
    };
}

row!(Row4, 4, 32, Avx2, avx2, |word| f64::from_bits(word) as i64);
row!(Row8, 8, 64, Avx512, avx512, |word| word as i64);

/// Lets intrinsics work on a row in place.
#[cfg(target_arch = "x86_64")]
macro_rules! as_vector {
    ($row:ty, $vector:ty) => {
        fn get(row: &$row) -> $vector {
            // SAFETY: both types are plain bits of one size.
            unsafe { core::mem::transmute(*row) }
        }

        fn put(vector: $vector) -> $row {
            // SAFETY: both types are plain bits of one size.
            unsafe { core::mem::transmute(vector) }
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use super::{LaneMask, Row4};
    use core::arch::x86_64::*;

    as_vector!(Row4, __m256i);

    #[target_feature(enable = "avx2")]
    fn spread(mask: LaneMask) -> __m256i {
        get(&Row4(core::array::from_fn(|lane| mask.lane(lane).word())))
    }

    #[target_feature(enable = "avx2")]
    pub fn permute(mask: LaneMask, from: [u8; 8], target: &mut [Row4], source: &[Row4]) {
        // AVX2 permutes halves of lanes.
        let halves = core::array::from_fn(|lane| u64::from(from[lane]) * 0x2_0000_0002 + (1 << 32));
        let (mask, halves) = (spread(mask), get(&Row4(halves)));
        for (target, source) in target.iter_mut().zip(source) {
            let moved = _mm256_permutevar8x32_epi32(get(source), halves);
            *target = put(_mm256_blendv_epi8(get(target), moved, mask));
        }
    }

    #[target_feature(enable = "avx2")]
    pub fn swap(mask: LaneMask, a: &mut [Row4], b: &mut [Row4]) {
        let mask = spread(mask);
        for (a, b) in a.iter_mut().zip(b) {
            let (x, y) = (get(a), get(b));
            (*a, *b) = (put(_mm256_blendv_epi8(x, y, mask)), put(_mm256_blendv_epi8(y, x, mask)));
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use super::{LaneMask, Row8};
    use core::arch::x86_64::*;

    as_vector!(Row8, __m512i);

    /// Each bit of the result is that of the second operand where the first is set, or else the third's.
    const SELECT: i32 = 0xca;

    /// A vector that the optimiser cannot tell for a mask. It would turn a blend under a mask
    /// register into a masked store, and then which bytes are written would depend on the secret.
    #[target_feature(enable = "avx512f")]
    fn spread(mask: LaneMask) -> __m512i {
        let mut vector = _mm512_maskz_set1_epi64(mask.bits(), -1);
        // SAFETY: the assembly is a comment.
        unsafe {
            core::arch::asm!("/* {0} */", inout(zmm_reg) vector, options(pure, nomem, nostack, preserves_flags));
        }
        vector
    }

    #[target_feature(enable = "avx512f")]
    pub fn permute(mask: LaneMask, from: [u8; 8], target: &mut [Row8], source: &[Row8]) {
        let (mask, from) = (spread(mask), get(&Row8(from.map(u64::from))));
        for (target, source) in target.iter_mut().zip(source) {
            let moved = _mm512_permutexvar_epi64(from, get(source));
            *target = put(_mm512_ternarylogic_epi64::<SELECT>(mask, moved, get(target)));
        }
    }

    #[target_feature(enable = "avx512f")]
    pub fn swap(mask: LaneMask, a: &mut [Row8], b: &mut [Row8]) {
        let mask = spread(mask);
        for (a, b) in a.iter_mut().zip(b) {
            let (x, y) = (get(a), get(b));
            *a = put(_mm512_ternarylogic_epi64::<SELECT>(mask, y, x));
            *b = put(_mm512_ternarylogic_epi64::<SELECT>(mask, x, y));
        }
    }
}

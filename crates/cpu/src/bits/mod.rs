//! Vector primitives for binary polynomials, each with a software model.
//!
//! A kernel is written once, over [`Vector`], and [`dispatch`] picks the type for an engine.

#[cfg(target_arch = "aarch64")]
mod arm;
mod buffer;
mod byte_map;
mod model;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use buffer::Buffer;
pub use byte_map::ByteMap;

use crate::Engine;
use core::ops::{BitAnd, BitXor};
use model::Model;

/// One, two or four lanes of 128 bits. A value proves that its instructions may run.
///
/// No method has a branch or an address that depends on the bits of a vector.
///
/// # Safety
///
/// The type is laid out as [`Self::WORDS`] words, and every bit pattern is valid.
pub unsafe trait Vector:
    Copy + BitXor<Output = Self> + BitAnd<Output = Self> + 'static
{
    /// What it takes to make a vector from nothing.
    type Token: Copy + Send + Sync;
    /// The number of 64-bit words.
    const WORDS: usize = size_of::<Self>() / 8;
    /// The number of 128-bit lanes.
    const LANES: usize = Self::WORDS / 2;
    /// Whether [`Self::clmul`] is an instruction, and not software.
    const HARDWARE: bool = true;

    /// Calls `body` out of line, with the target features on. Mark it `#[inline(always)]`, as also
    /// all that it calls: elsewhere each primitive turns into a call.
    fn enter<R>(token: Self::Token, body: impl FnOnce() -> R) -> R;

    /// In each lane, the carry-less product of two words. Bit 0 of `HALVES` picks the word of
    /// `self`, and bit 4 that of `other`.
    fn clmul<const HALVES: i32>(self, other: Self) -> Self;

    /// In each word, the low half of `(high, self) >> bits`, for `bits` below 64.
    fn funnel(self, high: Self, bits: u32) -> Self;

    /// Word j is word `source(j)` of `self` followed by `other`. Fast if `source` folds to constants.
    fn pick(self, other: Self, source: impl Fn(usize) -> usize) -> Self;

    /// In each lane, byte j is byte `source[j]`, or zero where that is 128.
    fn shuffle_bytes(self, source: [u8; 16]) -> Self;

    /// Applies a linear map to each byte.
    fn map_bytes(self, map: &ByteMap) -> Self;

    /// The bits of `yes` where `self` is set, and those of `no` elsewhere.
    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        no ^ (self & (yes ^ no))
    }

    /// The same vector, computed by this point. The compiler would otherwise gather long sums at
    /// their last term, and spill all the others while they wait.
    #[inline(always)]
    fn settled(self) -> Self {
        self
    }

    /// Zero, with this vector standing in for the token.
    #[inline(always)]
    fn cleared(self) -> Self {
        // SAFETY: every bit pattern is valid.
        unsafe { core::mem::zeroed() }
    }

    /// `word` in every place.
    #[inline(always)]
    fn splat(token: Self::Token, word: u64) -> Self {
        Self::load(token, &[word; 8])
    }

    /// Reads the first words of a slice, at any alignment.
    #[inline(always)]
    fn load(_: Self::Token, words: &[u64]) -> Self {
        // SAFETY: the slice is as long as the vector, and every bit pattern is valid.
        unsafe { words[..Self::WORDS].as_ptr().cast::<Self>().read_unaligned() }
    }

    /// Writes the first words of a slice, at any alignment.
    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        // SAFETY: the slice is as long as the vector, which has no padding.
        unsafe { words[..Self::WORDS].as_mut_ptr().cast::<Self>().write_unaligned(self) }
    }

    /// The whole vectors of an aligned slice, such as a [`Buffer`].
    #[inline(always)]
    fn view(_: Self::Token, words: &[u64]) -> &[Self] {
        let start = words.as_ptr().cast::<Self>();
        assert!(start.is_aligned());
        // SAFETY: the vectors are aligned and lie inside `words`, and every bit pattern is valid.
        unsafe { core::slice::from_raw_parts(start, words.len() / Self::WORDS) }
    }

    /// Like [`Self::view`], for writing.
    #[inline(always)]
    fn view_mut(_: Self::Token, words: &mut [u64]) -> &mut [Self] {
        let start = words.as_mut_ptr().cast::<Self>();
        assert!(start.is_aligned());
        // SAFETY: as in `view`, and a vector has no padding.
        unsafe { core::slice::from_raw_parts_mut(start, words.len() / Self::WORDS) }
    }
}

/// Work that can be done on any kind of vector.
pub trait Task {
    /// What the work gives.
    type Output;

    /// Does the work.
    fn run<V: Vector>(self, token: V::Token) -> Self::Output;
}

/// Runs a task on the widest vectors that the engine allows.
pub fn dispatch<T: Task>(engine: Engine, task: T) -> T::Output {
    #[cfg(target_arch = "x86_64")]
    if let Some(token) = crate::token::Avx512::of(engine) {
        return task.run::<x86::Zmm>(token);
    } else if let Some(token) = crate::token::Vpclmul::of(engine) {
        return task.run::<x86::Ymm>(token);
    } else if let Some(token) = crate::token::Avx2::of(engine) {
        return task.run::<x86::Xmm>(token);
    }
    #[cfg(target_arch = "aarch64")]
    if let Some(token) = crate::token::Pmull::of(engine) {
        return task.run::<arm::Neon>(token);
    }
    match engine.modelled() {
        #[cfg(feature = "model")]
        Some(crate::Backend::Avx512) => task.run::<Model<8>>(()),
        #[cfg(feature = "model")]
        Some(crate::Backend::Avx2) => task.run::<Model<4>>(()),
        _ => task.run::<Model<2>>(()),
    }
}

/// Makes the calling function align its frame for `T`. The compiler would otherwise spill vectors
/// across cache lines.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
fn align_frame<T>() {
    let anchor = core::mem::MaybeUninit::<T>::uninit();
    // SAFETY: the assembly is a comment.
    unsafe {
        core::arch::asm!("/* {0} */", in(reg) &anchor, options(readonly, nostack, preserves_flags))
    };
}

/// Defines a vector over a register type, with the items that differ only in their names.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! register {
    ($name:ident($register:ty), $token:ty, $features:literal, $xor:ident, $and:ident; $($item:item)*) => {
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub(super) struct $name($register);

        impl core::ops::BitXor for $name {
            type Output = Self;

            #[inline(always)]
            fn bitxor(self, other: Self) -> Self {
                // SAFETY: `self` proves that the instructions exist.
                Self(unsafe { $xor(self.0, other.0) })
            }
        }

        impl core::ops::BitAnd for $name {
            type Output = Self;

            #[inline(always)]
            fn bitand(self, other: Self) -> Self {
                // SAFETY: `self` proves that the instructions exist.
                Self(unsafe { $and(self.0, other.0) })
            }
        }

        // SAFETY: the type is one register of plain integers.
        unsafe impl Vector for $name {
            type Token = $token;

            #[inline(always)]
            fn enter<R>(_: $token, body: impl FnOnce() -> R) -> R {
                #[target_feature(enable = $features)]
                #[inline(never)]
                fn enabled<R>(body: impl FnOnce() -> R) -> R {
                    super::align_frame::<$register>();
                    body()
                }
                // SAFETY: the token proves that the features exist.
                unsafe { enabled(body) }
            }

            $(#[inline(always)] $item)*
        }
    };
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use register;

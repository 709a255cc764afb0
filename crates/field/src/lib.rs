//! Prime fields and modular inversion.
#![no_std]

extern crate alloc;

pub mod batch;
pub mod fermat;
#[cfg(feature = "ff")]
pub mod ff;
pub mod fixed;
pub mod gcd;
pub mod inverter;
pub mod limbs;
mod method;
pub mod ring;
pub mod runtime;

pub use method::{Batching, Method};

/// The length of the longest modulus, in bits.
pub const MAX_BITS: usize = 4096;
/// The length of the longest modulus, in 64-bit limbs.
pub const MAX_LIMBS: usize = MAX_BITS / 64;

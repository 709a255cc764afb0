//! Fp and Fp2 for the primes 2^a·3^b − 1, on one element at a time or on several lanes.
//!
//! Code is written once over a [`Kernel`]. Everything is constant time. `docs/kernels.md` has the
//! representations.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod adx;
mod derive;
mod element;
pub(crate) mod kernel;
#[cfg(any(target_arch = "x86_64", feature = "model"))]
pub(crate) mod lanes;
mod mask;
mod portable;
mod prime;
mod single;
#[cfg(test)]
mod tests;

pub use element::{Factor, Fp, Fp2, Sum};
pub use kernel::{Kernel, MAX_LANES};
#[cfg(any(target_arch = "x86_64", feature = "model"))]
pub use lanes::{Fma, Ifma, Lanes};
pub use mask::LaneMask;
pub use prime::*;
pub use single::Single;

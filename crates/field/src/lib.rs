//! Prime fields and modular inversion.
#![no_std]

extern crate alloc;

pub mod fixed;
#[doc(hidden)]
pub mod limbs;

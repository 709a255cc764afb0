//! Fast inversion for post-quantum cryptography.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

pub mod bike;
pub mod field;
pub mod ring;
pub mod text;

pub use pqinv_cpu::{Backend, BackendError, Engine};

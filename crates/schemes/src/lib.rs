//! Protocol logic, on bytes. The files that hold keys and signatures are `pqinv`'s concern.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod bike;
mod error;
mod hash;
#[cfg(feature = "insecure")]
mod insecure;
pub mod isosig;
mod reader;
mod subgroups;

pub use error::Error;
pub use hash::{Digest, Hasher};
#[cfg(feature = "insecure")]
pub use insecure::{encryption, identification, sidh, sike, yoo};
pub use pqinv_isogeny::{Batching, Context, Fault, Method, Prime, Tally};

/// How many messages share lanes and inversions. More would gain nothing, and memory stays flat.
const MESSAGES_AT_ONCE: usize = 8;

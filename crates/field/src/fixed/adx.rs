//! The generated products of one element, on MULX and ADX.
// Rust returns an array as C does a large structure.
#![allow(improper_ctypes_definitions)]

use super::kernel::Pair;
use super::prime::sealed::Constants;
use super::{P434, P503, P610, P751, Prime};

/// Two functions that need the [`Adx`](pqinv_cpu::token::Adx) token, and nothing else, to be safe.
pub struct Products<W> {
    /// ab/R.
    pub mul: unsafe extern "sysv64" fn(a: &W, b: &W) -> W,
    /// (a₀b + a₁c)/R.
    pub dot: unsafe extern "sysv64" fn(a: &Pair<W>, b: &W, c: &W) -> W,
}

include!(concat!(env!("OUT_DIR"), "/adx.rs"));

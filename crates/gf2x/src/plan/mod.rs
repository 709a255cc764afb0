//! The planners: each turns the length n of the exponent into an addition chain.

mod decomposition;
mod published;
mod search;
mod short;

pub use decomposition::Decomposition;
pub(crate) use short::short_chain;

use crate::Algorithm;
use alloc::{string::String, vec::Vec};

/// An addition chain from 1.
pub(crate) struct Chain {
    /// Each (j, k) stands for β(j + k) = β(j)^(2^k) · β(k): one product and k squarings.
    pub steps: Vec<(usize, usize)>,
    /// How n was decomposed, for a reader.
    pub summary: String,
}

/// The published decomposition if there is one, and otherwise the best that a search finds. `None`
/// for an algorithm that is not defined by a decomposition.
pub(crate) fn decompose(algorithm: Algorithm, r: usize, n: usize) -> Option<Decomposition> {
    published::decomposition(algorithm, r).or_else(|| search::decomposition(algorithm, n))
}

/// The products of the binary method for m.
fn binary_cost(m: usize) -> u32 {
    m.ilog2() + m.count_ones() - 1
}

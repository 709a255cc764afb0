//! Constant-time kernels for polynomials that are given by a secret list of positions: what
//! sampling and bit-flipping decoders need beside the ring.

mod barrel;
mod counter;
mod lanes;
mod positions;
mod schedule;

pub use counter::Counter;
pub use positions::{make_distinct, positions_of, set_bits, weight};

#[cfg(test)]
mod tests;

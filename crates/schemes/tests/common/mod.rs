//! What the tests of the isogeny schemes share.
#![allow(dead_code)]

pub mod official;

use pqinv_cpu::Engine;
use pqinv_schemes::Context;
use rand::{SeedableRng, rngs::StdRng};

pub fn cx() -> Context<'static> {
    Context::new(Engine::new())
}

pub fn rng(seed: u64) -> StdRng {
    StdRng::seed_from_u64(seed)
}

/// The bytes with one bit flipped.
pub fn flipped(bytes: &[u8], bit: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[bit / 8] ^= 1 << (bit % 8);
    bytes
}

/// No bytes, one too few, and one too many.
pub fn misfits(bytes: &[u8]) -> [Vec<u8>; 3] {
    [vec![], bytes[..bytes.len() - 1].to_vec(), [bytes, &[0]].concat()]
}

/// The encoding of re + im·i at a prime whose elements have `len` bytes.
pub fn small(len: usize, re: u8, im: u8) -> Vec<u8> {
    let mut bytes = vec![0; len];
    (bytes[0], bytes[len / 2]) = (re, im);
    bytes
}

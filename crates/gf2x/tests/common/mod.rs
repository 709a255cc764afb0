//! Schoolbook arithmetic on one byte a coefficient, which shares nothing with the crate.

use pqinv_gf2x::{Poly, Ring};
use rand::{RngExt, rngs::StdRng};

pub fn exponents(a: &Poly) -> impl Iterator<Item = usize> {
    (0..a.r()).filter(|&i| a.coefficient(i))
}

pub fn random(ring: &Ring, rng: &mut StdRng) -> Poly {
    ring.from_exponents_vartime((0..ring.r()).filter(|_| rng.random()))
}

pub fn schoolbook(ring: &Ring, a: &Poly, b: &Poly) -> Poly {
    let r = ring.r();
    let b: Vec<u8> = (0..r).map(|i| b.coefficient(i).into()).collect();
    let mut wide = vec![0; 2 * r];
    for i in exponents(a) {
        wide[i..].iter_mut().zip(&b).for_each(|(c, b)| *c ^= b);
    }
    ring.from_exponents_vartime((0..2 * r).filter(|&i| wide[i] == 1))
}

/// Every word boundary up to the first split, and the splits from there on, with their neighbours.
pub fn boundaries() -> impl Iterator<Item = usize> {
    let words = (1..=64).chain((80..=272).step_by(16)).chain([65, 66, 97, 98, 99, 320, 384]);
    words.flat_map(|words| [64 * words - 1, 64 * words, 64 * words + 1])
}

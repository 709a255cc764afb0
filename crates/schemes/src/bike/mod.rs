//! BIKE 5.1, a key encapsulation on quasi-cyclic codes, with the bytes of liboqs.
//!
//! The secret key is two sparse polynomials h0 and h1, and the public key is h = h1/h0. A ciphertext
//! hides a sparse error (e0, e1) as e0 + e1·h, which only the holder of h0 and h1 can decode.

mod decoder;
mod encapsulation;
mod error;
mod generation;
mod import;
mod keys;
mod level;
mod sampler;

pub use decoder::decode;
pub use error::Error;
pub use keys::{Bike, PublicKey, SecretKey};
pub use level::Level;

/// The bytes of a seed, a message m, σ and a shared secret.
const SECRET_LEN: usize = 32;

type Secret = zeroize::Zeroizing<[u8; SECRET_LEN]>;

/// Whether two polynomials are equal.
fn equal(a: &pqinv_gf2x::Poly, b: &pqinv_gf2x::Poly) -> pqinv_cpu::Mask {
    let pairs = a.words().iter().zip(b.words());
    pqinv_cpu::Mask::is_zero(pairs.fold(0, |difference, (a, b)| difference | (a ^ b)))
}

//! isosig: Fiat–Shamir over the proof of isogeny knowledge of Basso et al., "Supersingular curves
//! you can trust". It reveals no image of a torsion point, so the 2022 attacks do not apply.
//!
//! It is research grade, unaudited and no standard. docs/security.md lists the rules that its
//! safety rests on; the comments here cite them by number.

mod keys;
mod proof;
mod square;
#[cfg(test)]
mod tests;

pub use keys::{PublicKey, SecretKey};

use crate::{Prime, seed::SEED_LEN};
use square::Side;

/// λ/8, the length of an opening. Salts and hashes are twice as long.
fn opening_len(prime: Prime) -> usize {
    match prime {
        Prime::P751 => 32,
        Prime::P610 => 24,
        _ => 16,
    }
}

fn hash_len(prime: Prime) -> usize {
    2 * opening_len(prime)
}

/// The number of rounds: the least n with (2/3)^n ≤ 2^−λ.
pub fn rounds(prime: Prime) -> usize {
    // log2(3/2) is 0.584962 and a little more.
    (8 * opening_len(prime) * 1_000_000).div_ceil(584_962)
}

/// The length of a secret key.
pub fn secret_key_len(_: Prime) -> usize {
    SEED_LEN
}

/// The length of a public key.
pub fn public_key_len(prime: Prime) -> usize {
    prime.element_len()
}

/// The mean length of a signature.
pub fn mean_signature_len(prime: Prime) -> usize {
    let three_rounds: usize = Side::ALL.map(|side| proof::response_len(prime, side)).iter().sum();
    2 * hash_len(prime) + rounds(prime) * three_rounds / 3
}

fn hash(prime: Prime, purpose: &str) -> crate::hash::Hash {
    crate::hash::Hash::new("isosig", prime, purpose)
}

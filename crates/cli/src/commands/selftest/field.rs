//! Field inversion: known answers, and on fresh input the agreement of unrelated algorithms.

use crate::error::{Error, Result};
use crate::random::Random;
use pqinv::Engine;
use pqinv::field::{Algorithm, Field};
use rand_core::Rng;

/// Enough elements to fill the lanes twice, and part of them once more.
const COUNT: usize = 35;

/// A prime for each kind of kernel: whether it is taken as Fp2, a value, and its inverse by PARI/GP.
const KNOWN: [(&str, bool, &str, &str); 4] = [
    ("431", false, "2", "216"),
    ("431", true, "3 + 5*i", "317 + 190*i"),
    (
        "2^255-19",
        false,
        "0x13",
        "0x2f286bca1af286bca1af286bca1af286bca1af286bca1af286bca1af286bca14",
    ),
    (
        "p434",
        true,
        "0x3 + 0x5*i",
        "0x52f585bfaf11978e86907c7edf1bc6e877029dd855eaf09c734e4e8f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f \
         + 0x31c6837302a427bbea56b118ec43ddbeadce5eb50059c39111fbc8bc3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c*i",
    ),
];

pub fn check(engine: Engine, rng: &mut Random) -> Result<()> {
    for (prime, quadratic, value, inverse) in KNOWN {
        let modulus = prime.parse()?;
        let field = if quadratic { Field::quadratic(modulus)? } else { Field::new(modulus) };
        let (mut values, mut known) = (Vec::new(), Vec::new());
        field.push_text(&mut values, value)?;
        field.push_text(&mut known, inverse)?;
        values.resize_with(COUNT * field.element_limbs(), || rng.next_u64());

        let mut agreed = None;
        for &algorithm in Algorithm::ALL {
            if !quadratic && matches!(algorithm, Algorithm::Partial | Algorithm::PartialBatched) {
                continue;
            }
            let mut answers = values.clone();
            let field = field.clone().with_engine(engine).with_algorithm(algorithm)?;
            field.invert_or_zero(&mut answers)?;
            if !answers.starts_with(&known) {
                return Err(Error::no(format!("{algorithm} is wrong for {value} modulo {prime}")));
            }
            if *agreed.get_or_insert_with(|| answers.clone()) != answers {
                return Err(Error::no(format!("{algorithm} and auto differ modulo {prime}")));
            }
        }
    }
    Ok(())
}

//! Inversion modulo a prime that is given at run time, or at compile time.

use super::Job;
use crate::probe::Probe;
use pqinv::Engine;
use pqinv::field::{Algorithm, ConstField, Field, Modulus};

/// A prime for each size of scalar kernel and of lane kernel. All are 3 mod 4, and leave the top
/// bit of their top limb free.
const PRIMES: &str =
    "2^61-1 2^127-1 2^251-9 2^379-925 2^607-1 2^1279-1 2^2203-1 p434 p503 p610 p751";

/// Enough elements to fill the most lanes, and part of them once more.
pub const BATCH: usize = 19;

pub fn all(engine: Engine) -> Vec<Job> {
    let mut jobs = Vec::new();
    for prime in PRIMES.split(' ') {
        let modulus: Modulus = prime.parse().unwrap();
        for field in [Field::new(modulus.clone()), Field::quadratic(modulus).unwrap()] {
            let name =
                format!("{} modulo {prime}", if field.is_quadratic() { "Fp2" } else { "Fp" });
            for &algorithm in Algorithm::ALL {
                let counts: &[usize] = match algorithm {
                    Algorithm::BinaryGcd | Algorithm::Vartime => continue,
                    Algorithm::Partial | Algorithm::PartialBatched if !field.is_quadratic() => {
                        continue;
                    }
                    Algorithm::Fermat | Algorithm::Divsteps | Algorithm::Partial => &[1],
                    _ => &[3, BATCH],
                };
                let field = field.clone().with_engine(engine).with_algorithm(algorithm).unwrap();
                jobs.extend(counts.iter().map(|&count| {
                    invert(format!("{algorithm}, {count} of {name}"), field.clone(), count)
                }));
            }
        }
    }
    jobs.push(constant());
    #[cfg(feature = "model")]
    jobs.push(foreign(engine));
    jobs
}

pub fn invert(name: String, field: Field, count: usize) -> Job {
    Job::new(name, move |probe| {
        let (modulus, len) = (field.modulus().limbs(), count * field.element_limbs());
        let mut values = reduced(probe, modulus, len);
        field.invert_or_zero(&mut values).unwrap();
        probe.secret(&values);
        // The strict form says where a zero is, so it gets none. Nor are its values reduced.
        let mut values = probe.words(len);
        values.chunks_mut(modulus.len()).for_each(|value| value[modulus.len() - 1] |= 1 << 63);
        field.invert(&mut values).unwrap();
        probe.secret(&values);
    })
}

/// Integers that are a bit shorter than the modulus, in `len` limbs.
fn reduced(probe: &mut Probe<'_>, modulus: &[u64], len: usize) -> Vec<u64> {
    let (mut values, top) = (probe.words(len), modulus.len() - 1);
    values.chunks_mut(top + 1).for_each(|value| value[top] >>= modulus[top].leading_zeros() + 1);
    values
}

fn constant() -> Job {
    const MODULUS: [u64; 4] = [u64::MAX - 18, u64::MAX, u64::MAX, u64::MAX >> 1];
    let field = ConstField::new(MODULUS).unwrap();
    Job::new("a constant modulus", move |probe| {
        let (mut values, mut scratch) = (reduced(probe, &MODULUS, 4 * BATCH), [[0; 4]; 8]);
        let misses = field.invert_or_zero(values.as_chunks_mut().0, &mut scratch);
        probe.keep(&[misses as u64]);
        values.iter_mut().for_each(|limb| *limb |= 1);
        field.invert(values.as_chunks_mut().0, &mut scratch).unwrap();
        probe.secret(&values);
    })
}

#[cfg(feature = "model")]
fn foreign(engine: Engine) -> Job {
    use bls12_381::Scalar;
    Job::new("a field of the ff crate", move |probe| {
        let words = probe.words(4 * BATCH);
        let mut values: Vec<_> = words.as_chunks().0.iter().map(|&w| Scalar::from_raw(w)).collect();
        pqinv::field::ff::invert_or_zero(engine, &mut values);
        values.iter().for_each(|value| probe.secret(&value.to_bytes()));
    })
}

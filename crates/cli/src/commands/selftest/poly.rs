//! The polynomial part of `pqinv selftest`.

use crate::error::{Error, Result};
use crate::random::Random;
use pqinv::ring::{Algorithm, Form, Poly, Ring};
use pqinv::{Backend, Engine};
use rand_core::Rng;

/// r, a polynomial, and its inverse if it has one.
const KNOWN: [(usize, &str, Option<&str>); 7] = [
    (11, "x^3 + x + 1", Some("x^10 + x^8 + x^7 + x^6 + x^3 + x + 1")),
    (9, "x^4 + x + 1", Some("x^7 + x^5 + x^4 + x^3 + x^2")),
    (8, "x^2 + x + 1", Some("x^7 + x^5 + x^4 + x^2 + x")),
    (7, "x^3 + x + 1", None),
    (5, "x^4 + x^3 + x^2 + x + 1", None),
    (12323, "x^5000", Some("x^7323")),
    (12323, "x^5000 + 1", None),
];

pub fn check(engine: Engine, rng: &mut Random) -> Result<()> {
    for (r, a, inverse) in KNOWN {
        let ring = Ring::new(r, engine)?;
        let inverse = inverse.map(|text| Form::Text.parse(&ring, text)).transpose()?;
        all_give(&ring, &Form::Text.parse(&ring, a)?, inverse.as_ref())?;
    }
    for r in [1024, 2053, 12323] {
        let ring = Ring::new(r, engine)?;
        let portable = ring.with_engine(engine.with_backend(Backend::Portable)?);
        // For these r an odd weight makes a unit, short of the all-ones polynomial.
        let mut exponents: Vec<usize> = (0..r / 2).map(|_| rng.next_u32() as usize).collect();
        exponents.extend(exponents.len().is_multiple_of(2).then_some(0));
        let a = ring.from_exponents_vartime(exponents);
        let inverse =
            ring.invert(&a, Algorithm::Byi).ok().filter(|b| portable.mul(&a, b) == Ok(ring.one()));
        let wrong = || Error::no(format!("at r = {r}, a polynomial times its inverse is not 1"));
        all_give(&ring, &a, Some(&inverse.ok_or_else(wrong)?))?;
    }
    Ok(())
}

fn all_give(ring: &Ring, a: &Poly, inverse: Option<&Poly>) -> Result<()> {
    let wrong = |way: &str| Err(Error::no(format!("{way} is wrong at r = {}", ring.r())));
    for &algorithm in Algorithm::ALL {
        if ring.plan(algorithm).is_ok_and(|plan| plan.invert(a).ok().as_ref() != inverse) {
            return wrong(algorithm.name());
        }
    }
    let mut batch = [a.clone(), ring.one(), a.clone()];
    let failures = ring.invert_batch(&mut batch)?;
    let right = inverse.cloned().unwrap_or(ring.zero());
    if batch != [right.clone(), ring.one(), right] || failures.is_empty() != inverse.is_some() {
        return wrong("the batch");
    }
    Ok(())
}

//! BIKE's part of `selftest`.

use crate::error::{Error, Result};
use crate::random::Random;
use pqinv::bike::{Bike, Level};
use pqinv::{Engine, kat::KnownAnswers, keys::Scheme};

/// The shared secret of each level's first known answer. It hashes the ciphertext, and so depends
/// on the key too.
const FIRST_SECRETS: [(Level, &str); 3] = [
    (Level::L1, "C748CC2121532EFEEBA47F446E8393B7202400463BEBDE6E45882ACAB8DDEEC6"),
    (Level::L3, "FEE9450F15A1A26B6D9A4EF711075B25D8561077995923726EC6E848CCF0F10C"),
    (Level::L5, "E1E29C8D115DCBE54EB4416E012F74AB61D9C7D63E8C3188CC97C27E39518E0B"),
];

pub fn check(engine: Engine, rng: &mut Random) -> Result<()> {
    for (level, secret) in FIRST_SECRETS {
        let require =
            |holds, what| if holds { Ok(()) } else { Err(Error::no(format!("{level}: {what}"))) };

        first_answer(Scheme::Bike(level), secret, engine)?;
        for key in Bike::new(level).with_engine(engine).generate_many(2, rng) {
            let (mut ciphertext, sent) = key.public_key().encapsulate(rng);
            require(key.decapsulate(&ciphertext)? == sent, "a fresh secret did not come back")?;
            ciphertext[0] ^= 1;
            require(key.decapsulate(&ciphertext)? != sent, "a damaged ciphertext was accepted")?;
        }
    }
    Ok(())
}

/// Compares the shared secret of a KEM's first known answer with `secret_hex`.
pub(super) fn first_answer(scheme: Scheme, secret_hex: &str, engine: Engine) -> Result<()> {
    for record in KnownAnswers::new(scheme, engine.with_threads(1))?.records().take(1) {
        let found = hex::encode(record.map_err(Error::no)?.shared_secret);
        if !found.eq_ignore_ascii_case(secret_hex) {
            return Err(Error::no(format!("{scheme}: the first known answer differs")));
        }
    }
    Ok(())
}

//! Encryption and identification, which `pqinv::insecure` has only for keys of their own types.

use crate::call::{Engine, Random, VerificationError, run, value_error};
use crate::keys::{PublicKey, SecretKey};
use pqinv::insecure::identification::{self, Verifier};
use pqinv::insecure::{Context, Prime, encryption, sidh};
use pqinv::keys::{Scheme, Side};
use pyo3::{prelude::*, types::PyBytes};
use std::num::NonZeroU16;

fn encryption_prime(scheme: Scheme) -> PyResult<Prime> {
    match scheme {
        Scheme::Sidh(prime, Side::B) => Ok(prime),
        Scheme::Sidh(..) => Err(value_error("encryption needs an SIDH key of side b, not side a")),
        _ => Err(value_error(format!("encryption needs an SIDH key of side b, not {scheme}"))),
    }
}

fn identification_prime(scheme: Scheme) -> PyResult<Prime> {
    match scheme {
        Scheme::Yoo(prime) => Ok(prime),
        _ => Err(value_error(format!("identification needs a yoo key, not {scheme}"))),
    }
}

fn rounds(count: &Bound<'_, PyAny>) -> PyResult<NonZeroU16> {
    count.extract().map_err(|_| value_error("rounds must be from 1 to 65,535"))
}

#[pyfunction]
pub fn encrypt(
    py: Python<'_>,
    key: PublicKey,
    message: Vec<u8>,
    engine: Engine,
    random: Random,
) -> PyResult<Vec<u8>> {
    let prime = encryption_prime(key.0.scheme())?;
    run(py, true, move || {
        let cx = Context::new(engine.0);
        sidh::PublicKey::from_bytes(cx, prime, Side::B, key.0.as_raw())
            .and_then(|key| encryption::encrypt(cx, &key, &message, &mut *random.lock()))
            .map_err(value_error)
    })
}

#[pyfunction]
pub fn decrypt(
    py: Python<'_>,
    key: SecretKey,
    ciphertext: Vec<u8>,
    engine: Engine,
) -> PyResult<Bound<'_, PyBytes>> {
    let prime = encryption_prime(key.0.scheme())?;
    let message = run(py, true, move || {
        let cx = Context::new(engine.0);
        sidh::SecretKey::from_bytes(cx, prime, Side::B, &key.0.to_raw())
            .and_then(|key| encryption::decrypt(cx, &key, &ciphertext))
            .map_err(value_error)
    })?;
    Ok(PyBytes::new(py, &message))
}

#[pyclass]
pub struct Prover(Option<identification::Prover>);

#[pymethods]
impl Prover {
    #[staticmethod]
    fn commit(
        key: SecretKey,
        count: &Bound<'_, PyAny>,
        engine: Engine,
        random: Random,
    ) -> PyResult<(Self, Vec<u8>)> {
        let (prime, rounds) = (identification_prime(key.0.scheme())?, rounds(count)?);
        run(count.py(), true, move || {
            let cx = Context::new(engine.0);
            let key = identification::SecretKey::from_bytes(cx, prime, &key.0.to_raw());
            let (key, random) = (key.map_err(value_error)?, &mut *random.lock());
            let (prover, commitment) = identification::Prover::commit(cx, &key, rounds, random);
            Ok((Self(Some(prover)), commitment))
        })
    }

    fn respond(&mut self, challenge: &[u8]) -> PyResult<Vec<u8>> {
        let spent = || value_error("a prover answers one challenge: two would give the key away");
        self.0.take().ok_or_else(spent)?.respond(challenge).map_err(value_error)
    }
}

/// Runs `then` on a verifier and its challenge. A [`Verifier`] borrows its key and so cannot be a
/// Python object; the same seed makes the same one again.
fn with_verifier<T: Send + 'static>(
    (key, count, commitment, engine): Session<'_>,
    random: Random,
    then: impl FnOnce(Context<'_>, Verifier<'_>, Vec<u8>) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let (prime, rounds) = (identification_prime(key.0.scheme())?, rounds(&count)?);
    run(count.py(), true, move || {
        let cx = Context::new(engine.0);
        let key = identification::PublicKey::from_bytes(cx, prime, key.0.as_raw());
        let key = key.map_err(value_error)?;
        let (verifier, challenge) =
            Verifier::challenge(&key, rounds, &commitment, &mut *random.lock())
                .map_err(value_error)?;
        then(cx, verifier, challenge)
    })
}

/// The prover's key, the number of rounds, the commitment, and where to work.
type Session<'py> = (PublicKey, Bound<'py, PyAny>, Vec<u8>, Engine);

#[pyfunction]
pub fn challenge(session: Session<'_>, random: Random) -> PyResult<Vec<u8>> {
    with_verifier(session, random, |_, _, challenge| Ok(challenge))
}

#[pyfunction]
pub fn check(session: Session<'_>, random: Random, response: Vec<u8>) -> PyResult<()> {
    with_verifier(session, random, move |cx, verifier, _| {
        let verdict = verifier.check_vartime(cx, &response);
        verdict.map_err(|error| VerificationError::new_err(error.to_string()))
    })
}

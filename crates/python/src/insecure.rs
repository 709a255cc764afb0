//! `pqinv::insecure`: encryption and identification.

use crate::call::{Random, VerificationError, key_error, run, value_error};
use crate::keys::{PublicKey, SecretKey};
use pqinv::insecure::{encryption, identification};
use pyo3::{prelude::*, types::PyBytes};
use std::{num::NonZeroU16, sync::Arc};

fn rounds(count: &Bound<'_, PyAny>) -> PyResult<NonZeroU16> {
    count.extract().map_err(|_| value_error("rounds must be from 1 to 65,535"))
}

#[pyfunction]
pub fn encrypt(
    py: Python<'_>,
    key: PublicKey,
    message: Vec<u8>,
    random: Random,
) -> PyResult<Vec<u8>> {
    run(py, true, move || {
        encryption::encrypt(&key.0, &message, &mut *random.lock()).map_err(key_error)
    })
}

#[pyfunction]
pub fn decrypt(
    py: Python<'_>,
    key: SecretKey,
    ciphertext: Vec<u8>,
) -> PyResult<Bound<'_, PyBytes>> {
    let message =
        run(py, true, move || encryption::decrypt(&key.0, &ciphertext).map_err(key_error))?;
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
        random: Random,
    ) -> PyResult<(Self, Vec<u8>)> {
        let rounds = rounds(count)?;
        let (prover, commitment) = run(count.py(), true, move || {
            identification::Prover::commit(&key.0, rounds, &mut *random.lock()).map_err(key_error)
        })?;
        Ok((Self(Some(prover)), commitment))
    }

    fn respond(&mut self, challenge: &[u8]) -> PyResult<Vec<u8>> {
        let spent = || value_error("a prover answers one challenge: two would give the key away");
        self.0.take().ok_or_else(spent)?.respond(challenge).map_err(key_error)
    }
}

#[pyclass(frozen)]
pub struct Verifier(Arc<identification::Verifier>);

#[pymethods]
impl Verifier {
    #[staticmethod]
    fn challenge(
        key: PublicKey,
        count: &Bound<'_, PyAny>,
        commitment: &[u8],
        random: Random,
    ) -> PyResult<(Self, Vec<u8>)> {
        let (rounds, random) = (rounds(count)?, &mut *random.lock());
        let (verifier, challenge) =
            identification::Verifier::challenge(&key.0, rounds, commitment, random)
                .map_err(key_error)?;
        Ok((Self(verifier.into()), challenge))
    }

    fn check(&self, py: Python<'_>, response: Vec<u8>) -> PyResult<()> {
        let verifier = self.0.clone();
        run(py, true, move || {
            verifier.check(&response).map_err(|error| VerificationError::new_err(error.to_string()))
        })
    }
}

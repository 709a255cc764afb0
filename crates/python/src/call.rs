//! What calls have in common: where they run, their randomness and their exceptions.

use pqinv::{keys, zeroize::Zeroizing};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt::Display, panic::resume_unwind, thread, time::Duration};

pyo3::import_exception!(pqinv._errors, NotInvertibleError);
pyo3::import_exception!(pqinv._errors, PassphraseError);
pyo3::import_exception!(pqinv._errors, VerificationError);

pub fn value_error<E: Display>(error: E) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn key_error(error: keys::Error) -> PyErr {
    let message = error.to_string();
    match error {
        keys::Error::PassphraseNeeded | keys::Error::WrongPassphrase => {
            PassphraseError::new_err(message)
        }
        keys::Error::OutOfMemory(_) => PyMemoryError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

/// The value that has this name among `choices`.
pub fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> PyResult<T> {
    let found = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(known, _)| known).collect();
        value_error(format!("unknown {what} {name:?}: the names are {}", names.join(", ")))
    })
}

/// An engine, read from the pair that `pqinv.Engine` is.
pub struct Engine(pub pqinv::Engine);

impl FromPyObject<'_, '_> for Engine {
    type Error = PyErr;

    fn extract(pair: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let (backend, threads): (Option<String>, isize) = pair.extract()?;
        let threads = threads.try_into().map_err(|_| value_error("threads is negative"))?;
        let engine = pqinv::Engine::new().with_threads(threads);
        let chosen = backend.map_or(Ok(engine), |name| engine.with_backend(name.parse()?));
        chosen.map(Self).map_err(value_error)
    }
}

/// A generator that lasts for one call of the public API, so that no fork can copy it.
#[pyclass(frozen, from_py_object)]
#[derive(Clone)]
pub struct Random(Arc<Mutex<pqinv::Random>>);

#[pymethods]
impl Random {
    #[new]
    fn new(seed: &[u8], purpose: &str) -> PyResult<Self> {
        let wrong = |_| value_error(format!("a seed has 32 bytes, not {}", seed.len()));
        let seed = Zeroizing::new(<[u8; 32]>::try_from(seed).map_err(wrong)?);
        Ok(Self(Arc::new(pqinv::Random::from_seed(&seed, purpose).into())))
    }
}

impl Random {
    pub fn lock(&self) -> MutexGuard<'_, pqinv::Random> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Runs `work` without the GIL.
///
/// Work that may be `long` gets a thread of its own, and this one watches for signals. The library
/// cannot be stopped midway, so after Ctrl-C that thread finishes by itself and drops its result.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    long: bool,
    work: impl FnOnce() -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    if !long {
        return py.detach(work);
    }
    let (sender, mut receiver) = sync_channel(1);
    let worker = thread::Builder::new().spawn(move || drop(sender.send(work())))?;
    loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(Duration::from_millis(20))) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            Err(RecvTimeoutError::Disconnected) => {
                resume_unwind(worker.join().expect_err("only a panic sends nothing"))
            }
        }
    }
}

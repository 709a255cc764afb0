//! What a job takes its secrets from, and shows its results to.

use crate::memcheck;
use pqinv::rand_core::{Rng, TryCryptoRng, TryRng, utils::next_word_via_fill};
use std::convert::Infallible;

/// The bytes in a secret. A job that needs more starts again at the first.
pub const SECRET_LEN: usize = 1 << 15;

/// The same random secret on every run, so that a failure can be repeated.
pub fn random_secret(purpose: &str) -> Vec<u8> {
    let mut secret = vec![0; SECRET_LEN];
    pqinv::Random::from_seed(&[0; 32], purpose).fill_bytes(&mut secret);
    secret
}

/// A generator that reads out one secret.
pub struct Probe<'a> {
    secret: &'a [u8],
    position: usize,
    pub results: Results,
}

/// What a job has shown.
#[derive(Clone, Copy, Default)]
pub struct Results {
    /// A checksum of all results.
    pub digest: u64,
    /// The length of the results that the library has declassified.
    pub public_len: usize,
    /// How many results should be secret.
    pub secret: usize,
    /// How many of those valgrind took for secret.
    pub tainted: usize,
}

impl<'a> Probe<'a> {
    pub fn new(secret: &'a [u8]) -> Self {
        Self { secret, position: 0, results: Results::default() }
    }

    pub fn bytes(&mut self, len: usize) -> Vec<u8> {
        let mut bytes = vec![0; len];
        self.fill_bytes(&mut bytes);
        bytes
    }

    pub fn words(&mut self, len: usize) -> Vec<u64> {
        self.bytes(8 * len).as_chunks().0.iter().copied().map(u64::from_le_bytes).collect()
    }

    /// A result that the library has declassified.
    pub fn public(&mut self, result: &[u8]) {
        self.results.public_len += result.len();
        self.keep(result);
    }

    /// A result of which nothing is asked.
    pub fn keep<T: Copy + Into<u64>>(&mut self, result: &[T]) {
        let mix = |digest: u64, &part: &T| {
            (digest.rotate_left(23) ^ part.into()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        self.results.digest = result.iter().fold(self.results.digest, mix);
    }

    /// A result that must still be secret: otherwise a check could have lost sight of the secrets.
    pub fn secret<T: Copy + Into<u64>>(&mut self, result: &[T]) {
        self.results.secret += 1;
        self.results.tainted += usize::from(memcheck::is_tainted(result));
        self.keep(result);
    }

    /// A result that is secret until its caller sends it.
    pub fn send(&mut self, mut message: Vec<u8>) -> Vec<u8> {
        self.secret(&message);
        // The job sends it.
        pqinv_cpu::declassify(&mut message[..]);
        message
    }
}

impl TryRng for Probe<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        for byte in bytes {
            *byte = self.secret[self.position % SECRET_LEN];
            self.position += 1;
        }
        Ok(())
    }
}

impl TryCryptoRng for Probe<'_> {}

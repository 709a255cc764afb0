//! One known answer, and its text.

use super::generator::SEED_LEN;
use alloc::vec::Vec;
use core::fmt;

/// The names of a record's fields, in the order of a file.
pub(super) const FIELDS: [&str; 6] = ["count", "seed", "pk", "sk", "ct", "ss"];

/// One known answer. It displays as its six lines in a file, each with its line end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The record's number, from 0.
    pub count: u64,
    /// The seed of the [`Generator`](super::Generator) that gives the rest.
    pub seed: [u8; SEED_LEN],
    /// The field `pk`.
    pub public_key: Vec<u8>,
    /// The field `sk`.
    pub secret_key: Vec<u8>,
    /// The field `ct`.
    pub ciphertext: Vec<u8>,
    /// The field `ss`.
    pub shared_secret: Vec<u8>,
}

impl Record {
    /// Every field but `count`, with its name.
    pub(super) fn values(&self) -> impl Iterator<Item = (&'static str, &[u8])> {
        let Self { count: _, seed, public_key, secret_key, ciphertext, shared_secret } = self;
        let values = [&seed[..], public_key, secret_key, ciphertext, shared_secret];
        FIELDS.into_iter().skip(1).zip(values)
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "count = {}", self.count)?;
        self.values()
            .try_for_each(|(name, bytes)| writeln!(f, "{name} = {}", hex::encode_upper(bytes)))
    }
}

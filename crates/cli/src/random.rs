//! The command's random numbers: ChaCha20, seeded by the system or by `--seed`.

use crate::error::{Context, Error, Result};
use chacha20::ChaCha20Rng;
use rand_core::{SeedableRng, TryCryptoRng, TryRng};
use std::convert::Infallible;
use zeroize::Zeroizing;

pub struct Random(ChaCha20Rng);

impl Random {
    pub fn system() -> Result<Self> {
        let mut seed = Zeroizing::new([0; 32]);
        getrandom::fill(&mut *seed).map_err(Error::cannot).context("the system's generator")?;
        Ok(Self(ChaCha20Rng::from_seed(*seed)))
    }
}

impl TryRng for Random {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> std::result::Result<u32, Infallible> {
        self.0.try_next_u32()
    }

    fn try_next_u64(&mut self) -> std::result::Result<u64, Infallible> {
        self.0.try_next_u64()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> std::result::Result<(), Infallible> {
        self.0.try_fill_bytes(bytes)
    }
}

impl TryCryptoRng for Random {}

/// The option that makes a command repeatable.
#[derive(clap::Args)]
pub struct Seed {
    /// Draw all randomness from these 32 bytes, to repeat a run. Whoever knows them can repeat it too
    #[arg(long, value_name = "HEX")]
    seed: Option<String>,
}

impl Seed {
    pub fn random(&self) -> Result<Random> {
        let Some(text) = &self.seed else { return Random::system() };
        let digits = text.trim().trim_start_matches("0x");
        let mut seed = Zeroizing::new([0; 32]);
        hex::decode_to_slice(digits, &mut *seed)
            .map_err(|_| Error::cannot("--seed takes 32 bytes, as 64 hexadecimal digits"))?;
        Ok(Random(ChaCha20Rng::from_seed(*seed)))
    }
}

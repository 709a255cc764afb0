//! `pqinv encap`

use crate::error::{Error, Result};
use crate::files::{self, Kind, Target};
use crate::keys::{self, PublicOption};
use crate::{Global, random::Seed};
use pqinv::keys::Purpose;
use std::path::PathBuf;

/// Write a ciphertext for a key's owner, and print the shared secret in hex
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pqinv encap -p session.pub -o session.ct")]
pub struct Args {
    #[command(flatten)]
    public: PublicOption,
    /// The file for the ciphertext's raw bytes
    #[arg(short, long, value_name = "CIPHERTEXT")]
    output: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    seed: Seed,
}

pub fn run(args: Args, global: &Global) -> Result<()> {
    if files::is_standard(&args.output) {
        return Err(Error::cannot("standard output carries the secret, so -o needs a file"));
    }
    let target = Target::new(&args.output, Kind::Data, args.force)?;
    let key = args.public.load(Purpose::Kem, global.engine)?;
    keys::warn(key.scheme());
    // One seed must not send two keys' owners the same message.
    let mut rng = args.seed.random(&format!("encap {}", key.id()))?;
    let (ciphertext, secret) = key.encapsulate(&mut rng)?;
    // A ciphertext whose secret is lost must not replace an old one.
    Target::write_together(&[(&target, &ciphertext)], || keys::print_shared(&secret, global))
}

//! `pqinv import`

use crate::error::{Error, Result};
use crate::files::{self, Target};
use crate::keys::{self, SideName};
use crate::{Global, passphrase::Passphrase, random::Random};
use pqinv::keys::{Kind, PublicKey, Scheme, SecretKey};
use std::path::PathBuf;

/// Make a key file from a specification's raw bytes; their length tells secret from public
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pqinv import -s bike-l1 session.bin -o session.pub")]
pub struct Args {
    /// The raw key [default: standard input]
    #[arg(default_value = "-", hide_default_value = true)]
    file: PathBuf,
    /// One of the schemes that `pqinv info` lists
    #[arg(short, long)]
    scheme: Scheme,
    /// The side of an SIDH key
    #[arg(long, ignore_case = true)]
    side: Option<SideName>,
    /// The key file to write; a secret key's gets mode 0600
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    passphrase: Passphrase,
}

pub fn run(args: Args, global: &Global) -> Result<()> {
    if matches!(args.scheme, Scheme::Sidh(..)) && args.side.is_none() {
        return Err(Error::cannot(
            "raw SIDH keys do not say their side: give --side a or --side b",
        ));
    }
    let scheme = keys::with_side(args.scheme, args.side)?;
    let (public, secret) = files::open(&args.file)?.parse_raw(|raw| {
        if scheme.raw_kind(raw.len())? == Kind::PublicKey {
            return Ok((PublicKey::from_raw(scheme, raw, global.engine)?, None));
        }
        let key = SecretKey::from_raw(scheme, raw, global.engine)?;
        Ok((key.public_key().clone(), Some(key)))
    })?;
    keys::warn(scheme);
    let (kind, holds) = match secret {
        Some(_) => (Kind::SecretKey, files::Kind::SecretKey),
        None => (Kind::PublicKey, files::Kind::PublicKey),
    };
    let target = Target::new(&args.output, holds, args.force)?;
    let text = match secret {
        Some(key) => args.passphrase.protect(&key, &mut Random::system()?)?,
        None => public.to_pem().into(),
    };
    if files::is_standard(&args.output) {
        return target.write(text.as_bytes());
    }
    let report = || keys::report_written(&public, &[(kind, &args.output)], global);
    Target::write_together(&[(&target, text.as_bytes())], report)
}

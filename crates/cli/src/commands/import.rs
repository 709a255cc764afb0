//! `pqinv import`

use crate::error::{Context, Error, Result};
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
    file: Option<PathBuf>,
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
    let mut source = files::open(args.file.as_deref())?;
    let raw = source.read_small()?;
    let kind = scheme.raw_kind(raw.len()).context(&source.name)?;
    keys::warn(scheme);
    let public = if kind == Kind::PublicKey {
        let key = PublicKey::from_raw(scheme, &raw, global.engine).context(&source.name)?;
        let target = Target::new(&args.output, files::Kind::PublicKey, args.force)?;
        target.write(key.to_pem().as_bytes())?;
        key
    } else {
        let key = SecretKey::from_raw(scheme, &raw, global.engine).context(&source.name)?;
        let target = Target::new(&args.output, files::Kind::SecretKey, args.force)?;
        target.write(args.passphrase.protect(&key, &mut Random::system()?)?.as_bytes())?;
        key.public_key().clone()
    };
    if files::is_standard(&args.output) {
        return Ok(());
    }
    keys::report_written(&public, &[(kind, &args.output)], global)
}

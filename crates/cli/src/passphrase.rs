//! Passphrases, from the terminal or from a file.

use crate::error::{Context, Error, Result};
use crate::files;
use pqinv::keys::SecretKey;
use pqinv::{Random, text};
use std::io::{IsTerminal, stderr};
use std::path::PathBuf;
use zeroize::Zeroizing;

#[derive(clap::Args)]
pub struct Passphrase {
    /// Ask on the terminal for the secret key's passphrase
    #[arg(long)]
    passphrase: bool,
    /// Take the secret key's passphrase from the first line of FILE
    #[arg(long, value_name = "FILE")]
    passphrase_file: Option<PathBuf>,
}

impl Passphrase {
    pub fn is_given(&self) -> bool {
        self.passphrase || self.passphrase_file.is_some()
    }

    /// The passphrase of the protected key called `name`. A person is asked even without the flag.
    pub fn existing(&self, name: &str) -> Result<Zeroizing<Vec<u8>>> {
        match &self.passphrase_file {
            Some(path) => {
                let mut source = files::open(Some(path))?;
                text::first_line(&source.read_small()?).context(&source.name)
            }
            None if self.passphrase || stderr().is_terminal() => {
                ask(&format!("Passphrase for {name}: "))
            }
            None => Err(Error::cannot(format!(
                "{name} is protected by a passphrase: give --passphrase or --passphrase-file"
            ))),
        }
    }

    /// The text of a key's file, under a passphrase if one was asked for.
    pub fn protect(&self, key: &SecretKey, rng: &mut Random) -> Result<Zeroizing<String>> {
        let passphrase = if self.passphrase_file.is_some() {
            self.existing("the new key")?
        } else if self.passphrase {
            let first = ask("New passphrase: ")?;
            if first != ask("The same again: ")? {
                return Err(Error::cannot("the two passphrases differ"));
            }
            first
        } else {
            return Ok(key.to_pem());
        };
        Ok(key.to_protected_pem(&passphrase, rng)?.into())
    }
}

fn ask(prompt: &str) -> Result<Zeroizing<Vec<u8>>> {
    let typed = rpassword::prompt_password(prompt);
    Ok(typed
        .context("cannot ask on a terminal (--passphrase-file needs none)")?
        .into_bytes()
        .into())
}

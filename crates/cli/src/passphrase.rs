//! Passphrases, from the terminal or from a file.

use crate::error::{Context, Error, Result};
use crate::{files, output::note};
use pqinv::keys::{self, SecretKey};
use pqinv::text::{self, Lines};
use pqinv::{Engine, Random};
use std::io::{IsTerminal, stderr};
use std::path::{Path, PathBuf};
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

    /// Opens the protected key called `name`. A person is asked even without the flag.
    pub fn open(&self, file: &[u8], name: &str, engine: Engine) -> Result<SecretKey> {
        let (passphrase, doubt) = match &self.passphrase_file {
            Some(path) => read(path)?,
            None if self.passphrase || stderr().is_terminal() => {
                (ask(&format!("Passphrase for {name}: "))?, None)
            }
            None => {
                let advice = "give --passphrase or --passphrase-file";
                return Err(Error::cannot(format!(
                    "{name} is protected by a passphrase: {advice}"
                )));
            }
        };
        match (SecretKey::from_pem(file, Some(&passphrase), engine), doubt) {
            (Err(wrong @ keys::Error::WrongPassphrase), Some(doubt)) => {
                Err(Error::cannot(format!("{name}: {wrong} ({doubt})")))
            }
            (key, _) => key.context(name),
        }
    }

    /// The text of a key's file, under a passphrase if one was asked for.
    pub fn protect(&self, key: &SecretKey, rng: &mut Random) -> Result<Zeroizing<String>> {
        let passphrase = if let Some(path) = &self.passphrase_file {
            let (passphrase, doubt) = read(path)?;
            doubt.inspect(|doubt| note!("warning: {doubt}"));
            passphrase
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

/// A file's passphrase, and any reason to doubt that it is the one that was meant.
fn read(path: &Path) -> Result<(Zeroizing<Vec<u8>>, Option<String>)> {
    let mut source = files::open(path)?;
    let (file, name) = (source.read_small()?, source.name);
    let line = text::first_line(&file).context(&name)?;
    let mut lines = Lines::from_bytes(&file);
    let mut numbers = std::iter::from_fn(|| Some(lines.next_line().ok()??.number));
    let doubt = match str::from_utf8(&line) {
        Ok("") => return Err(Error::cannot(format!("{name}: its first line holds no passphrase"))),
        _ if numbers.any(|number| number > 1) => Some("has more lines, which do not count"),
        Ok(line) if line != line.trim() => Some("has spaces at an end, which count"),
        Ok(_) => None,
        Err(_) => Some("is not UTF-8, so it cannot be typed"),
    };
    Ok((line, doubt.map(|doubt| format!("the passphrase in {name} {doubt}"))))
}

fn ask(prompt: &str) -> Result<Zeroizing<Vec<u8>>> {
    let typed = rpassword::prompt_password(prompt);
    Ok(typed
        .context("cannot ask on a terminal (--passphrase-file needs none)")?
        .into_bytes()
        .into())
}

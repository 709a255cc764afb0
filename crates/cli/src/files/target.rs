//! Output files, which appear whole or not at all, and replace nothing without `--force`.

use super::staged::{self, Placed, Staged};
use super::{is_standard, name};
use crate::error::{Context, Error, Result};
use crate::output;
use pqinv::keys::{self, Header};
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// What a file will hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Data,
    PublicKey,
    SecretKey,
    RawSecret,
}

impl Kind {
    /// Whether the file is for its owner alone.
    fn is_private(self) -> bool {
        matches!(self, Self::SecretKey | Self::RawSecret)
    }

    /// The key in a file, if even `--force` must not put this kind in its place.
    fn would_destroy(self, path: &Path) -> Option<keys::Kind> {
        let old = Header::of(&super::open(path).ok()?.read_small().ok()?).ok()?.kind;
        match (self, old) {
            (Self::SecretKey, _) | (Self::PublicKey, keys::Kind::PublicKey) => None,
            (_, keys::Kind::Signature) => None,
            _ => Some(old),
        }
    }
}

/// A place to write to. Making one first refuses a name that is taken before any work is done.
pub struct Target {
    path: PathBuf,
    name: String,
    kind: Kind,
    way: Way,
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Standard,
    /// A device or a pipe, which must not be replaced by a file.
    Special,
    Create,
    Replace,
}

impl Target {
    pub fn new(path: &Path, kind: Kind, force: bool) -> Result<Self> {
        let mut target = Self { path: path.into(), name: name(path), kind, way: Way::Standard };
        if is_standard(path) {
            return Ok(target);
        }
        let name = &target.name;
        target.way = match fs::metadata(path) {
            Ok(old) if old.is_dir() => return Err(Error::cannot(format!("{name} is a folder"))),
            Ok(old) if !old.is_file() => Way::Special,
            Ok(_) if force => {
                if let Some(key) = kind.would_destroy(path) {
                    let rule = "which only another such key may replace";
                    return Err(Error::cannot(format!("{name} is a {key}, {rule}")));
                }
                target.path = path.canonicalize().context(name)?;
                Way::Replace
            }
            Ok(_) => return Err(Error::cannot(format!("{name} exists: --force replaces it"))),
            Err(_) => fs::metadata(staged::folder(path)).map(|_| Way::Create).context(name)?,
        };
        Ok(target)
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        Self::write_together(&[(self, bytes)], || Ok(()))
    }

    /// Writes files that belong together, and then reports. If any of that fails, the old files stay.
    pub fn write_together(
        files: &[(&Self, &[u8])],
        report: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let (streams, files): (Vec<_>, Vec<_>) = files
            .iter()
            .partition(|(target, _)| matches!(target.way, Way::Standard | Way::Special));
        // These may wait for a reader, so an interrupt must still end them.
        streams.into_iter().try_for_each(|(target, bytes): (&Self, _)| target.send(bytes))?;
        #[cfg(unix)]
        let _held = crate::system::signals::hold();
        let stage = |(target, bytes): &(&Self, &[u8])| target.stage(bytes).context(&target.name);
        let staged: Vec<_> = files.iter().map(stage).collect::<Result<_>>()?;
        let mut placed = Vec::new();
        let outcome = files.iter().zip(staged).try_for_each(|((target, _), file)| {
            let file = if target.way == Way::Replace { file.replace() } else { file.create() };
            file.map(|file| placed.push(file)).context(&target.name)
        });
        outcome.and_then(|()| report()).inspect_err(|_| placed.into_iter().for_each(Placed::undo))
    }

    fn send(&self, bytes: &[u8]) -> Result<()> {
        if self.way == Way::Special {
            let file = OpenOptions::new().write(true).open(&self.path);
            return file.and_then(|mut file| file.write_all(bytes)).context(&self.name);
        }
        if self.kind.is_private() {
            staged::make_output_private()
                .context("standard output is a file that others can read")?;
        }
        output::print(bytes)
    }

    fn stage(&self, bytes: &[u8]) -> io::Result<Staged> {
        let file = Staged::write(&self.path, bytes, self.kind.is_private())?;
        // Only what cannot be made again is worth the wait for the disk.
        if self.kind != Kind::Data || self.way == Way::Replace {
            file.sync()?;
        }
        Ok(file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_file_that_cannot_take_its_place_brings_back_the_first() {
        for first_is_new in [false, true] {
            let folder = tempfile::tempdir().unwrap();
            let paths = ["first", "second"].map(|name| folder.path().join(name));
            paths[usize::from(first_is_new)..]
                .iter()
                .for_each(|path| fs::write(path, "old").unwrap());
            let [first, second] =
                paths.each_ref().map(|p| Target::new(p, Kind::Data, true).unwrap());
            fs::remove_file(&paths[1]).unwrap();
            fs::create_dir(&paths[1]).unwrap();

            let files = [(&first, &b"new"[..]), (&second, b"new")];
            assert!(Target::write_together(&files, || Ok(())).is_err());
            assert_eq!(fs::read(&paths[0]).ok(), (!first_is_new).then(|| b"old".into()));
            assert_eq!(folder.path().read_dir().unwrap().count(), 2 - usize::from(first_is_new));
        }
    }
}

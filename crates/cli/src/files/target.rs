//! Output files, which appear whole or not at all, and replace nothing without `--force`.

use super::{is_standard, name};
use crate::error::{Context, Error, Result};
use crate::output;
use pqinv::keys::{self, Header};
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::{Builder, TempPath};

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
    #[cfg(unix)]
    fn is_private(self) -> bool {
        matches!(self, Self::SecretKey | Self::RawSecret)
    }

    /// The key in a file, if even `--force` must not put this kind in its place.
    fn would_destroy(self, path: &Path) -> Option<keys::Kind> {
        let old = Header::of(&super::open(Some(path)).ok()?.read_small().ok()?).ok()?.kind;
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

/// Written bytes that do not have their name yet.
enum Staged {
    /// The system removes it, however this process ends.
    #[cfg(target_os = "linux")]
    Nameless(File),
    Named(TempPath),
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
            Err(_) => fs::metadata(target.folder()).map(|_| Way::Create).context(name)?,
        };
        Ok(target)
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        Self::write_together(&[(self, bytes)])
    }

    /// Writes files that belong together: none gets its name until all are on the disk.
    pub fn write_together(files: &[(&Self, &[u8])]) -> Result<()> {
        let mut staged = Vec::new();
        for &(target, bytes) in files {
            match target.way {
                Way::Standard => output::print(bytes)?,
                Way::Special => (OpenOptions::new().write(true).open(&target.path))
                    .and_then(|mut file| file.write_all(bytes))
                    .context(&target.name)?,
                _ => staged.push((target, target.stage(bytes).context(&target.name)?)),
            }
        }
        // New names go first, because they can be taken back.
        staged.sort_by_key(|(target, _)| target.way == Way::Replace);
        let mut created = Vec::new();
        for (target, file) in staged {
            if let Err(error) = target.commit(file) {
                created.into_iter().for_each(|path| drop(fs::remove_file(path)));
                return Err(error).context(&target.name);
            }
            created.extend((target.way == Way::Create).then_some(&target.path));
        }
        Ok(())
    }

    fn folder(&self) -> &Path {
        self.path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(".".as_ref())
    }

    fn stage(&self, bytes: &[u8]) -> io::Result<Staged> {
        let mut options = OpenOptions::new();
        options.write(true);
        #[cfg(unix)]
        if self.kind.is_private() {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        #[cfg(target_os = "linux")]
        if let Some(mut file) = nameless::open(options.clone(), self.folder()) {
            self.fill(&mut file, bytes)?;
            return Ok(Staged::Nameless(file));
        }
        options.create_new(true);
        let mut file = Builder::new().make_in(self.folder(), |path| options.open(path))?;
        self.fill(file.as_file_mut(), bytes)?;
        Ok(Staged::Named(file.into_temp_path()))
    }

    fn fill(&self, file: &mut File, bytes: &[u8]) -> io::Result<()> {
        #[cfg(unix)]
        if self.kind.is_private() {
            // The umask may have taken the owner's own rights away.
            file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        }
        file.write_all(bytes)?;
        // Only what cannot be made again is worth the wait for the disk.
        if self.kind != Kind::Data || self.way == Way::Replace { file.sync_all() } else { Ok(()) }
    }

    fn commit(&self, staged: Staged) -> io::Result<()> {
        let temporary = match staged {
            Staged::Named(path) => path,
            #[cfg(target_os = "linux")]
            Staged::Nameless(file) => {
                let link = |path: &Path| nameless::link(&file, path);
                if self.way == Way::Create {
                    return link(&self.path);
                }
                Builder::new().make_in(self.folder(), link)?.into_temp_path()
            }
        };
        Ok(match self.way {
            Way::Replace => temporary.persist(&self.path),
            _ => temporary.persist_noclobber(&self.path),
        }?)
    }
}

#[cfg(target_os = "linux")]
mod nameless {
    use super::*;
    use rustix::fs::{AtFlags, CWD, OFlags, linkat};
    use std::os::{fd::AsRawFd, unix::fs::OpenOptionsExt};

    /// A file in `folder` that [`link`] can name, if the file system has such files.
    pub fn open(mut options: OpenOptions, folder: &Path) -> Option<File> {
        let file = options.custom_flags(OFlags::TMPFILE.bits() as i32).open(folder).ok()?;
        handle(&file).exists().then_some(file)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(linkat(CWD, handle(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn handle(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}

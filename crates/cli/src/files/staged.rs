//! Bytes that are on the disk, but do not have their name yet.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::{Builder, TempPath};

pub struct Staged {
    file: File,
    /// Its name for now. Without one, the system removes it however this process ends.
    temporary: Option<TempPath>,
    path: PathBuf,
}

/// A file that has its name, and can still be taken back.
pub enum Placed {
    New(PathBuf),
    /// With a second name of the old file, if the file system has links.
    Replacing(PathBuf, Option<TempPath>),
}

pub fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(".".as_ref())
}

impl Staged {
    /// A `private` file is for its owner alone from its first moment.
    pub fn write(path: &Path, bytes: &[u8], private: bool) -> io::Result<Self> {
        let mut options = OpenOptions::new();
        options.write(true);
        #[cfg(unix)]
        if private {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let (mut file, temporary) = match nameless::open(options.clone(), folder(path)) {
            Some(file) => (file, None),
            None => {
                let create = |name: &Path| options.create_new(true).open(name);
                let (file, name) = Builder::new().make_in(folder(path), create)?.into_parts();
                (file, Some(name))
            }
        };
        if private {
            // The umask may have taken the owner's own rights away.
            make_private(&file)?;
        }
        file.write_all(bytes)?;
        if temporary.is_some() {
            // This may be a network's disk, which says only now that it is full.
            file.sync_all()?;
        }
        Ok(Self { file, temporary, path: path.into() })
    }

    /// Waits until the bytes would outlast a loss of power.
    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_all()
    }

    /// Fails if the name is taken.
    pub fn create(self) -> io::Result<Placed> {
        match self.temporary {
            Some(name) => name.persist_noclobber(&self.path)?,
            None => nameless::link(&self.file, &self.path)?,
        }
        Ok(Placed::New(self.path))
    }

    pub fn replace(self) -> io::Result<Placed> {
        let Self { file, temporary, path } = self;
        let beside = |link: &dyn Fn(&Path) -> io::Result<()>| {
            Builder::new().make_in(folder(&path), link).map(|made| made.into_temp_path())
        };
        let new = temporary.map_or_else(|| beside(&|name| nameless::link(&file, name)), Ok)?;
        let old = is_ours(&path, &file).then(|| beside(&|name| fs::hard_link(&path, name)).ok());
        new.persist(&path)?;
        Ok(Placed::Replacing(path, old.flatten()))
    }
}

impl Placed {
    /// Puts things as they were, as far as it can: another error is on its way to the user.
    pub fn undo(self) {
        match self {
            Self::New(path) => drop(fs::remove_file(path)),
            Self::Replacing(path, old) => drop(old.map(|old| old.persist(path))),
        }
    }
}

/// Whether `path` has the owner of our `file`. In a folder such as `/tmp`, a link to another's file
/// could be made but not removed.
#[cfg(unix)]
fn is_ours(path: &Path, file: &File) -> bool {
    let owner = |of: io::Result<fs::Metadata>| Some(std::os::unix::fs::MetadataExt::uid(&of.ok()?));
    owner(path.metadata()) == owner(file.metadata())
}

#[cfg(unix)]
fn make_private(file: &File) -> io::Result<()> {
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))
}

#[cfg(not(unix))]
fn is_ours(_: &Path, _: &File) -> bool {
    true
}

#[cfg(not(unix))]
fn make_private(_: &File) -> io::Result<()> {
    Ok(())
}

/// Closes to others the file, if any, that the shell has made of standard output.
pub fn make_output_private() -> io::Result<()> {
    #[cfg(unix)]
    {
        let file = File::from(std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?);
        let mode = std::os::unix::fs::MetadataExt::mode(&file.metadata()?);
        if file.metadata()?.is_file() && mode & 0o077 != 0 {
            make_private(&file)?;
        }
    }
    Ok(())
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

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::*;

    pub fn open(_: OpenOptions, _: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

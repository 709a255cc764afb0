//! Files that commands read and write.

mod target;

pub use target::{Kind, Target};

use crate::error::{Context, Error, Result};
use crate::output::escape;
use crate::progress::Progress;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

/// Whether a path stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A path that is safe to print.
pub fn name(path: &Path) -> String {
    escape(&path.to_string_lossy())
}

/// An open file, or standard input.
pub struct Source {
    /// Safe to print.
    pub name: String,
    /// Whether a person types it.
    pub interactive: bool,
    /// The size of a regular file.
    len: Option<u64>,
    reader: Box<dyn Read>,
}

/// Opens a file, or standard input if there is none or it is `-`.
pub fn open(path: Option<&Path>) -> Result<Source> {
    let Some(path) = path.filter(|path| !is_standard(path)) else {
        let (name, interactive) = ("standard input".into(), io::stdin().is_terminal());
        return Ok(Source { name, interactive, len: None, reader: Box::new(io::stdin()) });
    };
    let name = name(path);
    let file = File::open(path).context(&name)?;
    let metadata = file.metadata().context(&name)?;
    if metadata.is_dir() {
        return Err(Error::cannot(format!("{name} is a folder, not a file")));
    }
    let len = metadata.is_file().then_some(metadata.len());
    Ok(Source { name, interactive: file.is_terminal(), len, reader: Box::new(file) })
}

impl Source {
    /// A bar for the bytes of this input.
    pub fn progress(&self) -> Progress {
        if self.interactive { Progress::hidden() } else { Progress::bytes(&self.name, self.len) }
    }

    /// A reader that moves `progress` on.
    pub fn tracked<'a>(&'a mut self, progress: &'a Progress) -> impl Read + 'a {
        Tracked(self, progress)
    }
}

impl Read for Source {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.reader.read(into)
    }
}

struct Tracked<'a>(&'a mut Source, &'a Progress);

impl Read for Tracked<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.0.read(into).inspect(|&read| self.1.advance(read as u64))
    }
}

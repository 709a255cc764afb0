//! Files that commands read and write.

mod staged;
mod target;

pub use target::{Kind, Target};

use crate::error::{Context, Error, Result};
use crate::output::escape;
use crate::progress::Progress;
use pqinv::keys::{self, Digest, Hasher, MAX_FILE};
use std::cell::Cell;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use zeroize::Zeroizing;

thread_local! {
    static STDIN_TAKEN: Cell<bool> = const { Cell::new(false) };
}

/// Starts a run of the command, of which one process may make several.
pub fn begin() {
    STDIN_TAKEN.set(false);
}

/// Whether a path stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A path that is safe to print.
pub fn name(path: &Path) -> String {
    escape(&path.to_string_lossy())
}

/// The path with `suffix` added to its last part.
pub fn suffixed(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

/// The digest of a message of any size.
pub fn digest(path: &Path) -> Result<Digest> {
    let mut source = open(path)?;
    let (progress, mut hasher, mut buffer) = (source.progress(), Hasher::new(), vec![0; 64 << 10]);
    loop {
        match source.read(&mut buffer) {
            Ok(0) => return Ok(hasher.finish()),
            Ok(len) => {
                hasher.update(&buffer[..len]);
                progress.advance(len as u64);
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error).context(&source.name),
        }
    }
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

/// Opens a file, or standard input for `-`.
pub fn open(path: &Path) -> Result<Source> {
    if is_standard(path) {
        // A second reader would get an empty input, and might sign that.
        if STDIN_TAKEN.replace(true) {
            return Err(Error::cannot("standard input can serve as only one of the files"));
        }
        let (name, interactive) = ("standard input".into(), io::stdin().is_terminal());
        return Ok(Source { name, interactive, len: None, reader: Box::new(io::stdin()) });
    }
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
    /// All of a key, a signature or the like. Reading stops at the limit for such files.
    pub fn read_small(&mut self) -> Result<Zeroizing<Vec<u8>>> {
        // Room for any key, so that the buffer never moves and leaves a copy of one behind.
        let mut bytes = Zeroizing::new(Vec::with_capacity(64 << 10));
        self.take(MAX_FILE as u64 + 1).read_to_end(&mut bytes).context(&self.name)?;
        if bytes.len() > MAX_FILE {
            Err(keys::Error::TooLong).context(&self.name)
        } else {
            Ok(bytes)
        }
    }

    /// Reads all of a raw key or ciphertext, and hands it to `parse`.
    pub fn parse_raw<T>(
        &mut self,
        parse: impl FnOnce(&[u8]) -> std::result::Result<T, keys::Error>,
    ) -> Result<T> {
        let bytes = self.read_small()?;
        let explain = |error: keys::Error| match raw_advice(&bytes) {
            Some(advice) => Error::cannot(format!("{error} ({advice})")),
            None => error.into(),
        };
        parse(&bytes).map_err(explain).context(&self.name)
    }

    /// A bar for the bytes of this input.
    pub fn progress(&self) -> Progress {
        if self.interactive { Progress::hidden() } else { Progress::bytes(&self.name, self.len) }
    }

    /// A reader that moves `progress` on.
    pub fn tracked<'a>(&'a mut self, progress: &'a Progress) -> impl Read + 'a {
        Tracked(self, progress)
    }
}

/// What seems to have happened to a file that should hold raw bytes.
fn raw_advice(bytes: &[u8]) -> Option<&'static str> {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    match bytes {
        [] => None,
        _ if keys::Header::of(bytes).is_ok() => Some("this is a pqinv file, not raw bytes"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Some("this seems to be UTF-16 text, not raw bytes"),
        _ if text.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace()) => {
            Some("this is text, not raw bytes: `xxd -r -p` turns hex into bytes")
        }
        [.., b'\n'] => Some("an editor may have added the line ending at its end"),
        _ => None,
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

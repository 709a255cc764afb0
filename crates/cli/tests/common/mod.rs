//! Runs the built command.
#![allow(dead_code, reason = "each test file uses its own part of this module")]

use std::io::Write;
use std::process::{Command, Stdio};

pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{FIXTURES}/{name}")).unwrap()
}

/// What a run of the command left.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// The command, not yet started.
pub fn command() -> Command {
    Command::new(env!("CARGO_BIN_EXE_pqinv"))
}

/// Runs `pqinv` with these arguments and this standard input.
pub fn pqinv(args: &[&str], input: &[u8]) -> Run {
    finish(command().args(args), input)
}

/// Runs a command to its end. Death by a signal or a panic fails the test.
pub fn finish(command: &mut Command, input: &[u8]) -> Run {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A command that refuses its input early closes the pipe.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let code = output.status.code().unwrap_or(-1);
    let run = Run { code, out: text(&output.stdout), err: text(&output.stderr) };
    assert!((0..=2).contains(&run.code), "{command:?}: {run:?}");
    run
}

impl Run {
    /// Asserts the exit status, and that standard error holds `cause`.
    #[track_caller]
    pub fn refused(&self, code: i32, cause: &str) {
        assert!(self.code == code && self.err.contains(cause), "not {code}, {cause:?}: {self:?}");
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

/// A temporary folder in which commands run.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Runs the command with the words of `line` as arguments.
    pub fn run(&self, line: &str) -> Run {
        self.pipe(line, b"")
    }

    pub fn pipe(&self, line: &str, input: &[u8]) -> Run {
        finish(command().current_dir(&self.0).args(line.split(' ')), input)
    }

    /// Like [`Self::run`], and asserts success.
    #[track_caller]
    pub fn ok(&self, line: &str) -> Run {
        let run = self.run(line);
        assert_eq!(run.code, 0, "{line}: {run:?}");
        run
    }

    /// Runs a shell script in which `$0` is the command.
    pub fn shell(&self, script: &str) -> Run {
        let mut shell = Command::new("sh");
        finish(shell.current_dir(&self.0).args(["-c", script, env!("CARGO_BIN_EXE_pqinv")]), b"")
    }

    pub fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// A folder with copies of these fixtures.
    pub fn with(fixtures: &[&str]) -> Self {
        let folder = Self::new();
        fixtures.iter().for_each(|name| folder.write(name, fixture(name)));
        folder
    }

    /// Each file with its name.
    pub fn contents(&self) -> Vec<(Vec<u8>, String)> {
        self.names().into_iter().map(|name| (self.read(&name), name)).collect()
    }

    /// The names in the folder, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<String> = entries.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }
}

/// The option that makes a run repeatable.
pub const SEED: &str = "--seed 000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";

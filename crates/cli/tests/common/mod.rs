//! Runs the built command.
#![allow(dead_code, reason = "each test file uses its own part of this module")]

use std::io::Write;
use std::process::{Command, Stdio};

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

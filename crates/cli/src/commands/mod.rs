//! One file for each command. Each has its `Args`, whose comment is its help, and its `run`.

mod bench;
mod completions;
mod invert;
mod selftest;

use crate::{Global, error::Result};

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(subcommand)]
    Invert(invert::Command),
    Bench(bench::Args),
    Selftest(selftest::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, global: &Global) -> Result<()> {
        match self {
            Self::Invert(command) => command.run(global),
            Self::Bench(args) => bench::run(args, global),
            Self::Selftest(_) => selftest::run(global),
            Self::Completions(args) => completions::run(args),
        }
    }
}

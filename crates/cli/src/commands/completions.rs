//! `pqinv completions`

use crate::{Cli, error::Result, output};
use clap::CommandFactory;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(pqinv completions bash)")]
pub struct Args {
    /// The shell that will run the script
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "pqinv", &mut script);
    output::print(&script)
}

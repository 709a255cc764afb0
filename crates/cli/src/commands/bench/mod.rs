//! `pqinv bench`

use crate::bench::{Bench, Format};
use crate::files::{Kind, Target};
use crate::{Global, error::Result};
use clap::ValueEnum;
use std::path::PathBuf;

/// Time the algorithms and the schemes on this machine
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pqinv bench sign --threads 1
  pqinv bench poly --csv --plot poly.svg")]
pub struct Args {
    /// What to time [default: everything]
    #[arg(value_name = "SUITE", ignore_case = true)]
    suites: Vec<Suite>,
    /// Time only the cases whose name holds WORD; may be repeated, to narrow further
    #[arg(long, value_name = "WORD")]
    only: Vec<String>,
    /// Take few samples: rough figures, soon
    #[arg(long)]
    quick: bool,
    /// Print comma-separated values
    #[arg(long, conflicts_with_all = ["json", "latex"])]
    csv: bool,
    /// Print LaTeX tables
    #[arg(long, conflicts_with = "json")]
    latex: bool,
    /// Also draw the results
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Replace the picture if it exists
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Suite {
    /// Inversion in F2[x]/(x^r - 1), by each algorithm
    Poly,
    /// Inversion in Fp and Fp2, single and batched
    Field,
    /// The signatures, with and without batching and compression
    Sign,
    /// BIKE and SIKE
    Kem,
}

impl Suite {
    fn run(self, bench: &mut Bench) -> Result<()> {
        match self {
            Self::Poly => bench.suite("poly", |_| Ok(())),
            Self::Field => bench.suite("field", |_| Ok(())),
            Self::Sign => bench.suite("sign", |_| Ok(())),
            Self::Kem => bench.suite("kem", |_| Ok(())),
        }
    }
}

pub fn run(args: Args, global: &Global) -> Result<()> {
    let plot = args.plot.map(|path| Target::new(&path, Kind::Data, args.force)).transpose()?;
    let format = match (global.json, args.csv, args.latex) {
        (true, ..) => Format::Json,
        (_, true, _) => Format::Csv,
        (.., true) => Format::Latex,
        _ => Format::Table,
    };
    let mut bench = Bench::new(global.engine, format, args.only, args.quick);
    for suite in Suite::value_variants() {
        if args.suites.is_empty() || args.suites.contains(suite) {
            suite.run(&mut bench)?;
        }
    }
    bench.finish()?;
    plot.map_or(Ok(()), |target| target.write(bench.plot()?.as_bytes()))
}

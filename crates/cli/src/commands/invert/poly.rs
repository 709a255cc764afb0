//! `pqinv invert poly`

use super::{Input, Inverter};
use crate::Global;
use crate::error::{Error, Result};
use pqinv::ring::{Algorithm, Form, ParseError, Poly, Ring};

/// Invert in F2[x]/(x^r - 1): one polynomial a line in, one inverse a line out
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pqinv invert poly -r 11 -e 'x^3 + x + 1'
  pqinv invert poly -r 12323 --from bytes --to exponents keys.txt")]
pub struct Args {
    /// The degree of the modulus, from 2 to 1048576
    #[arg(short, value_parser = degree)]
    r: usize,
    /// Invert each line by itself: auto, byi, flt (or iti), cea, tyt or sac [default: all lines in batches]
    #[arg(short, long)]
    algorithm: Option<Algorithm>,
    /// The form of the input: text, ntl, int, bytes or exponents [default: text, ntl or int, as each line shows]
    #[arg(long, value_name = "FORM")]
    from: Option<Form>,
    /// The form of the answers [default: that of each line]
    #[arg(long, value_name = "FORM")]
    to: Option<Form>,
    #[command(flatten)]
    input: Input,
}

/// Reads r, and names the limit even for a number that fits no word.
pub fn degree(text: &str) -> std::result::Result<usize, String> {
    text.parse().map_err(|_| format!("r is a whole number from 2 to the limit of {}", Ring::MAX_R))
}

pub fn run(args: Args, global: &Global) -> Result<()> {
    let ring = Ring::new(args.r, global.engine)?;
    // An algorithm that does not suit r is refused before any input is read.
    args.algorithm.map(|algorithm| ring.plan(algorithm)).transpose()?;
    let mut batch = Batch { ring, args: &args, values: Vec::new(), forms: Vec::new() };
    args.input.drive(&mut batch)
}

struct Batch<'a> {
    ring: Ring,
    args: &'a Args,
    values: Vec<Poly>,
    /// The form of each answer.
    forms: Vec<Form>,
}

impl Inverter for Batch<'_> {
    fn capacity(&self) -> usize {
        // About 200 KiB for each thread: enough to share an inversion, and still within its cache.
        self.ring.engine().threads() * (200_000 / self.ring.byte_len()).clamp(32, 1024)
    }

    fn push(&mut self, text: &str) -> Result<()> {
        let form = match self.args.from.map_or_else(|| Form::detect(text), Ok) {
            Err(doubt @ ParseError::Ambiguous) => {
                let advice = "say which with --from bytes, --from int or --from exponents";
                return Err(Error::cannot(format!("{doubt}: {advice}")));
            }
            form => form?,
        };
        self.values.push(form.parse(&self.ring, text)?);
        self.forms.push(self.args.to.unwrap_or(form));
        Ok(())
    }

    fn invert(&mut self) -> Result<Vec<usize>> {
        let Some(algorithm) = self.args.algorithm else {
            return Ok(self.ring.invert_batch(&mut self.values)?);
        };
        Ok(self.ring.plan(algorithm)?.invert_each(&mut self.values)?)
    }

    fn write(&self, index: usize, out: &mut String) {
        self.forms[index].write(&self.values[index], out);
    }

    fn clear(&mut self) {
        self.values.clear();
        self.forms.clear();
    }
}

//! `pqinv invert field`

use super::{Input, Inverter};
use crate::error::{Context, Error, Result};
use crate::{Global, output::shortened};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use pqinv::field::{self, Algorithm, Field, Form};

/// Invert integers modulo an odd number, or elements of Fp2
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pqinv invert field -m '2^255-19' numbers.txt
  pqinv invert field -m 431 --quadratic -e '3 + 5*i'")]
pub struct Args {
    /// An odd number of up to 4096 bits, a name (p434, p503, p610, p751) or an expression
    #[arg(short, long, allow_hyphen_values = true)]
    modulus: String,
    /// Invert a + b*i, where i^2 = -1; the modulus must be a prime that is 3 mod 4
    #[arg(long)]
    quadratic: bool,
    /// How to invert; auto is the fastest constant-time way, batched over the lines
    #[arg(short, long, default_value = "auto", ignore_case = true, value_parser = algorithms())]
    algorithm: Algorithm,
    /// What numbers without a prefix are
    #[arg(long, value_name = "BASE", default_value = "decimal", ignore_case = true)]
    from: Base,
    /// The form of the answers [default: that of each line]
    #[arg(long, value_name = "FORM", ignore_case = true)]
    to: Option<To>,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Base {
    Decimal,
    Hex,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum To {
    /// 216, or 317 + 190*i
    Decimal,
    /// 0xd8, or 0x13d + 0xbe*i
    Hex,
    /// Mod(216, 431), or Mod(317, 431) + Mod(190, 431)*I
    Pari,
    /// 216, or 317, 190
    Pair,
}

fn algorithms() -> impl TypedValueParser<Value = Algorithm> {
    let names = Algorithm::ALL.iter().map(|algorithm| algorithm.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Algorithm>())
}

pub fn run(args: Args, global: &Global) -> Result<()> {
    let field = || {
        let modulus = args.modulus.parse()?;
        if args.quadratic { Field::quadratic(modulus) } else { Ok(Field::new(modulus)) }
    };
    let option = format!("-m {}", shortened(&args.modulus));
    let field = field().context(&option)?.with_algorithm(args.algorithm);
    let field = field.map_err(explained).context(&option)?.with_engine(global.engine);
    let to = args.to.map(|to| match to {
        To::Decimal => Form::Decimal,
        To::Hex => Form::Hex,
        To::Pari => Form::Pari,
        To::Pair => Form::Pair,
    });
    let capacity = capacity(&field, args.algorithm);
    let (values, forms) = Default::default();
    args.input.drive(&mut Batch { field, from: args.from, to, capacity, values, forms })
}

/// Adds the option that would help.
fn explained(error: field::Error) -> Error {
    match error {
        field::Error::NeedsQuadratic(_) | field::Error::QuadraticValue => {
            Error::cannot(format!("{error} (--quadratic)"))
        }
        _ => error.into(),
    }
}

/// How many lines make a fraction of a second's work.
fn capacity(field: &Field, algorithm: Algorithm) -> usize {
    let limbs = field.modulus().limbs().len();
    let products = match algorithm {
        Algorithm::Auto | Algorithm::Batched | Algorithm::PartialBatched => 1,
        Algorithm::Fermat => 64 * limbs,
        _ => 64,
    };
    ((1 << 26) / (products * limbs * limbs)).clamp(8, 1 << 16)
}

struct Batch {
    field: Field,
    from: Base,
    to: Option<Form>,
    capacity: usize,
    values: Vec<u64>,
    /// The form of each answer.
    forms: Vec<Form>,
}

impl Inverter for Batch {
    fn capacity(&self) -> usize {
        self.capacity
    }

    fn push(&mut self, text: &str) -> Result<()> {
        let form = match self.from {
            Base::Decimal => self.field.push_text(&mut self.values, text),
            Base::Hex => self.field.push_hex(&mut self.values, text),
        };
        self.forms.push(self.to.unwrap_or(form.map_err(explained)?));
        Ok(())
    }

    fn invert(&mut self) -> Result<Vec<usize>> {
        let inverted = self.field.invert_or_zero(&mut self.values)?;
        Ok((0..inverted.len()).filter(|&index| !inverted[index]).collect())
    }

    fn write(&self, index: usize, out: &mut String) {
        let len = self.field.element_limbs();
        let written =
            self.field.write_text(out, &self.values[index * len..][..len], self.forms[index]);
        written.expect("the slice is one element");
    }

    fn clear(&mut self) {
        self.values.clear();
        self.forms.clear();
    }
}

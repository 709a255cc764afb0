//! A plan's steps, spelled out for a reader.

use crate::plan::Chain;
use crate::power::Base;
use crate::{Plan, divsteps};
use core::fmt;

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let r = self.ring.r();
        let Some(power) = &self.power else {
            let (least, steps) = (2 * r - 1, divsteps::steps(r));
            writeln!(f, "start from δ = 1, f = x^{r} + 1, g = a")?;
            writeln!(
                f,
                "take {steps} divsteps: 2r - 1 = {least}, rounded up to a multiple of 128"
            )?;
            writeln!(f, "each 32 steps give a 2×2 matrix; halves are joined by matrix products")?;
            return write!(
                f,
                "1/a = v / x^{steps}, where v is the top right entry of the whole product"
            );
        };
        let Chain { steps, summary } = &power.chain;
        let (d, n) = (power.base.stride(), steps.last().map_or(1, |(j, k)| j + k));
        if !matches!(power.base, Base::Input) {
            writeln!(f, "b = a(x) · a(1/x), which is symmetric: its powers have half the length")?;
        }
        match power.base {
            Base::Input => writeln!(f, "{summary}; β(k) = a^(2^k - 1)")?,
            Base::Norm => writeln!(f, "{summary}; β(k) = b^(2^k - 1)")?,
            Base::NormOver(_) => writeln!(f, "{summary}; β(k) = b^((2^({d}k) - 1)/(2^{d} - 1))")?,
        }
        for (j, k) in steps {
            writeln!(f, "β({}) = β({j})^(2^{}) · β({k})", j + k, k * d)?;
        }
        match power.base {
            Base::Input => write!(f, "1/a = β({n})^2"),
            Base::Norm => write!(f, "1/a = β({n})^2 · a(1/x)"),
            Base::NormOver(_) => {
                writeln!(
                    f,
                    "c = β({n})^(2^{d}); s = b · c, which lies in GF(2^{d}) and is inverted in one word"
                )?;
                write!(f, "1/a = c · (1/s) · a(1/x)")
            }
        }
    }
}

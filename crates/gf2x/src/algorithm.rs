//! The names of the inversion algorithms.

use crate::Error;
use core::{fmt, str::FromStr};

/// A way to invert. All take constant time and give the same answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// The cheapest plan for the ring and its back end.
    #[default]
    Auto,
    /// Bernstein and Yang's divsteps, joined by matrix products. It works for every r.
    Byi,
    /// Fermat's little theorem by Itoh and Tsujii's chain, for odd r.
    Flt,
    /// A chain over two factors of the exponent's length, for odd r.
    Cea,
    /// Takagi, Yoshiki and Takagi's chain over several factors and a remainder, for odd r.
    Tyt,
    /// A short addition chain, doublings and a remainder, for odd r.
    Sac,
}

impl Algorithm {
    /// Every algorithm.
    pub const ALL: &[Self] = &[Self::Byi, Self::Flt, Self::Cea, Self::Tyt, Self::Sac, Self::Auto];

    /// The name in lower case. [`FromStr`] takes it in any case, and also `iti` for `flt`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Byi => "byi",
            Self::Flt => "flt",
            Self::Cea => "cea",
            Self::Tyt => "tyt",
            Self::Sac => "sac",
        }
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let wanted = if name.eq_ignore_ascii_case("iti") { "flt" } else { name };
        let found = Self::ALL.iter().find(|known| known.name().eq_ignore_ascii_case(wanted));
        found.copied().ok_or_else(|| Error::UnknownAlgorithm(name.into()))
    }
}

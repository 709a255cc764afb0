//! The sets of instructions that a check can force.

use pqinv_cpu::{Backend, Engine, Features};
use std::fmt;

const NAMES: [(Features, &str); 4] = [
    (Features::AVX2, "avx2"),
    (Features::ADX, "adx"),
    (Features::VPCLMULQDQ, "vpclmulqdq"),
    (Features::AVX512, "avx512"),
];

/// Such as `avx2+adx`.
pub fn name(features: Features) -> String {
    let names: Vec<_> = NAMES.iter().filter(|it| features.contains(it.0)).map(|it| it.1).collect();
    if names.is_empty() { "portable".into() } else { names.join("+") }
}

/// Every set of features that an x86-64 CPU could report.
pub fn every_set() -> Vec<Features> {
    NAMES.iter().fold(vec![Features::NONE], |sets, &(more, _)| {
        sets.iter().flat_map(|&set| [set, set | more]).collect()
    })
}

/// The engine of a CPU that has only these features, if this one has them all.
pub fn engine(features: Features) -> Option<Engine> {
    let found = Features::detect();
    found.contains(features).then(|| Engine::new().without(found.without(features)))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Setup {
    /// The instructions of the first so many of [`NAMES`]: each adds kernels to those before it.
    Real(usize),
    /// A back end's software model.
    Model(Backend),
}

impl Setup {
    pub const PORTABLE: Self = Self::Real(0);
    pub const AVX2: Self = Self::Real(1);
    pub const ADX: Self = Self::Real(2);
    pub const VPCLMULQDQ: Self = Self::Real(3);
    pub const AVX512: Self = Self::Real(4);

    /// The instructions that must run.
    pub fn features(self) -> Features {
        let count = if let Self::Real(count) = self { count } else { 0 };
        NAMES[..count].iter().fold(Features::NONE, |all, it| all | it.0)
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::AVX512 => f.write_str("avx512"),
            Self::Real(_) => f.write_str(&name(self.features())),
            Self::Model(backend) => write!(f, "{backend}-model"),
        }
    }
}

//! Which check watches which jobs, on which instructions.

use super::setup::{self, Setup};
use super::{dispatch, floats, scan, taint, trace};
use crate::Verdict;
use crate::jobs::Group::{self, Batches, Bike, Exchange, Field, Isosig, Kernels, Poly, Walks, Yoo};
use pqinv::Backend;
use pqinv::keys::Prime::P434;
use pqinv_cpu::Features;
use std::fmt;

/// What one process does.
#[derive(Clone, Copy)]
pub enum Part {
    Valgrind(Setup, Group),
    Trace(Setup, Group),
    Floats(Group),
    Dispatch,
    Scan,
}

impl Part {
    /// Every part that this build can do, the longest first.
    pub fn all() -> Vec<Self> {
        let mut parts = Vec::new();
        for group in Group::all().into_iter().rev() {
            if cfg!(feature = "model") {
                parts.push(Self::Valgrind(Setup::Model(Backend::Avx512), group));
                // Of this model, valgrind cannot run the original only where it has VPCLMULQDQ.
                let wide = Self::Valgrind(Setup::Model(Backend::Avx2), group);
                parts.extend(matches!(group, Poly | Bike).then_some(wide));
                continue;
            }
            // ADX has no bearing on polynomials, nor VPCLMULQDQ on anything else.
            let more = if matches!(group, Poly | Bike) { Setup::VPCLMULQDQ } else { Setup::ADX };
            let setups = [Setup::PORTABLE, Setup::AVX2, more, Setup::AVX512];
            let emulated = setups.iter().filter(|it| !it.features().contains(Features::VPCLMULQDQ));
            parts.extend(emulated.map(|&setup| Self::Valgrind(setup, group)));
            parts.extend(setups.map(|setup| Self::Trace(setup, group)));
            parts.extend(matches!(group, Kernels | Batches(_)).then_some(Self::Floats(group)));
        }
        parts.extend([Self::Dispatch, Self::Scan].iter().filter(|_| !cfg!(feature = "model")));
        parts
    }

    /// Whether it runs without `--full`.
    pub fn is_quick(self) -> bool {
        let (Self::Valgrind(_, group) | Self::Trace(_, group) | Self::Floats(group)) = self else {
            return true;
        };
        let at_p434 = matches!(group, Exchange(P434) | Batches(P434) | Isosig(P434) | Yoo(P434));
        match (self, group) {
            (_, Field | Poly | Bike | Kernels) => true,
            (Self::Valgrind(Setup::PORTABLE, _), Walks(_)) => true,
            (Self::Valgrind(Setup::PORTABLE, _), _) => at_p434 && group != Batches(P434),
            (Self::Valgrind(Setup::ADX, _), _) => group == Exchange(P434),
            (Self::Valgrind(Setup::Model(_), _), _) => group == Walks(P434),
            (Self::Valgrind(..), _) => false,
            (Self::Trace(Setup::PORTABLE | Setup::AVX2, _), _) => group == Exchange(P434),
            (Self::Trace(..), Exchange(_)) => true,
            _ => at_p434,
        }
    }

    /// The instructions that this CPU must have.
    pub fn needs(self) -> Features {
        match self {
            Self::Valgrind(setup, _) => setup.features().without(Features::ADX),
            Self::Trace(setup, _) => setup.features() | Features::AVX2,
            Self::Floats(_) | Self::Dispatch => Features::AVX2,
            Self::Scan => Features::NONE,
        }
    }

    pub fn check(self, full: bool) -> Verdict {
        let jobs = |group: Group, features| {
            setup::engine(features).map(|engine| group.jobs(engine)).ok_or("this CPU cannot run it")
        };
        match self {
            Self::Valgrind(setup, group) => taint::check(setup, group),
            Self::Trace(setup, group) => trace::check(&jobs(group, setup.features())?, full),
            Self::Floats(group) => floats::check(&jobs(group, Features::AVX2)?),
            Self::Dispatch => dispatch::check(),
            Self::Scan => {
                let own = std::env::current_exe().map_err(|error| error.to_string())?;
                scan::check(&own.with_file_name("pqinv"))
            }
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Valgrind(setup, group) => write!(f, "valgrind/{setup}/{group}"),
            Self::Trace(setup, group) => write!(f, "trace/{setup}/{group}"),
            Self::Floats(group) => write!(f, "floats/avx2/{group}"),
            Self::Dispatch => f.write_str("dispatch"),
            Self::Scan => f.write_str("scan"),
        }
    }
}

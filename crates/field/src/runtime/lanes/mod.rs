//! Montgomery arithmetic on several elements at once, one in each lane of a vector.

mod kernel;
#[cfg(feature = "model")]
mod model;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::Job;
use super::blocks::{self, Invert};
use crate::{MAX_BITS, limbs};
use kernel::Lanes;
use vector::{Twice, Vector};

/// Limbs for the longest modulus, at the narrowest width.
const LONGEST: usize = MAX_BITS.div_ceil(51);

type User<'a> = dyn FnMut(&mut Invert<'_>) + 'a;

/// Lends `user` a function that inverts blocks of up to `block` elements, unless the engine has no
/// lanes or the blocks are too short to gain from them.
pub fn with_inverter(job: &Job<'_>, block: usize, user: &mut User<'_>) -> Option<()> {
    if block < 8 {
        return None;
    }
    #[cfg(feature = "model")]
    match job.engine.modelled() {
        Some(pqinv_cpu::Backend::Avx2) => return modelled(model::Fma, job, block, user),
        Some(pqinv_cpu::Backend::Avx512) => return modelled(model::Ifma, job, block, user),
        _ => {}
    }
    #[cfg(target_arch = "x86_64")]
    {
        use pqinv_cpu::token::{Avx2, Avx512};
        if let Some(ifma) = Avx512::of(job.engine) {
            return fitted(ifma, job, block, user);
        }
        if let Some(fma) = Avx2::of(job.engine) {
            return fitted(fma, job, block, user);
        }
    }
    None
}

fn len<V: Vector>(job: &Job<'_>) -> usize {
    limbs::bits_vartime(job.modulus).div_ceil(V::WIDTH)
}

fn on<V: Vector, const N: usize>(vector: V, job: &Job<'_>, block: usize, user: &mut User<'_>) {
    blocks::with_inverter(&Lanes::<V, N>::new(vector, job.modulus), job, block, user);
}

/// A short product is one long chain of dependent steps, so short moduli get two vectors.
#[cfg(target_arch = "x86_64")]
fn fitted<V: Vector>(vector: V, job: &Job<'_>, block: usize, user: &mut User<'_>) -> Option<()> {
    match len::<V>(job) {
        ..=2 => on::<_, 2>(Twice(vector), job, block, user),
        3 => on::<_, 3>(Twice(vector), job, block, user),
        4..=5 => on::<_, 5>(Twice(vector), job, block, user),
        6 => on::<_, 6>(Twice(vector), job, block, user),
        7..=8 => on::<_, 8>(vector, job, block, user),
        9..=16 => on::<_, 16>(vector, job, block, user),
        17..=41 => on::<_, 41>(vector, job, block, user),
        _ => on::<_, LONGEST>(vector, job, block, user),
    }
    Some(())
}

/// One kernel of each kind, which keeps test builds quick.
#[cfg(feature = "model")]
fn modelled<V: Vector>(vector: V, job: &Job<'_>, block: usize, user: &mut User<'_>) -> Option<()> {
    match len::<V>(job) {
        ..=2 => on::<_, 2>(Twice(vector), job, block, user),
        _ => on::<_, LONGEST>(vector, job, block, user),
    }
    Some(())
}

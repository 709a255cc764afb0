//! The generated FMA kernels, for a modulus that turns out to be one of their primes. They need no
//! reduction, and so beat the four lanes of integers.

use super::super::Job;
use super::super::blocks::{self, Kernel, User};
use crate::fixed::kernel::Arithmetic;
use crate::fixed::lanes::{Fma, Lanes, Shape};
use crate::fixed::{P434, P503, P610, P751, Prime};
use crate::limbs;
use crate::ring::{Base, Ring};

/// As [`super::with_inverter`]. `None` also for any other modulus.
pub fn with_inverter(job: &Job<'_>, block: usize, user: &mut User<'_>) -> Option<()> {
    lend::<Fma<P434>>(job, block, user)
        .or_else(|| lend::<Fma<P503>>(job, block, user))
        .or_else(|| lend::<Fma<P610>>(job, block, user))
        .or_else(|| lend::<Fma<P751>>(job, block, user))
}

fn lend<S: Shape>(job: &Job<'_>, block: usize, user: &mut User<'_>) -> Option<()> {
    let lanes = Lanes::<S>::new(job.engine).filter(|_| job.modulus == S::Prime::MODULUS)?;
    blocks::with_inverter(&Smooth(lanes), job, block, user);
    Some(())
}

struct Smooth<S: Shape>(Lanes<S>);

impl<S: Shape> Ring for Smooth<S> {
    type Element = S::Limbs;

    fn mul(&self, a: &S::Limbs, b: &S::Limbs) -> S::Limbs {
        self.0.mul(a, b)
    }

    fn square(&self, a: &S::Limbs) -> S::Limbs {
        self.0.square(a)
    }
}

impl<S: Shape> Base for Smooth<S> {
    fn add(&self, a: &S::Limbs, b: &S::Limbs) -> S::Limbs {
        self.0.add(a, b)
    }

    fn sub(&self, a: &S::Limbs, b: &S::Limbs) -> S::Limbs {
        self.0.sub(a, b)
    }

    fn neg(&self, a: &S::Limbs) -> S::Limbs {
        self.0.sub(&S::ZERO, a)
    }
}

/// Loading multiplies by a constant, and storing does not undo it. The constant cancels, because
/// the batch's one inverse is loaded too.
impl<S: Shape> Kernel for Smooth<S> {
    const LANES: usize = 4;

    fn load(&self, values: &[u64], stride: usize) -> S::Limbs {
        let (mut rows, len) = (S::ZERO, S::Prime::MODULUS.len());
        rows.as_mut()[0].as_mut().fill(1);
        for lane in 0..Self::LANES {
            let value = values.get(lane * stride..lane * stride + len).unwrap_or_default();
            for (row, &word) in rows.as_mut().iter_mut().zip(value) {
                row.as_mut()[lane] = word;
            }
        }
        self.0.import(&rows)
    }

    fn store(&self, element: &S::Limbs, values: &mut [u64], stride: usize) {
        let (rows, p) = (self.0.export(element), S::Prime::MODULUS);
        for (lane, value) in values.chunks_mut(stride).take(Self::LANES).enumerate() {
            let value = &mut value[..p.len()];
            value.iter_mut().zip(rows.as_ref()).for_each(|(word, row)| *word = row.as_ref()[lane]);
            limbs::reduce_once(value, false, p);
        }
    }
}

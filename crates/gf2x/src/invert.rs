//! Inversion of one polynomial: the choice of a plan, and the test for a unit.

use crate::frobenius::Order;
use crate::plan;
use crate::power::{Base, Permute, Power};
use crate::{Algorithm, Counts, Decomposition, Error, Poly, Ring, Scratch, cheapest, divsteps};
use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::fmt;
use pqinv_cpu::Mask;

impl Ring {
    /// 1/a. Only whether it exists affects the time taken.
    pub fn invert(&self, a: &Poly, algorithm: Algorithm) -> Result<Poly, Error> {
        let mut inverse = self.zero();
        self.invert_into(&mut inverse, a, algorithm, &mut self.scratch()).map(|()| inverse)
    }

    /// Like [`Self::invert`], with no allocation once the tables are built and the scratch space has
    /// grown. If `a` has no inverse, `inverse` becomes 0.
    pub fn invert_into(
        &self,
        inverse: &mut Poly,
        a: &Poly,
        algorithm: Algorithm,
        scratch: &mut Scratch,
    ) -> Result<(), Error> {
        self.run(self.power(algorithm)?.map(Arc::as_ref), inverse, a, scratch)
    }

    /// The plan that [`Self::invert`] follows for this algorithm.
    pub fn plan(&self, algorithm: Algorithm) -> Result<Plan, Error> {
        Ok(Plan { ring: self.clone(), power: self.power(algorithm)?.cloned() })
    }

    /// The plan that follows from the caller's own decomposition.
    pub fn plan_with(&self, decomposition: &Decomposition) -> Result<Plan, Error> {
        let chain = decomposition.chain(self.exponent_length(decomposition.algorithm())?)?;
        let power = Power::new(self.r(), chain, Base::Input);
        Ok(Plan { ring: self.clone(), power: Some(Arc::new(power)) })
    }

    /// The algorithm's chain, or `None` for divsteps.
    fn power(&self, algorithm: Algorithm) -> Result<Option<&Arc<Power>>, Error> {
        if algorithm == Algorithm::Byi || algorithm == Algorithm::Auto && self.r().is_multiple_of(2)
        {
            return Ok(None);
        }
        let power = self.tables.powers[algorithm as usize].get_or_try_init(|| {
            let n = self.exponent_length(algorithm)?;
            let power = match plan::decompose(algorithm, self.r(), n) {
                Some(decomposition) => Power::new(self.r(), decomposition.chain(n)?, Base::Input),
                None => cheapest::power(self.r(), self.order()),
            };
            Ok(Box::new(Arc::new(power)))
        });
        power.map(Some)
    }

    /// The n for which the named algorithms raise to 2^(n + 1) − 2.
    fn exponent_length(&self, algorithm: Algorithm) -> Result<usize, Error> {
        let r = self.r();
        if r.is_multiple_of(2) {
            return Err(Error::EvenDegree(algorithm));
        }
        let prime = (2..=r.isqrt()).all(|divisor| !r.is_multiple_of(divisor));
        Ok(if prime { r - 2 } else { self.order().all - 1 })
    }

    fn order(&self) -> &Order {
        self.tables.order.get_or_init(|| Box::new(Order::new(self.r())))
    }

    fn run(
        &self,
        power: Option<&Power>,
        inverse: &mut Poly,
        a: &Poly,
        scratch: &mut Scratch,
    ) -> Result<(), Error> {
        self.check(inverse);
        let (words, a_words) = (&mut *inverse.padded, &*self.check(a).padded);
        let is_unit = match power {
            None => divsteps::invert(self, words, a_words, scratch).0,
            Some(power) => {
                power.run(self, words, a_words, Permute::ByNetwork, scratch);
                // If 2 has order r − 1, then x^r − 1 has just two factors.
                if self.order().all == self.r() - 1 {
                    self.may_be_unit(a)
                } else {
                    self.is_inverse(words, a_words, scratch)
                }
            }
        };
        // The caller is told whether there is an inverse.
        if is_unit.declassify() {
            return Ok(());
        }
        words.fill(0);
        Err(Error::NotInvertible)
    }

    /// Whether `a` has odd weight and is not the all-ones polynomial.
    pub(crate) fn may_be_unit(&self, a: &Poly) -> Mask {
        let (whole, rest) = a.padded.split_at(self.r() / 64);
        let last = rest.first().copied().unwrap_or(0);
        let start = (last, last | u64::MAX << (self.r() % 64));
        let (sum, common) =
            whole.iter().fold(start, |(sum, common), word| (sum ^ word, common & word));
        let parity = [32, 16, 8, 4, 2, 1].iter().fold(sum, |sum, shift| sum ^ sum >> shift);
        Mask::from_bit(parity) & !Mask::is_zero(!common)
    }

    fn is_inverse(&self, a: &[u64], b: &[u64], scratch: &mut Scratch) -> Mask {
        let space = scratch.words(a.len() + crate::kernels::scratch_len(self.shape));
        let (product, space) = space.split_at_mut(a.len());
        self.kernels.multiply(self.shape, product, [a, b], space);
        Mask::is_zero(product[1..].iter().fold(product[0] ^ 1, |all, word| all | word))
    }
}

/// One way to invert in one ring. `Display` spells out its steps for a reader.
#[derive(Clone)]
pub struct Plan {
    pub(crate) ring: Ring,
    /// `None` stands for divsteps.
    pub(crate) power: Option<Arc<Power>>,
}

impl Plan {
    /// Like [`Ring::invert`], by this plan.
    pub fn invert(&self, a: &Poly) -> Result<Poly, Error> {
        let mut inverse = self.ring.zero();
        self.ring
            .run(self.power.as_deref(), &mut inverse, a, &mut self.ring.scratch())
            .map(|()| inverse)
    }

    /// Inverts every polynomial by itself and in place, on the engine's threads. Those with no
    /// inverse become 0, and their indices are returned in order.
    pub fn invert_each(&self, values: &mut [Poly]) -> Vec<usize> {
        self.in_parts(values, |part| {
            let (mut inverse, mut scratch) = (self.ring.zero(), Scratch::default());
            let invert = |a: &mut Poly| {
                let verdict = self.ring.run(self.power.as_deref(), &mut inverse, a, &mut scratch);
                core::mem::swap(a, &mut inverse);
                verdict.is_err()
            };
            part.iter_mut().map(invert).collect()
        })
    }

    /// Spreads `values` over the threads. `work` says of each value of a part whether it failed.
    pub(crate) fn in_parts(
        &self,
        values: &mut [Poly],
        work: impl Fn(&mut [Poly]) -> Vec<bool> + Sync,
    ) -> Vec<usize> {
        /// Past this a shared inversion gains under 2%, and the memory keeps growing.
        const LARGEST_PART: usize = 128;
        let engine = self.ring.engine();
        let parts = values.len().div_ceil(LARGEST_PART).next_multiple_of(engine.threads());
        let size = values.len().div_ceil(parts.max(1)).max(4);
        if let Some(power) = self.power.as_ref().filter(|_| values.len() > size) {
            // Built once here, rather than on every thread.
            power.networks(&self.ring);
        }
        let failures = engine.map(values.chunks_mut(size), work).into_iter().flatten();
        failures.enumerate().filter_map(|(i, failed)| failed.then_some(i)).collect()
    }

    /// Runs the plan once, and reports what was executed.
    pub fn count(&self) -> Counts {
        let ring = &self.ring;
        let (x, mut inverse) = (ring.from_exponents_vartime([1]), ring.zero());
        let (words, scratch) = (&mut *inverse.padded, &mut ring.scratch());
        let counts = match &self.power {
            None => divsteps::invert(ring, words, &x.padded, scratch).1,
            Some(power) => power.run(ring, words, &x.padded, Permute::ByBit, scratch),
        };
        debug_assert_eq!(ring.mul(&x, &inverse), ring.one());
        counts
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan").field("ring", &self.ring).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use pqinv_cpu::Engine;

    /// `auto` takes these ways only in rings too large to exhaust.
    #[test]
    fn every_way_through_the_norm_agrees_with_divsteps() {
        for engine in Engine::every() {
            for r in (5..=13).step_by(2).chain([37, 47, 61, 83, 181, 367, 379]) {
                let ring = Ring::new(r, engine).unwrap();
                for (chain, degree) in cheapest::on_the_norm(r, ring.order()) {
                    let power = Power::new(r, chain, cheapest::norm_over(r, degree));
                    let plan = Plan { ring: ring.clone(), power: Some(Arc::new(power)) };
                    for bits in 0..if r < 13 { 1usize << r } else { 40 } {
                        let terms = (0..r.min(13)).filter(|i| bits >> i & 1 == 1);
                        let a = ring.from_exponents_vartime(terms.map(|i| i * (r / 2)));
                        assert_eq!(plan.invert(&a), ring.invert(&a, Algorithm::Byi), "{plan}");
                    }
                }
            }
        }
    }
}

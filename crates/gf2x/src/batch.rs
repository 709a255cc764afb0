//! Montgomery's trick: many inverses for one inversion and three products each.

use crate::{Algorithm, Poly, Ring};
use alloc::vec::Vec;
use core::mem::swap;

impl Ring {
    /// Inverts every polynomial in place, on the engine's threads. Those with no inverse become 0 and
    /// harm no other; their indices are returned in order, and only they affect the time taken.
    pub fn invert_batch(&self, values: &mut [Poly]) -> Vec<usize> {
        let plan = self.plan(Algorithm::Auto).expect("auto suits every r");
        plan.in_parts(values, |part| self.invert_part(part))
    }

    /// Says of each value whether it had no inverse.
    fn invert_part(&self, values: &mut [Poly]) -> Vec<bool> {
        // The caller is told which values have no inverse.
        let mut failed: Vec<bool> =
            values.iter().map(|a| !self.may_be_unit(self.check(a)).declassify()).collect();
        let mut candidates = Vec::with_capacity(values.len());
        for (value, failed) in values.iter_mut().zip(&mut failed) {
            if *failed { value.padded.fill(0) } else { candidates.push((value, failed)) }
        }
        self.invert_together(&mut candidates);
        failed
    }

    fn invert_together(&self, values: &mut [(&mut Poly, &mut bool)]) {
        let Some(((first, _), others)) = values.split_first_mut() else { return };
        let (mut inverse, mut spare, scratch) = (self.zero(), self.zero(), &mut self.scratch());
        // `products[i]` is the product of all values before `others[i]`.
        let (mut products, mut total) = (Vec::with_capacity(others.len()), first.clone());
        for (value, _) in others.iter() {
            let mut next = self.zero();
            self.mul_into(&mut next, &total, value, scratch);
            products.push(core::mem::replace(&mut total, next));
        }
        if self.invert_into(&mut inverse, &total, Algorithm::Auto, scratch).is_err() {
            drop(products);
            // Where x^r − 1 has more than two factors, the quick test lets some non-units through.
            let part = values.len().div_ceil(8);
            return match values {
                [(value, failed)] => (**value, **failed) = (inverse, true),
                _ => values.chunks_mut(part).for_each(|part| self.invert_together(part)),
            };
        }
        for ((value, _), product) in others.iter_mut().zip(&products).rev() {
            self.mul_into(&mut spare, &inverse, value, scratch);
            self.mul_into(value, &inverse, product, scratch);
            swap(&mut inverse, &mut spare);
        }
        **first = inverse;
    }
}

//! Montgomery arithmetic in lanes, written once for every [`Vector`].
//!
//! An element is reduced, in limbs of `WIDTH` bits. A product is summed in signed columns, with no
//! carry until the end. A column takes at most six parts below 2^52 for each limb, and there are at
//! most 81 limbs, so it stays below 2^61.

use super::vector::Vector;
use crate::limbs;
use crate::ring::{Base, Ring};
use crate::runtime::blocks::Kernel;
use core::array::from_fn;

/// Up to this many limbs, a kernel works on all of its room, in loops that the compiler unrolls.
const UNROLLED: usize = 8;

/// Runs a block as a function of its own, which has the vector's instructions.
macro_rules! enter {
    ($vector:expr, $body:block) => {
        $vector.enter(
            #[inline(always)]
            move || $body,
        )
    };
}

/// A kernel with room for `N` limbs.
pub struct Lanes<V: Vector, const N: usize> {
    vector: V,
    /// The limbs of the modulus: of 64 bits, and of `WIDTH` bits.
    words: usize,
    len: usize,
    modulus: [V::Word; N],
    /// If the lowest limbs of the modulus are all ones, how many. Then `m + 1` starts with zero limbs,
    /// and a reduction adds multiples of that instead, as is usual for isogeny primes.
    skipped: usize,
    /// `m`, or `m + 1` if limbs are skipped, as factors.
    reducer: [V::Word; N],
    neg_inverse: V::Word,
    /// What the columns start from, to cancel the biases of a reduction and of one or two products.
    starts: [[[u64; N]; 2]; 2],
}

impl<V: Vector, const N: usize> Lanes<V, N> {
    const LOW: u64 = (1 << V::WIDTH) - 1;

    pub fn new(vector: V, modulus: &[u64]) -> Self {
        let len = limbs::bits_vartime(modulus).div_ceil(V::WIDTH);
        let len = if N <= UNROLLED { N } else { len };
        let m: [u64; N] = from_fn(|i| limbs::window(modulus, i * V::WIDTH, V::WIDTH));
        let full = m[..len].iter().position(|&limb| limb != Self::LOW);
        let skipped = full.filter(|_| N > UNROLLED).unwrap_or(0);
        let mut reducer = m;
        reducer[skipped] += u64::from(skipped > 0);
        let neg_inverse = limbs::neg_inverse(modulus[0]) & Self::LOW;

        // How many limb products have their low part in a column, if rows start at limb `first`.
        let terms = |column: usize, first: usize| {
            (column + 1).min(len).saturating_sub((column + 1).saturating_sub(len).max(first)) as u64
        };
        let starts = [1, 2].map(|products| {
            let (mut start, mut below) = ([[0; N]; 2], 0u64);
            for (column, start) in start.as_flattened_mut().iter_mut().enumerate() {
                let here = products * terms(column, 0) + terms(column, skipped);
                let bias =
                    here.wrapping_mul(V::BIAS[0]).wrapping_add(below.wrapping_mul(V::BIAS[1]));
                (*start, below) = (bias.wrapping_neg(), here);
            }
            start
        });

        let (v, words) = (vector, modulus.len());
        enter!(v, {
            let (mut modulus, mut factors) = ([v.splat(0); N], [v.splat(0); N]);
            for i in 0..len {
                (modulus[i], factors[i]) = (v.splat(m[i]), v.factor(v.splat(reducer[i])));
            }
            let neg_inverse = v.factor(v.splat(neg_inverse));
            Self { vector, words, len, modulus, skipped, reducer: factors, neg_inverse, starts }
        })
    }

    /// The limbs that take part: `R` is `2^(WIDTH·len)`.
    #[inline(always)]
    fn len(&self) -> usize {
        if N <= UNROLLED { N } else { self.len.min(N) }
    }

    #[inline(always)]
    fn low(&self, word: V::Word) -> V::Word {
        self.vector.and(word, self.vector.splat(Self::LOW))
    }

    #[inline(always)]
    fn factors(&self, a: &[V::Word; N]) -> [V::Word; N] {
        let mut factors = *a;
        for limb in &mut factors[..self.len()] {
            *limb = self.vector.factor(*limb);
        }
        factors
    }

    /// The start of a column that will hold `products` products and a reduction.
    #[inline(always)]
    fn start(&self, products: usize, column: usize) -> V::Word {
        let biased = V::BIAS[0] != 0;
        self.vector.splat(if biased { self.starts[products - 1].as_flattened()[column] } else { 0 })
    }

    /// `columns += x·row`.
    #[inline(always)]
    fn add_row(&self, columns: &mut [V::Word], x: V::Word, row: &[V::Word]) {
        let columns = &mut columns[..row.len() + 1];
        let mut low = columns[0];
        for j in 0..row.len() {
            [columns[j], low] = self.vector.mul_add([low, columns[j + 1]], x, row[j]);
        }
        columns[row.len()] = low;
    }

    /// `columns / R` modulo `m`. It is reduced if the value of the columns is below `m·R`.
    #[inline(always)]
    fn reduce(&self, columns: &mut [V::Word]) -> [V::Word; N] {
        let (v, len) = (self.vector, self.len());
        let skipped = if N <= UNROLLED { 0 } else { self.skipped };
        for i in 0..len {
            let mut q = v.factor(self.low(columns[i]));
            if skipped == 0 {
                q = v.factor(self.low(v.mul_add([v.splat(0); 2], q, self.neg_inverse)[0]));
            }
            self.add_row(&mut columns[i + skipped..], q, &self.reducer[skipped..len]);
            columns[i + 1] = v.add(columns[i + 1], v.carry(columns[i]));
        }
        self.finish(&columns[len..])
    }

    /// Carries the columns into limbs, and subtracts `m` if they come to that or more.
    #[inline(always)]
    fn finish(&self, columns: &[V::Word]) -> [V::Word; N] {
        let (v, len) = (self.vector, self.len());
        let zero = v.splat(0);
        let (mut out, mut less) = ([zero; N], [zero; N]);
        let (mut carry, mut difference) = (zero, zero);
        for i in 0..len {
            // The top limb keeps what spills over.
            let keep = v.splat(if i + 1 < len { Self::LOW } else { u64::MAX });
            let sum = v.add(columns[i], carry);
            (out[i], carry) = (v.and(sum, keep), v.carry(sum));
            difference = v.sub(v.sub(out[i], self.modulus[i]), v.shr(difference, 63));
            less[i] = v.and(difference, keep);
        }
        for i in 0..len {
            out[i] = v.select(difference, out[i], less[i]);
        }
        out
    }
}

impl<V: Vector, const N: usize> Ring for Lanes<V, N> {
    type Element = [V::Word; N];

    fn mul(&self, a: &Self::Element, b: &Self::Element) -> Self::Element {
        let v = self.vector;
        enter!(v, {
            let (len, b) = (self.len(), self.factors(b));
            let mut room = [[v.splat(0); N]; 2];
            let columns = &mut room.as_flattened_mut()[..2 * len];
            for (i, column) in columns.iter_mut().enumerate() {
                *column = self.start(1, i);
            }
            for i in 0..len {
                self.add_row(&mut columns[i..], v.factor(a[i]), &b[..len]);
            }
            self.reduce(columns)
        })
    }
}

impl<V: Vector, const N: usize> Base for Lanes<V, N> {
    fn add(&self, a: &Self::Element, b: &Self::Element) -> Self::Element {
        let v = self.vector;
        enter!(v, {
            let mut sum = *a;
            for i in 0..self.len() {
                sum[i] = v.add(a[i], b[i]);
            }
            self.finish(&sum)
        })
    }

    fn sub(&self, a: &Self::Element, b: &Self::Element) -> Self::Element {
        let v = self.vector;
        enter!(v, {
            let mut sum = *a;
            for i in 0..self.len() {
                sum[i] = v.add(v.sub(a[i], b[i]), self.modulus[i]);
            }
            self.finish(&sum)
        })
    }

    fn neg(&self, a: &Self::Element) -> Self::Element {
        self.sub(&[self.vector.splat(0); N], a)
    }

    /// Half the limb products of two squares, and one reduction.
    fn sum_of_squares(&self, a: &Self::Element, b: &Self::Element) -> Self::Element {
        let v = self.vector;
        let below_twice = enter!(v, {
            let (len, both) = (self.len(), [self.factors(a), self.factors(b)]);
            let mut room = [[v.splat(0); N]; 2];
            let columns = &mut room.as_flattened_mut()[..2 * len];
            for x in &both {
                for i in 0..len - 1 {
                    self.add_row(&mut columns[2 * i + 1..], x[i], &x[i + 1..len]);
                }
            }
            for (i, column) in columns.iter_mut().enumerate() {
                *column = v.add(v.add(*column, *column), self.start(2, i));
            }
            for x in &both {
                for i in 0..len {
                    self.add_row(&mut columns[2 * i..], x[i], &x[i..i + 1]);
                }
            }
            self.reduce(columns)
        });
        // The sum can reach 2m², so one more subtraction may be due.
        self.add(&below_twice, &[v.splat(0); N])
    }
}

impl<V: Vector, const N: usize> Kernel for Lanes<V, N> {
    const LANES: usize = V::LANES;

    fn load(&self, values: &[u64], stride: usize) -> Self::Element {
        let v = self.vector;
        enter!(v, {
            let (mut words, mut out) = ([v.splat(0); N], [v.splat(0); N]);
            for (j, word) in words[..self.words].iter_mut().enumerate() {
                *word = v.build(|l| values.get(l * stride + j).map_or((j == 0).into(), |&x| x));
            }
            for (i, limb) in out[..self.len()].iter_mut().enumerate() {
                let (j, shift) = (i * V::WIDTH / 64, i * V::WIDTH % 64);
                let mut bits = v.shr(words[j], shift);
                if shift + V::WIDTH > 64 {
                    bits = v.or(bits, v.shl(words[j + 1], 64 - shift));
                }
                *limb = self.low(bits);
            }
            out
        })
    }

    fn store(&self, element: &Self::Element, values: &mut [u64], stride: usize) {
        let v = self.vector;
        enter!(v, {
            let mut words = [v.splat(0); N];
            for (i, &limb) in element[..self.len()].iter().enumerate() {
                let (j, shift) = (i * V::WIDTH / 64, i * V::WIDTH % 64);
                words[j] = v.or(words[j], v.shl(limb, shift));
                if shift + V::WIDTH > 64 {
                    words[j + 1] = v.shr(limb, 64 - shift);
                }
            }
            for (j, &word) in words[..self.words].iter().enumerate() {
                v.visit(word, |l, word| {
                    if let Some(limb) = values.get_mut(l * stride + j) {
                        *limb = word;
                    }
                });
            }
        })
    }
}

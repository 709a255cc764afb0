//! Inversion in a subfield that fits one word.
//!
//! Let the symmetric elements of even weight form a field, of degree n = (r − 1)/2. Then E(0) and its
//! repeated squares are the basis E in another order, and an element lies in the subfield of degree
//! d when its coefficients, in that order, repeat after d. Those d bits are its coordinates in a
//! normal basis of Gauss periods, P(0) to P(d − 1), where squaring is a rotation.

use crate::Counts;
use crate::frobenius::logarithmic_order;
use crate::kernels::Kernels;
use crate::plan::{Chain, short_chain};
use alloc::vec;
use zeroize::Zeroizing;

pub(crate) struct Subfield {
    r: usize,
    pub degree: usize,
    /// For each j, the coordinates of P(0) · P(j).
    table: [u64; 64],
    /// A chain for d − 1.
    chain: Chain,
}

impl Subfield {
    pub const DEGREES: core::ops::Range<usize> = 2..64;

    /// `degree` is one of [`Self::DEGREES`], and divides n.
    pub fn new(r: usize, degree: usize) -> Self {
        // For each e, the period that holds x^(e/2).
        let mut periods = vec![0; r];
        for (i, period) in logarithmic_order(r).zip((0..degree as u8).cycle()) {
            (periods[2 * i + 1], periods[r - 2 * i - 1]) = (period, period);
        }
        let period = |e: usize| u64::from(e != 0) << periods[e];
        // P(0) · P(j) is the trace of E(0) · P(j), and E(0) moves each exponent a half up and down.
        let mut table = [0; 64];
        for e in (1..r - 1).step_by(2) {
            table[usize::from(periods[e])] ^= period(e - 1) ^ period(e + 1);
        }
        Self { r, degree, table, chain: short_chain(degree - 1) }
    }

    /// Inverts a member of the subfield. It comes in the basis E, and leaves in logarithmic order.
    pub fn invert(&self, kernels: &dyn Kernels, a: &mut [u64], counts: &mut Counts) {
        let (d, n) = (self.degree, self.r / 2);
        let mut beta = Zeroizing::new([0; 64]);
        for (period, i) in logarithmic_order(self.r).take(d).enumerate() {
            beta[1] |= (a[i / 64] >> (i % 64) & 1) << period;
        }
        for &(j, k) in &self.chain.steps {
            beta[j + k] = self.multiply(kernels, self.square_times(beta[j], k), beta[k]);
            counts.word_multiplications += self.table.len() as u64;
        }
        let inverse = u128::from(self.square_times(beta[d - 1], 1));
        let repeated = (0..128).step_by(d).fold(0, |all, shift| all | inverse << shift);

        // n is no multiple of 4, or 2 would not generate the exponents; so the last word is partial.
        let (step, mut phase) = (64 % d, 0);
        for word in &mut a[..=n / 64] {
            *word = (repeated >> phase) as u64;
            phase = if phase + step < d { phase + step } else { phase + step - d };
        }
        a[n / 64] &= (1 << (n % 64)) - 1;
    }

    /// For k up to d.
    fn square_times(&self, a: u64, k: usize) -> u64 {
        (a << k | a >> (self.degree - k)) & ((1 << self.degree) - 1)
    }

    /// P(i) · P(i + j) is P(0) · P(j) rotated by i, so each j adds one cyclic convolution.
    fn multiply(&self, kernels: &dyn Kernels, a: u64, b: u64) -> u64 {
        let twice = u128::from(b) << self.degree | u128::from(b);
        let sum = kernels.convolve(a, twice, &self.table);
        (sum ^ sum >> self.degree) as u64 & ((1 << self.degree) - 1)
    }
}

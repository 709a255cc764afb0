//! Montgomery arithmetic on one element, in 64-bit limbs.

use super::blocks::Kernel;
use crate::limbs::{self, adc, mac};
use crate::ring::{Base, Ring};

/// Runs `$body` with the smallest kernel that holds `$modulus`.
macro_rules! with_kernel {
    ($modulus:expr, $kernel:ident => $body:expr) => {
        $crate::runtime::scalar::with_kernel!($modulus, $kernel => $body, 1 2 4 6 8 16 32)
    };
    ($modulus:expr, $kernel:ident => $body:expr, $($room:literal)*) => {
        match $modulus.len() {
            $(len if len <= $room => {
                let $kernel = $crate::runtime::scalar::Scalar::<$room>::new($modulus);
                $body
            })*
            _ => {
                let $kernel = $crate::runtime::scalar::Scalar::<{ $crate::MAX_LIMBS }>::new($modulus);
                $body
            }
        }
    };
}
pub(super) use with_kernel;

/// Up to this many limbs, a kernel works on all of its room, in loops that the compiler unrolls.
const UNROLLED: usize = 8;

/// A kernel with room for `N` limbs.
#[derive(Clone, Copy, Debug)]
pub struct Scalar<const N: usize> {
    modulus: [u64; N],
    /// The limbs of the modulus as it was given.
    limbs: usize,
    neg_inverse: u64,
}

impl<const N: usize> Scalar<N> {
    pub const fn new(modulus: &[u64]) -> Self {
        let mut padded = [0; N];
        padded.split_at_mut(modulus.len()).0.copy_from_slice(modulus);
        Self { modulus: padded, limbs: modulus.len(), neg_inverse: limbs::neg_inverse(modulus[0]) }
    }

    pub const fn modulus(&self) -> &[u64] {
        self.modulus.split_at(self.limbs).0
    }

    /// The limbs that take part: `R` is `2^(64·len)`.
    #[inline(always)]
    fn len(&self) -> usize {
        if N <= UNROLLED { N } else { self.limbs.min(N) }
    }

    /// Inverts a plain integer modulo a prime.
    pub fn fermat(&self, value: &mut [u64]) {
        // The power comes out as R²/x, and a product with a plain 1 divides by R.
        let power = crate::fermat::invert(self, &self.load(value, 0), self.modulus());
        let one = self.load(&[], 0);
        self.store(&self.mul(&self.mul(&power, &one), &one), value, 0);
    }
}

impl<const N: usize> Ring for Scalar<N> {
    type Element = [u64; N];

    #[inline(never)]
    fn mul(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        let (len, m) = (self.len(), &self.modulus);
        let (mut t, mut top) = ([0; N], false);
        for &a in &a[..len] {
            let (low, mut carry) = mac(t[0], a, b[0], 0);
            let q = low.wrapping_mul(self.neg_inverse);
            let (_, mut reduction_carry) = mac(low, q, m[0], 0);
            for j in 1..len {
                let sum;
                (sum, carry) = mac(t[j], a, b[j], carry);
                (t[j - 1], reduction_carry) = mac(sum, q, m[j], reduction_carry);
            }
            (t[len - 1], top) = adc(carry, reduction_carry, top);
        }
        limbs::reduce_once(&mut t[..len], top, &m[..len]);
        t
    }
}

impl<const N: usize> Base for Scalar<N> {
    fn add(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        let mut sum = *a;
        limbs::add_mod(&mut sum[..self.len()], b, &self.modulus);
        sum
    }

    fn sub(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        let mut difference = *a;
        limbs::sub_mod(&mut difference[..self.len()], b, &self.modulus);
        difference
    }

    fn neg(&self, a: &[u64; N]) -> [u64; N] {
        self.sub(&[0; N], a)
    }
}

impl<const N: usize> Kernel for Scalar<N> {
    const LANES: usize = 1;

    fn load(&self, values: &[u64], _: usize) -> [u64; N] {
        let value = values.get(..self.limbs).unwrap_or(&[1]);
        core::array::from_fn(|i| value.get(i).copied().unwrap_or(0))
    }

    fn store(&self, element: &[u64; N], values: &mut [u64], _: usize) {
        values[..self.limbs].copy_from_slice(&element[..self.limbs]);
    }
}

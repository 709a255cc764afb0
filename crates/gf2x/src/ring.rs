//! The ring and its arithmetic.

use crate::kernels::{self, Kernels, Shape};
use crate::power::Power;
use crate::{Algorithm, Error, Poly, frobenius};
use alloc::sync::Arc;
use core::fmt;
use once_cell::race::OnceBox;
use pqinv_cpu::{Engine, Mask, bits::Buffer};

/// F2\[x\]/(x^r − 1), for an r given at run time. Its operations take constant time.
///
/// The first inversion by each algorithm builds tables, in milliseconds at BIKE's sizes. So keep the
/// ring: it can be shared between threads, and its clones share the tables.
///
/// # Panics
///
/// Every method that takes a [`Poly`] panics if that has another r.
#[derive(Clone)]
pub struct Ring {
    engine: Engine,
    pub(crate) kernels: &'static dyn Kernels,
    pub(crate) shape: Shape,
    pub(crate) tables: Arc<Tables>,
}

/// What is worked out on first use.
#[derive(Default)]
pub(crate) struct Tables {
    pub powers: [OnceBox<Arc<Power>>; Algorithm::ALL.len()],
    pub order: OnceBox<frobenius::Order>,
}

/// Working memory that its owner can use again and again. It grows on first use, serves any ring,
/// and is wiped when dropped.
#[derive(Default)]
pub struct Scratch(Option<Buffer>);

impl Scratch {
    /// At least `len` aligned words, which hold whatever was left in them.
    pub(crate) fn words(&mut self, len: usize) -> &mut [u64] {
        self.0.take_if(|words| words.len() < len);
        self.0.get_or_insert_with(|| Buffer::new(len))
    }
}

impl Ring {
    /// The largest r.
    pub const MAX_R: usize = 1 << 20;

    /// The ring for an r from 2 to [`Self::MAX_R`].
    pub fn new(r: usize, engine: Engine) -> Result<Self, Error> {
        if !(2..=Self::MAX_R).contains(&r) {
            return Err(Error::Degree(r));
        }
        Ok(Self {
            engine,
            kernels: kernels::of(engine),
            shape: Shape::new(r),
            tables: Arc::default(),
        })
    }

    /// The same ring on another engine. The two share their tables.
    #[must_use]
    pub fn with_engine(&self, engine: Engine) -> Self {
        Self { engine, kernels: kernels::of(engine), ..self.clone() }
    }

    /// The degree of the modulus.
    pub fn r(&self) -> usize {
        self.shape.bits
    }

    /// Where its work runs.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// The length of a polynomial in bytes, ⌈r/8⌉.
    pub fn byte_len(&self) -> usize {
        self.r().div_ceil(8)
    }

    /// The polynomial 0.
    pub fn zero(&self) -> Poly {
        Poly { r: self.r(), padded: Buffer::new(self.shape.padded()) }
    }

    /// The polynomial 1.
    pub fn one(&self) -> Poly {
        self.from_exponents_vartime([0])
    }

    /// The sum of x^e over public exponents e, which are taken modulo r. Repeated terms cancel.
    pub fn from_exponents_vartime(&self, exponents: impl IntoIterator<Item = usize>) -> Poly {
        let mut sum = self.zero();
        for exponent in exponents.into_iter().map(|exponent| exponent % self.r()) {
            sum.padded[exponent / 64] ^= 1 << (exponent % 64);
        }
        sum
    }

    /// The inverse of [`Poly::to_bytes`]. It refuses another length, and set bits past x^(r − 1).
    pub fn from_bytes(&self, bytes: &[u8]) -> Result<Poly, Error> {
        if bytes.len() != self.byte_len() {
            return Err(Error::Length { expected: self.byte_len(), found: bytes.len() });
        }
        let unused = u64::from(bytes[bytes.len() - 1]) >> ((self.r() - 1) % 8 + 1);
        // Whether the encoding is well formed is public.
        if !Mask::is_zero(unused).declassify() {
            return Err(Error::Padding);
        }
        let (mut poly, (whole, rest)) = (self.zero(), bytes.as_chunks());
        poly.padded
            .iter_mut()
            .zip(whole)
            .for_each(|(word, &bytes)| *word = u64::from_le_bytes(bytes));
        for (i, &byte) in rest.iter().enumerate() {
            poly.padded[whole.len()] |= u64::from(byte) << (8 * i);
        }
        Ok(poly)
    }

    /// Scratch space for the methods that end in `_into`.
    pub fn scratch(&self) -> Scratch {
        Scratch::default()
    }

    /// a + b.
    pub fn add(&self, a: &Poly, b: &Poly) -> Poly {
        let mut sum = self.check(a).clone();
        sum ^= b;
        sum
    }

    /// a · b.
    pub fn mul(&self, a: &Poly, b: &Poly) -> Poly {
        let mut product = self.zero();
        self.mul_into(&mut product, a, b, &mut self.scratch());
        product
    }

    /// Like [`Self::mul`], with no allocation once the scratch space has grown.
    pub fn mul_into(&self, product: &mut Poly, a: &Poly, b: &Poly, scratch: &mut Scratch) {
        self.check(product);
        let factors = [&*self.check(a).padded, &*self.check(b).padded];
        let scratch = scratch.words(kernels::scratch_len(self.shape));
        self.kernels.multiply(self.shape, &mut product.padded, factors, scratch);
    }

    /// a².
    pub fn square(&self, a: &Poly) -> Poly {
        let mut square = self.check(a).clone();
        self.kernels.square(self.shape, &mut square.padded, &mut Buffer::new(self.shape.double()));
        square
    }

    /// a^(2^k), at the same cost for every k, which is public.
    pub fn square_times(&self, a: &Poly, k: u64) -> Poly {
        let mut power = self.zero();
        let targets = frobenius::targets(self.r(), k, frobenius::Basis::Monomials);
        frobenius::scatter(&mut power.padded, &self.check(a).padded, targets);
        power
    }

    #[track_caller]
    pub(crate) fn check<'a>(&self, a: &'a Poly) -> &'a Poly {
        assert_eq!(a.r, self.r(), "the polynomial is of another ring");
        a
    }
}

impl fmt::Debug for Ring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ring").field("r", &self.r()).field("engine", &self.engine).finish()
    }
}

impl fmt::Debug for Scratch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scratch").finish_non_exhaustive()
    }
}

//! The vector kernels, compiled once for each kind of vector and reached through [`Kernels`].
//!
//! Every slice starts at a multiple of 64 bytes, and a polynomial has the padding of its [`Shape`].

mod cyclic;
mod digits;
mod formulas;
pub(crate) mod karatsuba;
pub(crate) mod matrix;
mod network;
mod product;
mod symmetric;
mod toom;
pub(crate) mod words;

pub(crate) use cyclic::Start;
pub(crate) use product::Shape;
pub(crate) use symmetric::GUARD;

use crate::network::Network;
use alloc::boxed::Box;
use matrix::Digits;
use pqinv_cpu::Engine;
use pqinv_cpu::bits::{Task, Vector, dispatch};

pub(crate) trait Kernels: Send + Sync {
    /// The words in a vector.
    fn width(&self) -> usize;

    /// `c = a · b` modulo x^r − 1, for `shape.bits` = r.
    fn multiply(&self, shape: Shape, c: &mut [u64], factors: [&[u64]; 2], scratch: &mut [u64]);

    /// `a = a²` modulo x^r − 1.
    fn square(&self, shape: Shape, a: &mut [u64], scratch: &mut [u64]);

    /// See [`symmetric::multiply`].
    fn multiply_symmetric(
        &self,
        shape: Shape,
        c: &mut [u64],
        factors: [&[u64]; 2],
        scratch: &mut [u64],
    );

    /// See [`network::permute`].
    fn permute(&self, network: &Network, c: &mut [u64], a: &[u64]);

    /// `c` = `bits` bits of `a`.
    fn extract(&self, c: &mut [u64], bits: usize, a: &[u64], start: Start);

    /// See [`matrix::multiply`]. Only the scratch space need be aligned.
    fn multiply_matrices(
        &self,
        rows: usize,
        c: &mut [Digits],
        factors: [&[Digits]; 2],
        scratch: &mut [u64],
    );

    /// See [`words::divsteps`].
    fn divsteps(&self, minus_delta: &mut u64, input: &Digits) -> Digits;

    /// See [`words::convolve`].
    fn convolve(&self, a: u64, b: u128, table: &[u64; 64]) -> u128;
}

/// The words of scratch space that serve any product or square of this shape.
pub(crate) fn scratch_len(shape: Shape) -> usize {
    shape.padded() + GUARD + shape.double() + shape.scratch_len()
}

/// The kernels of an engine.
pub(crate) fn of(engine: Engine) -> &'static dyn Kernels {
    struct Choose;
    impl Task for Choose {
        type Output = &'static dyn Kernels;

        fn run<V: Vector>(self, token: V::Token) -> Self::Output {
            const { assert!(size_of::<V::Token>() == 0, "the box must hold no memory") };
            Box::leak(Box::new(On::<V>(token)))
        }
    }
    dispatch(engine, Choose)
}

struct On<V: Vector>(V::Token);

impl<V: Vector> Kernels for On<V> {
    fn width(&self) -> usize {
        V::WORDS
    }

    fn multiply(&self, shape: Shape, c: &mut [u64], factors: [&[u64]; 2], scratch: &mut [u64]) {
        let (wide, scratch) = scratch.split_at_mut(shape.double());
        product::multiply::<V>(self.0, shape, wide, factors, scratch);
        V::enter(
            self.0,
            #[inline(always)]
            || cyclic::reduce::<V>(self.0, shape.bits, c, wide),
        );
    }

    fn square(&self, shape: Shape, a: &mut [u64], scratch: &mut [u64]) {
        V::enter(
            self.0,
            #[inline(always)]
            move || {
                cyclic::square::<V>(self.0, scratch, a);
                cyclic::reduce::<V>(self.0, shape.bits, a, scratch);
            },
        );
    }

    fn multiply_symmetric(
        &self,
        shape: Shape,
        c: &mut [u64],
        factors: [&[u64]; 2],
        scratch: &mut [u64],
    ) {
        symmetric::multiply::<V>(self.0, shape, c, factors, scratch);
    }

    fn permute(&self, network: &Network, c: &mut [u64], a: &[u64]) {
        V::enter(
            self.0,
            #[inline(always)]
            move || network::permute::<V>(self.0, network, c, a),
        );
    }

    fn extract(&self, c: &mut [u64], bits: usize, a: &[u64], start: Start) {
        V::enter(
            self.0,
            #[inline(always)]
            move || cyclic::extract::<V>(self.0, c, bits, a, start),
        );
    }

    fn multiply_matrices(
        &self,
        rows: usize,
        c: &mut [Digits],
        factors: [&[Digits]; 2],
        scratch: &mut [u64],
    ) {
        V::enter(
            self.0,
            #[inline(always)]
            || matrix::multiply::<V>(self.0, rows, c, factors, scratch),
        );
    }

    fn divsteps(&self, minus_delta: &mut u64, input: &Digits) -> Digits {
        V::enter(
            self.0,
            #[inline(always)]
            move || words::divsteps::<V>(self.0, minus_delta, input),
        )
    }

    fn convolve(&self, a: u64, b: u128, table: &[u64; 64]) -> u128 {
        V::enter(
            self.0,
            #[inline(always)]
            move || words::convolve::<V>(self.0, a, b, table),
        )
    }
}

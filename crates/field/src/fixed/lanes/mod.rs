//! Four lanes on AVX2 and eight on AVX-512, around the routines that the generator writes.

#[cfg(feature = "model")]
mod instruction;
#[cfg(feature = "model")]
mod model;
pub(super) mod row;

use super::kernel::{Arithmetic, Pair};
use super::prime::sealed::Constants;
use super::{Kernel, LaneMask, MAX_LANES, P434, P503, P610, P751, Prime, Single};
use crate::limbs;
use core::{array, marker::PhantomData};
use pqinv_cpu::{Engine, Mask};
use row::{Row, Row4, Row8};
use zeroize::Zeroize;
#[cfg(feature = "model")]
use {
    instruction::{Place, Space},
    model::Program,
};

#[allow(improper_ctypes_definitions)]
mod generated {
    use super::*;

    include!(concat!(env!("OUT_DIR"), "/lanes.rs"));
}

/// Four lanes of doubles.
#[derive(Clone, Copy)]
pub struct Fma<P>(PhantomData<P>);

/// Eight lanes of integers.
#[derive(Clone, Copy)]
pub struct Ifma<P>(PhantomData<P>);

/// A generated function of two operands in Fp, with one part each, or in Fp2, with two.
pub struct Operation<S: Shape, const PARTS: usize> {
    #[cfg(target_arch = "x86_64")]
    native: Native<[S::Limbs; PARTS], S::Row>,
    #[cfg(feature = "model")]
    model: Program,
    shape: PhantomData<S>,
}

/// Takes the operands and the constants. Rust returns an array as C does a large structure.
#[cfg(target_arch = "x86_64")]
type Native<T, R> = unsafe extern "sysv64" fn(&T, &T, *const R) -> T;

/// What the generator writes for one prime and one kind of lane.
pub trait Shape: Copy + Send + Sync + 'static {
    type Prime: Prime;
    type Row: Row;
    type Limbs: Copy + Send + Sync + Zeroize + AsRef<[Self::Row]> + AsMut<[Self::Row]>;
    /// The bits in each of the binary digits in which numbers enter and leave.
    const WIDTH: usize;
    /// Each limb's weight over that of the limb below, from the second on.
    #[cfg(test)]
    const RADICES: &[u64];
    const ZERO: Self::Limbs;
    const ONE: Self::Limbs;
    const CONSTANTS: &[Self::Row];
    /// The least and the greatest value of each limb of a reduced element.
    const ELEMENT: &[[i64; 2]];
    /// The same for a lazy sum.
    const SUM: &[[i64; 2]];

    const ADD: Operation<Self, 1>;
    const SUB: Operation<Self, 1>;
    const MUL: Operation<Self, 1>;
    const SQUARE: Operation<Self, 1>;
    const HALF: Operation<Self, 1>;
    /// From the digits of a value of [`Single`].
    const IMPORT: Operation<Self, 1>;
    /// To such digits, but of a number below 4p.
    const EXPORT: Operation<Self, 1>;
    const ADD2: Operation<Self, 2>;
    const SUB2: Operation<Self, 2>;
    const PLUS: Operation<Self, 2>;
    const MINUS: Operation<Self, 2>;
    const MUL2: Operation<Self, 2>;
    const SQUARE2: Operation<Self, 2>;
}

/// A lane kernel: `Lanes<Fma<P>>` or `Lanes<Ifma<P>>`.
#[derive(Clone, Copy)]
pub struct Lanes<S: Shape> {
    single: Single<S::Prime>,
    /// `None` only for the software model.
    token: Option<<S::Row as Row>::Token>,
}

type Words<S> = <<S as Shape>::Prime as Constants>::Words;

impl<S: Shape> Lanes<S> {
    /// The kernel, if the engine has its instructions or asks for its model.
    pub fn new(engine: Engine) -> Option<Self> {
        let token = S::Row::token(engine);
        let modelled = cfg!(feature = "model") && engine.modelled() == Some(S::Row::BACKEND);
        (token.is_some() || modelled).then(|| Self { single: Single::new(engine), token })
    }

    #[inline(always)]
    fn run<const PARTS: usize>(
        self,
        operation: &Operation<S, PARTS>,
        a: &[S::Limbs; PARTS],
        b: &[S::Limbs; PARTS],
    ) -> [S::Limbs; PARTS] {
        #[cfg(target_arch = "x86_64")]
        if !cfg!(feature = "model") || self.token.is_some() {
            // SAFETY: without the model a kernel always has its token. The function reads only its
            // operands and the constants, and writes only its result and its own stack frame.
            return unsafe { (operation.native)(a, b, S::CONSTANTS.as_ptr()) };
        }
        #[cfg(feature = "model")]
        return operation.model.run(a, b, S::CONSTANTS);
        #[cfg(not(feature = "model"))]
        unreachable!()
    }

    /// Runs an operation in Fp2. A checked build asserts what the generator has proved.
    #[inline(always)]
    fn run2(
        self,
        operation: &Operation<S, 2>,
        [a, b]: [&Pair<S::Limbs>; 2],
        bounds: &[[i64; 2]],
    ) -> Pair<S::Limbs> {
        if cfg!(debug_assertions) {
            let result = self.run(operation, a, b);
            assert!(result.iter().all(|part| within(part.as_ref(), bounds)));
            return result;
        }
        self.run(operation, a, b)
    }

    /// The same in Fp.
    #[inline(always)]
    fn run1(self, operation: &Operation<S, 1>, a: &S::Limbs, b: &S::Limbs) -> S::Limbs {
        let [result] = self.run(operation, array::from_ref(a), array::from_ref(b));
        debug_assert!(within(result.as_ref(), S::ELEMENT));
        result
    }

    fn permute(self, mask: LaneMask, from: [u8; 8], target: &mut S::Limbs, source: &S::Limbs) {
        match self.token {
            Some(token) => S::Row::permute(token, mask, from, target.as_mut(), source.as_ref()),
            None => row::permute(mask, from, target.as_mut(), source.as_ref()),
        }
    }
}

#[inline(never)]
fn within<R: Row>(limbs: &[R], bounds: &[[i64; 2]]) -> bool {
    limbs.iter().zip(bounds).all(|(row, &[least, most])| {
        row.as_ref().iter().all(|&word| (least..=most).contains(&R::value(word)))
    })
}

impl<S: Shape> Kernel for Lanes<S> {
    type Prime = S::Prime;
    const LANES: usize = S::Row::LANES;
    const LIMB_BITS: usize = S::WIDTH;

    fn single(self) -> Single<S::Prime> {
        self.single
    }
}

macro_rules! binary {
    ($($name:ident: $operation:ident),*; $($name2:ident: $operation2:ident -> $bounds:ident),*) => {
        $(#[inline(always)]
        fn $name(self, a: &S::Limbs, b: &S::Limbs) -> S::Limbs {
            self.run1(&S::$operation, a, b)
        })*

        $(#[inline(always)]
        fn $name2(self, a: &Pair<S::Limbs>, b: &Pair<S::Limbs>) -> Pair<S::Limbs> {
            self.run2(&S::$operation2, [a, b], S::$bounds)
        })*
    };
}

impl<S: Shape> Arithmetic<S::Prime> for Lanes<S> {
    type Limbs = S::Limbs;
    const ZERO: S::Limbs = S::ZERO;
    const ONE: S::Limbs = S::ONE;

    binary! {
        add: ADD, sub: SUB, mul: MUL;
        add2: ADD2 -> ELEMENT, sub2: SUB2 -> ELEMENT, mul2: MUL2 -> ELEMENT,
        plus: PLUS -> SUM, minus: MINUS -> SUM
    }

    #[inline(always)]
    fn square2(self, a: &Pair<S::Limbs>) -> Pair<S::Limbs> {
        self.run2(&S::SQUARE2, [a, a], S::ELEMENT)
    }

    #[inline(always)]
    fn square(self, a: &S::Limbs) -> S::Limbs {
        self.run1(&S::SQUARE, a, a)
    }

    fn half(self, a: &S::Limbs) -> S::Limbs {
        self.run1(&S::HALF, a, a)
    }

    fn is_zero(self, a: &S::Limbs) -> LaneMask {
        let values = self.unpack(a);
        lane_mask::<S>(|lane| self.single.is_zero(&values[lane]).lane(0))
    }

    fn copy_if(self, mask: LaneMask, target: &mut S::Limbs, source: &S::Limbs) {
        self.permute(mask, array::from_fn(|lane| lane as u8), target, source);
    }

    fn swap_if(self, mask: LaneMask, a: &mut S::Limbs, b: &mut S::Limbs) {
        match self.token {
            Some(token) => S::Row::swap(token, mask, a.as_mut(), b.as_mut()),
            None => row::swap(mask, a.as_mut(), b.as_mut()),
        }
    }

    fn take(self, row: u8, index: &[u8; MAX_LANES], target: &mut S::Limbs, source: &S::Limbs) {
        let here =
            |lane: usize| Mask::equal(u64::from(index[lane]) >> Self::LANES.ilog2(), row.into());
        self.permute(lane_mask::<S>(here), *index, target, source);
    }

    #[inline(never)]
    fn pack(self, values: [&Words<S>; MAX_LANES]) -> S::Limbs {
        let mut digits = S::ZERO;
        let top = digits.as_ref().len() - 1;
        for (lane, value) in values.into_iter().enumerate().take(Self::LANES) {
            for (i, row) in digits.as_mut().iter_mut().enumerate() {
                let width = if i < top { S::WIDTH } else { 64 };
                row.as_mut()[lane] = limbs::window(value.as_ref(), i * S::WIDTH, width);
            }
        }
        self.run1(&S::IMPORT, &digits, &digits)
    }

    #[inline(never)]
    fn unpack(self, a: &S::Limbs) -> [Words<S>; MAX_LANES] {
        let [digits] = self.run(&S::EXPORT, array::from_ref(a), array::from_ref(a));
        let mut values = [S::Prime::ZERO; MAX_LANES];
        for (lane, value) in values.iter_mut().enumerate().take(Self::LANES) {
            let words = value.as_mut();
            for (i, row) in digits.as_ref().iter().enumerate() {
                let (word, shift) = (i * S::WIDTH / 64, i * S::WIDTH % 64);
                let digit = u128::from(row.as_ref()[lane]) << shift;
                words[word] |= digit as u64;
                if let Some(next) = words.get_mut(word + 1) {
                    *next |= (digit >> 64) as u64;
                }
            }
            limbs::reduce_once(words, false, S::Prime::TWO_P.as_ref());
        }
        values
    }
}

#[inline(always)]
fn lane_mask<S: Shape>(lane: impl Fn(usize) -> Mask) -> LaneMask {
    let bit = |i: usize| lane(i).word() as u8 & 1 << i;
    LaneMask::from_bits((0..S::Row::LANES).fold(0, |bits, i| bits | bit(i)))
}

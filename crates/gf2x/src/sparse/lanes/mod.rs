//! Vectors of 32-bit lanes: the primitives that the sparse kernels are written over.

mod plain;
#[cfg(target_arch = "x86_64")]
mod x86;

use plain::Plain;
use pqinv_cpu::Engine;

/// Operations on vectors of `W` words. Lane 0 is the low half of word 0. A value of the
/// implementing type proves that its instructions may run. Every operand may be secret.
pub(super) trait Lanes<const W: usize>: Copy {
    type Vector: Copy;

    const LANES: u32 = 2 * W as u32;

    fn load(self, words: &[u64; W]) -> Self::Vector;
    fn store(self, vector: Self::Vector) -> [u64; W];
    fn splat(self, lane: u32) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Lane by lane, modulo 2^32.
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// All ones in the lanes that are equal, and zero in the others.
    fn equal(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Lane by lane, under a mask from [`Self::equal`].
    fn select(self, mask: Self::Vector, yes: Self::Vector, no: Self::Vector) -> Self::Vector;
    /// Lane l of the result is the lane of `table` that lane l of `indices` names.
    fn look_up(self, table: Self::Vector, indices: Self::Vector) -> Self::Vector;
    /// Word i of the result is word (i + `words`) mod `W`.
    fn rotate(self, vector: Self::Vector, words: u32) -> Self::Vector;
    /// Word by word, the low half of `high`:`low` shifted right by `bits`, which is below 64.
    fn shift_right(self, low: Self::Vector, high: Self::Vector, bits: u32) -> Self::Vector;

    /// The sum and the carry of three bits, at every bit.
    #[inline(always)]
    fn full_add(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> [Self::Vector; 2] {
        let half = self.xor(a, b);
        [self.xor(half, c), self.xor(self.and(a, b), self.and(half, c))]
    }

    /// Lane l holds `first` + l.
    #[inline(always)]
    fn count_from(self, first: u32) -> Self::Vector {
        let indices = core::array::from_fn(|i| join([2 * i as u32, 2 * i as u32 + 1]));
        self.add(self.splat(first), self.load(&indices))
    }
}

/// The word that holds two lanes.
#[inline(always)]
pub(super) fn join([low, high]: [u32; 2]) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// The two lanes of a word.
#[inline(always)]
pub(super) fn split(word: u64) -> [u32; 2] {
    [word as u32, (word >> 32) as u32]
}

/// Work that is written once for every width. `run` and all that it calls must be
/// `#[inline(always)]` and use no vector in a closure, or they lose the target features.
pub(super) trait Kernel {
    fn run<const W: usize, L: Lanes<W>>(self, lanes: L);
}

/// Runs a kernel on the engine's back end.
pub(super) fn dispatch(engine: Engine, kernel: impl Kernel) {
    #[cfg(target_arch = "x86_64")]
    if let Some(token) = pqinv_cpu::token::Avx512::of(engine) {
        return x86::on_avx512(token, kernel);
    } else if let Some(token) = pqinv_cpu::token::Avx2::of(engine) {
        return x86::on_avx2(token, kernel);
    }
    match engine.modelled() {
        #[cfg(any(test, feature = "model"))]
        Some(pqinv_cpu::Backend::Avx512) => kernel.run(Plain::<8>),
        #[cfg(any(test, feature = "model"))]
        Some(pqinv_cpu::Backend::Avx2) => kernel.run(Plain::<4>),
        // SSE2 and NEON belong to their targets' baselines, so the compiler may use them here.
        _ => kernel.run(Plain::<2>),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng, rngs::StdRng};

    fn every_primitive<const W: usize, L: Lanes<W>>(
        lanes: L,
        inputs: &[[u64; W]; 3],
        n: u32,
    ) -> [[u64; W]; 12] {
        let [a, b, c] = inputs.map(|words| lanes.load(&words));
        let [sum, carry] = lanes.full_add(a, b, c);
        let bit = lanes.splat(1);
        let mask = lanes.equal(lanes.and(a, bit), lanes.and(b, bit));
        let (rotated, shifted) = (lanes.rotate(a, n), lanes.shift_right(a, b, n % 64));
        let found = lanes.look_up(a, lanes.and(b, lanes.splat(L::LANES - 1)));
        let (and, xor, add) = (lanes.and(a, b), lanes.xor(a, b), lanes.add(a, b));
        let (chosen, counted) = (lanes.select(mask, b, c), lanes.count_from(n));
        [
            and,
            xor,
            add,
            mask,
            lanes.equal(a, b),
            chosen,
            counted,
            sum,
            carry,
            rotated,
            shifted,
            found,
        ]
        .map(|vector| lanes.store(vector))
    }

    struct CompareWithModel;

    impl Kernel for CompareWithModel {
        fn run<const W: usize, L: Lanes<W>>(self, lanes: L) {
            let mut rng = StdRng::seed_from_u64(1);
            for n in 0..1000 {
                let inputs = [(); 3].map(|()| core::array::from_fn(|_| rng.random()));
                let expected = every_primitive(Plain::<W>, &inputs, n);
                assert_eq!(every_primitive(lanes, &inputs, n), expected, "{W} words, n = {n}");
            }
        }
    }

    #[test]
    fn instructions_agree_with_their_model() {
        Engine::every().into_iter().for_each(|engine| dispatch(engine, CompareWithModel));
    }
}

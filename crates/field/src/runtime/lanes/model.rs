//! The lane primitives on plain arrays, bit for bit as the instructions give them.

use super::vector::{Vector, double};
use core::array::from_fn;
use pqinv_cpu::Mask;

/// The model of four lanes of FMA.
#[derive(Clone, Copy)]
pub struct Fma;

/// The model of eight lanes of IFMA.
#[derive(Clone, Copy)]
pub struct Ifma;

/// The two models differ only in how one lane multiplies.
macro_rules! model {
    ($model:ident, $lanes:literal, $width:expr, $bias:expr) => {
        impl Vector for $model {
            const LANES: usize = $lanes;
            const WIDTH: usize = $width;
            const BIAS: [u64; 2] = $bias;

            type Word = [u64; $lanes];

            fn enter<R>(self, body: impl FnOnce() -> R) -> R {
                body()
            }

            fn build(self, lane: impl Fn(usize) -> u64) -> Self::Word {
                from_fn(lane)
            }

            fn visit(self, a: Self::Word, mut lane: impl FnMut(usize, u64)) {
                a.into_iter().enumerate().for_each(|(l, word)| lane(l, word));
            }

            fn add(self, a: Self::Word, b: Self::Word) -> Self::Word {
                from_fn(|l| a[l].wrapping_add(b[l]))
            }

            fn sub(self, a: Self::Word, b: Self::Word) -> Self::Word {
                from_fn(|l| a[l].wrapping_sub(b[l]))
            }

            fn and(self, a: Self::Word, b: Self::Word) -> Self::Word {
                from_fn(|l| a[l] & b[l])
            }

            fn or(self, a: Self::Word, b: Self::Word) -> Self::Word {
                from_fn(|l| a[l] | b[l])
            }

            fn shl(self, a: Self::Word, bits: usize) -> Self::Word {
                a.map(|word| word << bits)
            }

            fn shr(self, a: Self::Word, bits: usize) -> Self::Word {
                a.map(|word| word >> bits)
            }

            fn carry(self, a: Self::Word) -> Self::Word {
                a.map(|word| (word as i64 >> Self::WIDTH) as u64)
            }

            fn select(self, sign: Self::Word, yes: Self::Word, no: Self::Word) -> Self::Word {
                from_fn(|l| Mask::from_bit(sign[l] >> 63).select(yes[l], no[l]))
            }

            fn factor(self, limb: Self::Word) -> Self::Word {
                debug_assert!(limb.iter().all(|limb| limb >> Self::WIDTH == 0));
                limb.map(Self::lane_factor)
            }

            #[inline(never)]
            fn mul_add(
                self,
                sums: [Self::Word; 2],
                a: Self::Word,
                b: Self::Word,
            ) -> [Self::Word; 2] {
                let parts: [_; $lanes] = from_fn(|l| Self::lane_product(a[l], b[l]));
                from_fn(|i| self.add(sums[i], parts.map(|parts| parts[i])))
            }
        }
    };
}

model!(Fma, 4, double::WIDTH, double::BIAS);
model!(Ifma, 8, 52, [0; 2]);

impl Fma {
    fn lane_factor(limb: u64) -> u64 {
        (f64::from_bits(limb | double::UNIT.to_bits()) - double::UNIT).to_bits()
    }

    fn lane_product(a: u64, b: u64) -> [u64; 2] {
        let (a, b) = (f64::from_bits(a), f64::from_bits(b));
        let high = libm::fma(a, b, double::HIGH);
        [libm::fma(a, b, double::HIGH + double::LOW - high).to_bits(), high.to_bits()]
    }
}

impl Ifma {
    fn lane_factor(limb: u64) -> u64 {
        limb
    }

    fn lane_product(a: u64, b: u64) -> [u64; 2] {
        const LOW: u64 = (1 << 52) - 1;
        let product = u128::from(a & LOW) * u128::from(b & LOW);
        [product as u64 & LOW, (product >> 52) as u64]
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;
    use alloc::vec::Vec;
    use pqinv_cpu::{Engine, token};
    use rand::{Rng, SeedableRng, rngs::StdRng};

    /// The result of every primitive on the same words.
    fn transcript<V: Vector>(v: V) -> Vec<u64> {
        let (mut rng, mut out) = (StdRng::seed_from_u64(1), Vec::new());
        let edges = [0, 1, 1 << 50, (1 << 51) - 1, i64::MIN as u64, u64::MAX];
        for round in 0..2000 {
            let [a, b, c] = from_fn(|_| {
                let words: [u64; 8] = from_fn(|_| rng.next_u64());
                v.build(|l| edges.get(words[l] as usize % 16).copied().unwrap_or(words[l]))
            });
            let [x, y] = [a, b].map(|word| v.factor(v.shr(word, 64 - V::WIDTH)));
            let words = [v.add(a, b), v.sub(a, b), v.and(a, b), v.or(a, b), v.select(a, b, c), x];
            let shifts = [v.shl(a, round % 64), v.shr(a, round % 64), v.carry(a)];
            for word in words.into_iter().chain(shifts).chain(v.mul_add([b, c], x, y)) {
                v.visit(word, |_, lane| out.push(lane));
            }
        }
        out
    }

    #[test]
    fn each_primitive_agrees_with_its_model() {
        if let Some(fma) = token::Avx2::of(Engine::new()) {
            assert!(transcript(fma) == transcript(Fma));
        }
        if let Some(ifma) = token::Avx512::of(Engine::new()) {
            assert!(transcript(ifma) == transcript(Ifma));
        }
    }
}

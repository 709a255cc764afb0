//! The decoder against a plain one, on errors so heavy that about half do not decode. Honest errors
//! cannot tell decoders apart: they decode even with steps left out.

use pqinv_cpu::Engine;
use pqinv_gf2x::Ring;
use pqinv_schemes::bike::{Bike, Level, decode};
use rand::{RngExt, SeedableRng, rngs::StdRng};

/// A polynomial, one byte a coefficient.
type Bits = Vec<u8>;

fn unpack(bytes: &[u8], r: usize) -> Bits {
    (0..r).map(|i| bytes[i / 8] >> (i % 8) & 1).collect()
}

fn support(bits: &[u8]) -> Vec<usize> {
    (0..bits.len()).filter(|&i| bits[i] == 1).collect()
}

/// Adds `a` times `b` to `sum`.
fn add_product(sum: &mut [u8], a: &[u8], b: &[u8]) {
    let doubled = [a, a].concat();
    for position in support(b) {
        sum.iter_mut().zip(&doubled[a.len() - position..]).for_each(|(sum, a)| *sum ^= a);
    }
}

/// Black-Gray-Flip as the specification has it.
fn plain_decode(h: &[Bits; 2], c0: &Bits, (slope, intercept, least): (f64, f64, u8)) -> [Bits; 2] {
    let (r, d) = (c0.len(), support(&h[0]).len() as u8);
    let syndrome_weight_and_counts = |e: &[Bits; 2]| {
        let mut s = vec![0; r];
        for (a, h) in [(c0, &h[0]), (&e[0], &h[0]), (&e[1], &h[1])] {
            add_product(&mut s, a, h);
        }
        let (doubled, mut counts) = (s.repeat(2), vec![0u8; 2 * r]);
        for (counts, h) in counts.chunks_mut(r).zip(h) {
            for position in support(h) {
                let checks = counts.iter_mut().zip(&doubled[position..]);
                checks.for_each(|(count, check)| *count = count.wrapping_add(*check));
            }
        }
        (support(&s).len() as f64, counts)
    };
    let flip = |e: &mut [Bits; 2], chosen: &dyn Fn(usize) -> bool| {
        e.iter_mut().flatten().enumerate().for_each(|(i, bit)| *bit ^= u8::from(chosen(i)));
    };

    let mut e = [vec![0; r], vec![0; r]];
    for iteration in 0..5 {
        let (weight, counts) = syndrome_weight_and_counts(&e);
        let threshold = ((slope * weight + intercept) as u8).max(least);
        flip(&mut e, &|i| counts[i] >= threshold);
        if iteration == 0 {
            for marked in [threshold..u8::MAX, threshold - 3..threshold] {
                let (_, fresh) = syndrome_weight_and_counts(&e);
                flip(&mut e, &|i| marked.contains(&counts[i]) && fresh[i] > d.div_ceil(2));
            }
        }
    }
    e
}

fn compare(level: Level, threshold: (f64, f64, u8), weight: usize, trials: usize) {
    let (r, len, mut rng) = (level.r(), level.public_key_len(), StdRng::seed_from_u64(1));
    let mut failures = 0;
    for key in Bike::new(level).generate_many(trials, &mut rng) {
        let bytes = key.to_bytes();
        let h = [3, 2].map(|after| unpack(&bytes[bytes.len() - 32 - after * len..], r));
        let mut error = [vec![0; r], vec![0; r]];
        let mut placed = 0;
        while placed < weight {
            let bit = &mut error[rng.random_range(0..2)][rng.random_range(0..r)];
            placed += usize::from(std::mem::replace(bit, 1) == 0);
        }
        let mut c0 = error[0].clone();
        add_product(&mut c0, &unpack(key.public_key().as_bytes(), r), &error[1]);

        let expected = plain_decode(&h, &c0, threshold);
        failures += usize::from(expected != error);
        for engine in Engine::every() {
            let key = Bike::new(level).with_engine(engine).secret_key(&bytes).unwrap();
            let mut packed = Ring::new(r, engine).unwrap().zero();
            support(&c0).into_iter().for_each(|i| packed.words_mut()[i / 64] |= 1 << (i % 64));
            let found = decode(&key, &packed).map(|half| unpack(&half.to_bytes(), r));
            assert!(found == expected, "{engine:?}");
        }
    }
    assert!((trials / 4..=3 * trials / 4).contains(&failures), "{failures} of {trials} failed");
}

#[test]
fn level_1_agrees_with_the_plain_decoder() {
    compare(Level::L1, (0.0069722, 13.530, 36), 161, 60);
}

#[test]
fn level_3_agrees_with_the_plain_decoder() {
    compare(Level::L3, (0.005265, 15.2588, 52), 223, 24);
}

#[test]
fn level_5_agrees_with_the_plain_decoder() {
    compare(Level::L5, (0.00402312, 17.8785, 69), 303, 16);
}

//! The decoder against a plain one, on errors so heavy that about half do not decode. Honest errors
//! cannot tell decoders apart: they decode even with steps left out.

use pqinv_cpu::Engine;
use pqinv_gf2x::{Algorithm, Ring};
use pqinv_schemes::bike::{Bike, Level, SecretKey, decode};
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

const LEVEL_1: (f64, f64, u8) = (0.0069722, 13.530, 36);

/// h0 and h1.
fn blocks(key: &SecretKey) -> [Bits; 2] {
    let (bytes, len) = (key.to_bytes(), key.level().public_key_len());
    [3, 2].map(|after| unpack(&bytes[bytes.len() - 32 - after * len..], key.level().r()))
}

fn assert_every_back_end_finds(expected: &[Bits; 2], key: &SecretKey, c0: &Bits) {
    for engine in Engine::every() {
        let key = Bike::new(key.level()).with_engine(engine).secret_key(&key.to_bytes()).unwrap();
        let packed = Ring::new(c0.len(), engine).unwrap().from_exponents_vartime(support(c0));
        let found = decode(&key, &packed).map(|half| unpack(&half.to_bytes(), c0.len()));
        assert!(found == *expected, "{engine:?}");
    }
}

fn compare(level: Level, threshold: (f64, f64, u8), weight: usize, trials: usize) {
    let (r, mut rng) = (level.r(), StdRng::seed_from_u64(1));
    let mut failures = 0;
    for key in Bike::new(level).generate_many(trials, &mut rng) {
        let mut error = [vec![0; r], vec![0; r]];
        let mut placed = 0;
        while placed < weight {
            let bit = &mut error[rng.random_range(0..2)][rng.random_range(0..r)];
            placed += usize::from(std::mem::replace(bit, 1) == 0);
        }
        let mut c0 = error[0].clone();
        add_product(&mut c0, &unpack(key.public_key().as_bytes(), r), &error[1]);

        let expected = plain_decode(&blocks(&key), &c0, threshold);
        failures += usize::from(expected != error);
        assert_every_back_end_finds(&expected, &key, &c0);
    }
    assert!((trials / 4..=3 * trials / 4).contains(&failures), "{failures} of {trials} failed");
}

#[test]
fn level_1_agrees_with_the_plain_decoder() {
    compare(Level::L1, LEVEL_1, 161, 60);
}

#[test]
fn level_3_agrees_with_the_plain_decoder() {
    compare(Level::L3, (0.005265, 15.2588, 52), 223, 24);
}

#[test]
fn level_5_agrees_with_the_plain_decoder() {
    compare(Level::L5, (0.00402312, 17.8785, 69), 303, 16);
}

/// Random errors leave no marked position near the majority, so these syndromes are made to: bit 0
/// of e1 is gray, and more and more black bits of e0 take one of its checks away.
#[test]
fn level_1_flips_a_gray_bit_at_just_the_majority() {
    let (r, mut rng) = (Level::L1.r(), StdRng::seed_from_u64(2));
    let (key, ring) =
        (Bike::new(Level::L1).generate(&mut rng), Ring::new(r, Engine::new()).unwrap());
    let h = blocks(&key);
    let [h0, h1] = h.each_ref().map(|block| support(block));
    let inverse = ring.invert(&ring.from_exponents_vartime(h0.clone()), Algorithm::Auto).unwrap();
    let mut flipped = [0; 2];
    for blacks in 10..34 {
        // The noise keeps the threshold so high that no later pass undoes the choice.
        let mut syndrome: Bits = (0..r).map(|_| rng.random_range(0..2)).collect();
        for black in h1[..blacks].iter().map(|check| check + r - h0[0]) {
            h0.iter().for_each(|position| syndrome[(black + position) % r] = 1);
        }
        let gray = (LEVEL_1.0 * support(&syndrome).len() as f64 + LEVEL_1.1) as usize - 2;
        h1.iter().enumerate().for_each(|(i, &check)| syndrome[check] = u8::from(i < gray));
        let c0 = ring.mul(&ring.from_exponents_vartime(support(&syndrome)), &inverse);
        let c0 = unpack(&c0.to_bytes(), r);
        let expected = plain_decode(&h, &c0, LEVEL_1);
        flipped[usize::from(expected[1][0])] += 1;
        assert_every_back_end_finds(&expected, &key, &c0);
    }
    assert!(flipped.iter().all(|&count| count > 3), "{flipped:?}");
}

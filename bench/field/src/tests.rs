//! Every algorithm against GMP, at every limb count and on every back end of this CPU.

use super::*;

#[test]
fn every_limb_count_agrees_with_gmp() {
    let rng = &mut StdRng::seed_from_u64(2);
    for len in 1..=64 {
        // Long primes are slow to find.
        let prime = (len <= 17 || len == 33).then_some((64 * len - 7, true));
        for (bits, prime) in [(64 * len, false), (64 * len - 62, false)].into_iter().chain(prime) {
            let mut modulus =
                if prime { random_prime(rng, bits) } else { random(rng, bits, len, 1) };
            modulus[0] |= 1;
            modulus[len - 1] |= 1 << ((bits - 1) % 64);
            let (values, m) = (random(rng, 64 * len, len, 19), Integer::new(&modulus));
            let invert = |value| {
                let mut inverse = Integer::new(&[0]);
                if inverse.invert(&Integer::new(value), &m) {
                    inverse.limbs(len)
                } else {
                    vec![0; len]
                }
            };
            let expected: Vec<u64> = values.chunks(len).flat_map(invert).collect();

            let singles = [Algorithm::Divsteps, Algorithm::Vartime, Algorithm::BinaryGcd];
            let singles = singles.into_iter().chain(prime.then_some(Algorithm::Fermat));
            let engines =
                pqinv_cpu::Backend::available().into_iter().map(|b| Engine::new().with_backend(b));
            let batches = engines.map(|engine| (Algorithm::Batched, engine.unwrap()));
            for (algorithm, engine) in singles.map(|single| (single, Engine::new())).chain(batches)
            {
                let count = if algorithm == Algorithm::Fermat { len } else { values.len() };
                let mut ours = values[..count].to_vec();
                let field = field(&modulus, engine).with_algorithm(algorithm).unwrap();
                field.invert_or_zero(&mut ours).unwrap();
                assert_eq!(ours, expected[..count], "{algorithm} at {bits} bits on {engine:?}");
            }
        }
    }
}

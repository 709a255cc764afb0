//! Field inversion against crypto-bigint, GMP and ark-ff. Every case also checks that both sides
//! give the same answers.
//!
//! ark-ff uses its assembly only when built with `RUSTFLAGS=-Ctarget-feature=+bmi2,+adx`.

mod gmp;
#[cfg(test)]
mod tests;

use ark_ff::{BigInt, Fp256, MontBackend, MontConfig, PrimeField};
use crypto_bigint::{Odd, Uint};
use gmp::Integer;
use pqinv::field::{Algorithm, Field, Modulus};
use pqinv_cpu::Engine;
use race::Case;
use rand::{Rng, SeedableRng, rngs::StdRng};
use std::hint::black_box;

/// So many values take turns that no branch predictor learns them.
const VALUES: usize = 512;

/// The scalar field of BLS12-381: 255 bits, and of no special shape.
#[derive(MontConfig)]
#[modulus = "52435875175126190479447740508185965837690552500527637822603658699938581184513"]
#[generator = "7"]
struct Config;
type Ark = Fp256<MontBackend<Config, 4>>;

/// `count` integers below `2^bits`, in `len` limbs each.
fn random(rng: &mut StdRng, bits: usize, len: usize, count: usize) -> Vec<u64> {
    let mask = |i: usize| u64::MAX.unbounded_shr((64 * (i + 1)).saturating_sub(bits) as u32);
    (0..len * count).map(|i| rng.next_u64() & mask(i % len)).collect()
}

fn random_prime(rng: &mut StdRng, bits: usize) -> Vec<u64> {
    let len = bits.div_ceil(64);
    let mut start = random(rng, bits.saturating_sub(2), len, 1);
    start[len - 1] |= 1 << ((bits - 1) % 64);
    Integer::new(&start).next_prime().limbs(len)
}

fn field(modulus: &[u64], engine: Engine) -> Field {
    Field::new(Modulus::from_limbs(modulus).unwrap()).with_engine(engine.into())
}

/// Times one call of ours for each value, against `peer`, which does them all and gave `expected`.
fn race_singles(case: Case, field: &Field, values: &[u64], expected: &[u64], peer: impl FnMut()) {
    let mut out = values.to_vec();
    let ours = || {
        out.copy_from_slice(values);
        out.chunks_mut(field.element_limbs()).for_each(|value| field.invert(value).unwrap());
    };
    case.ours_does(VALUES).peer_times(1.0 / VALUES as f64).race(ours, peer);
    assert_eq!(out, expected);
}

fn against_crypto_bigint<const N: usize>(bits: usize, engine: Engine) {
    let case = Case::new(format!("divsteps {bits} bits"), "crypto-bigint").target(1.2);
    if !case.wanted() {
        return;
    }
    let rng = &mut StdRng::seed_from_u64(1);
    let (prime, values) = (random_prime(rng, bits), random(rng, bits - 1, N, VALUES));
    let uint = |limbs: &[u64]| Uint::<N>::from_words(limbs.try_into().unwrap());
    let modulus = Odd::new(uint(&prime)).unwrap();
    let peer = |value| uint(value).invert_odd_mod(black_box(&modulus)).unwrap().to_words();
    let expected: Vec<u64> = values.chunks(N).flat_map(peer).collect();
    let field = field(&prime, engine).with_algorithm(Algorithm::Divsteps).unwrap();
    race_singles(case, &field, &values, &expected, || {
        values.chunks(N).for_each(|value| _ = black_box(peer(value)));
    });
}

fn against_gmp(bits: usize, engine: Engine) {
    let case = Case::new(format!("vartime {bits} bits"), format!("GMP {}", gmp::version()));
    let (case, len) = (case.target(1.0), bits.div_ceil(64));
    if !case.wanted() {
        return;
    }
    let rng = &mut StdRng::seed_from_u64(1);
    let (prime, values) = (random_prime(rng, bits), random(rng, bits - 1, len, VALUES));
    let integers: Vec<_> = values.chunks(len).map(Integer::new).collect();
    let (modulus, mut inverse) = (Integer::new(&prime), Integer::new(&prime));
    let mut expected = Vec::new();
    for value in &integers {
        inverse.invert(value, &modulus);
        expected.extend(inverse.limbs(len));
    }
    let field = field(&prime, engine).with_algorithm(Algorithm::Vartime).unwrap();
    race_singles(case, &field, &values, &expected, || {
        integers.iter().for_each(|value| _ = inverse.invert(value, &modulus));
    });
}

/// Ours takes and gives plain integers, where ark-ff's stay in Montgomery form.
fn against_ark(engine: Engine) {
    const COUNT: usize = 1 << 16;
    let peer = if cfg!(target_feature = "adx") { "ark-ff with assembly" } else { "ark-ff" };
    let case = Case::new("batch of 2^16, 255 bits", peer).on(engine).targets([1.5, 3.0]);
    if !case.wanted() {
        return;
    }
    let mut ours = random(&mut StdRng::seed_from_u64(1), 254, 4, COUNT);
    let import = |limbs: &[u64; 4]| Ark::from_bigint(BigInt(*limbs)).unwrap();
    let mut theirs: Vec<Ark> = ours.as_chunks().0.iter().map(import).collect();
    let field = field(&Ark::MODULUS.0, engine);
    field.invert_or_zero(&mut ours).unwrap();
    ark_ff::batch_inversion(&mut theirs);
    assert!(ours.as_chunks().0.iter().map(import).eq(theirs.iter().copied()));

    let case = case.ours_does(COUNT).peer_times(1.0 / COUNT as f64).samples(41);
    case.race(|| field.invert_or_zero(&mut ours), || ark_ff::batch_inversion(&mut theirs));
}

fn two_threads(engine: Engine) {
    let case = Case::new("batch of 2^20, 255 bits, two threads", "one thread").on(engine);
    if case.wanted() && engine.with_threads(2).threads() == 2 {
        let job = |threads| {
            let field = field(&Ark::MODULUS.0, engine.with_threads(threads));
            let mut values = random(&mut StdRng::seed_from_u64(1), 254, 4, 1 << 20);
            move || field.invert_or_zero(&mut values)
        };
        case.target(1.7).samples(15).race(job(2), job(1));
    }
}

fn main() {
    let engine = Engine::new().with_threads(1);
    race::heading("Modular inversion");
    against_crypto_bigint::<4>(256, engine);
    against_crypto_bigint::<12>(751, engine);
    against_crypto_bigint::<32>(2048, engine);
    for bits in [256, 384, 512, 751, 1024, 1536, 2048] {
        against_gmp(bits, engine);
    }
    race::engines().into_iter().for_each(against_ark);
    race::engines().into_iter().for_each(two_threads);
}

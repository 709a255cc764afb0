//! Sums, products and squares against schoolbook arithmetic, on every back end.

mod common;

use common::{boundaries, exponents, random, schoolbook};
use pqinv_cpu::{Backend, Engine};
use pqinv_gf2x::{Error, Ring, Scratch};
use rand::{SeedableRng, rngs::StdRng};

#[test]
fn products_and_squares_agree_with_schoolbook() {
    let rng = &mut StdRng::seed_from_u64(1);
    // One scratch space for all, so that each product finds another's leavings in it.
    let scratch = &mut Scratch::default();
    let engines =
        [Engine::every(), vec![Engine::model(Backend::Avx2), Engine::model(Backend::Avx512)]]
            .concat();
    for r in (2..10).chain(boundaries()).chain([12323, 17669, 24659, 40973]) {
        let ring = Ring::new(r, Engine::new()).unwrap();
        let (a, b) = (random(&ring, rng), random(&ring, rng));
        let product = schoolbook(&ring, &a, &b);
        let square = ring.from_exponents_vartime(exponents(&a).map(|i| 2 * i));
        for ring in engines.iter().map(|&engine| ring.with_engine(engine)) {
            let mut ours = b.clone();
            ring.mul_into(&mut ours, &a, &b, scratch);
            assert_eq!(ours, product, "{ring:?}");
            assert_eq!(ring.square(&a), square, "{ring:?}");
            assert_eq!(ring.add(&ring.add(&a, &b), &b), a);
        }
    }
}

#[test]
fn a_k_fold_square_is_k_squares() {
    let rng = &mut StdRng::seed_from_u64(2);
    for r in [2, 3, 8, 12, 64, 65, 127, 1000, 12323] {
        let ring = Ring::new(r, Engine::new()).unwrap();
        let a = random(&ring, rng);
        let mut power = a.clone();
        for k in 0..70 {
            assert_eq!(ring.square_times(&a, k), power, "r = {r}, k = {k}");
            power = ring.square(&power);
        }
        assert_eq!(
            ring.square_times(&a, u64::MAX),
            ring.square(&ring.square_times(&a, u64::MAX - 1))
        );
    }
}

#[test]
fn bytes_have_one_encoding() {
    let rng = &mut StdRng::seed_from_u64(3);
    for r in 2..140 {
        let ring = Ring::new(r, Engine::new()).unwrap();
        let a = random(&ring, rng);
        let mut bytes = a.to_bytes();
        assert!((0..r).all(|i| a.coefficient(i) == (bytes[i / 8] >> (i % 8) & 1 == 1)));
        assert_eq!(ring.from_bytes(&bytes), Ok(a));
        let expected = bytes.len();
        assert_eq!(
            ring.from_bytes(&bytes[1..]),
            Err(Error::Length { expected, found: expected - 1 })
        );
        if r % 8 != 0 {
            bytes[r / 8] |= 1 << (r % 8);
            assert_eq!(ring.from_bytes(&bytes), Err(Error::Padding));
        }
    }
}

#[test]
fn r_has_limits() {
    for r in [0, 1, Ring::MAX_R + 1, usize::MAX] {
        assert_eq!(Ring::new(r, Engine::new()).unwrap_err(), Error::Degree(r));
    }
}

#[test]
#[should_panic(expected = "another ring")]
fn a_polynomial_of_another_ring_is_refused() {
    let [small, large] = [11, 13].map(|r| Ring::new(r, Engine::new()).unwrap());
    large.mul(&large.one(), &small.one());
}

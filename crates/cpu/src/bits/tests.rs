//! Each primitive against its model, and the model against the definitions.

use super::*;
use crate::{Backend, Features};
use alloc::{vec, vec::Vec};
use rand::{RngExt, SeedableRng, rngs::StdRng};

const IMAGES: [u8; 8] = [0x1b, 0x80, 0x37, 0x01, 0xfe, 0x52, 0xc4, 0x09];
const ORDER: [u8; 16] = [3, 128, 15, 0, 7, 7, 8, 128, 1, 14, 2, 9, 13, 4, 11, 6];

fn inputs() -> Vec<[[u64; 8]; 2]> {
    let mut rng = StdRng::seed_from_u64(1);
    let mut inputs = vec![[[u64::MAX; 8]; 2], [[u64::MAX / 15; 8]; 2], [[1 << 63; 8]; 2]];
    inputs.extend((0..200).map(|_| rng.random::<[[u64; 8]; 2]>()));
    inputs
}

/// The result of every primitive on every input.
fn results<V: Vector>(token: V::Token) -> Vec<[u64; 8]> {
    let mut results = Vec::new();
    for (round, [a, b]) in inputs().into_iter().enumerate() {
        let (a, b) = (V::load(token, &a), V::load(token, &b));
        for result in [
            a.clmul::<0x00>(b),
            a.clmul::<0x01>(b),
            a.clmul::<0x10>(b),
            a.clmul::<0x11>(b),
            a.funnel(b, round as u32 % 64),
            a.pick(b, |j| (round >> j) % (2 * V::WORDS)),
            a.shuffle_bytes(ORDER),
            a.map_bytes(&ByteMap::new(IMAGES)),
            a.select(b, V::splat(token, 0x1234_5678_9abc_def0)),
            (a ^ b) & a,
        ] {
            let mut words = [0; 8];
            result.store(&mut words);
            results.push(words);
        }
    }
    results
}

#[test]
fn instructions_agree_with_their_models() {
    struct Compare;
    impl Task for Compare {
        type Output = ();

        fn run<V: Vector>(self, token: V::Token) {
            let model = [results::<Model<2>>, results::<Model<4>>, results::<Model<8>>];
            assert_eq!(results::<V>(token), model[V::LANES / 2](()), "{} lanes", V::LANES);
        }
    }
    dispatch(Engine::new().without(Features::VPCLMULQDQ), Compare);
    for backend in Backend::available() {
        dispatch(Engine::new().with_backend(backend).unwrap(), Compare);
    }
}

#[test]
fn the_model_follows_the_definitions() {
    for [a, b] in inputs() {
        let bits = |word: u64| (0..64).filter(move |i| word >> i & 1 == 1);
        let product = bits(a[1]).fold(0, |sum, i| sum ^ u128::from(b[0]) << i);
        let mapped = a[0].to_le_bytes().map(|byte| bits(byte.into()).fold(0, |x, i| x ^ IMAGES[i]));
        let (a, b, mut out) = (Model::<2>::load((), &a), Model::load((), &b), [0; 2]);
        a.clmul::<0x01>(b).store(&mut out);
        assert_eq!(out, [product as u64, (product >> 64) as u64]);
        a.map_bytes(&ByteMap::new(IMAGES)).store(&mut out);
        assert_eq!(out[0].to_le_bytes(), mapped);
    }
}

#[test]
fn buffers_and_their_clones_are_aligned() {
    for len in 0..40 {
        let mut buffer = Buffer::new(len);
        buffer.iter_mut().zip(1..).for_each(|(word, value)| *word += value);
        for buffer in [buffer.clone(), buffer] {
            assert_eq!(buffer.as_ptr().addr() % 64, 0);
            assert!(buffer.iter().copied().eq(1..=len as u64));
        }
    }
}

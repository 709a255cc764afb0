//! SIDH, its two encodings, encryption and identification.

mod common;

use common::{cx, flipped, official, rng, small};
use pqinv_cpu::{Backend, Engine};
use pqinv_schemes::identification::{self, Prover, Verifier};
use pqinv_schemes::sidh::{self, PublicKey, SecretKey, Side};
use pqinv_schemes::{Context, Error, Fault, Prime, encryption};
use std::num::NonZeroU16;

#[test]
fn the_official_public_keys_come_out_on_every_back_end() {
    for engine in
        Engine::every().into_iter().chain([Backend::Avx2, Backend::Avx512].map(Engine::model))
    {
        for (prime, secret, public) in official::KEYS {
            let secret = hex::decode(secret).unwrap();
            let key = SecretKey::from_bytes(Context::new(engine), prime, Side::B, &secret).unwrap();
            assert_eq!(hex::encode_upper(key.public_key().as_bytes()), public, "{engine:?}");
            assert_eq!(*key.to_bytes(), secret);
        }
    }
}

/// Both forms of a key validate, compress to the same bytes, and agree with `other` alike.
fn check_both_forms(cx: Context<'_>, key: &SecretKey, other: &SecretKey) {
    let public = key.public_key();
    let shared = key.agree(cx, other.public_key()).unwrap();
    for bytes in [public.as_bytes(), public.canonical_bytes()] {
        let read = PublicKey::from_bytes(cx, public.prime(), public.side(), bytes).unwrap();
        assert_eq!(read.canonical_bytes(), public.canonical_bytes());
        assert_eq!(other.agree(cx, &read).unwrap(), shared);
    }
}

#[test]
fn both_sides_agree_in_either_form() {
    for (prime, most) in Prime::ALL.into_iter().zip([197, 225, 274, 335]) {
        let [a, b] =
            [Side::A, Side::B].map(|side| SecretKey::generate(cx(), prime, side, &mut rng(1)));
        for (key, other) in [(&a, &b), (&b, &a)] {
            check_both_forms(cx(), key, other);
            let len = key.public_key().compressed().as_bytes().len();
            assert_eq!(len, sidh::compressed_public_key_len(prime, key.public_key().side()));
            assert!(len <= most);
        }
    }
}

#[test]
fn compression_gives_the_same_bytes_on_every_back_end() {
    for side in [Side::A, Side::B] {
        let short = |engine| {
            SecretKey::generate(Context::new(engine), Prime::P434, side, &mut rng(2))
                .public_key()
                .compressed()
        };
        let expected = short(Engine::new());
        for engine in Engine::every() {
            assert_eq!(short(engine).as_bytes(), expected.as_bytes(), "{engine:?}");
        }
    }
}

#[test]
fn every_key_of_the_toy_primes_compresses_and_agrees() {
    let cx = Context::new(Engine::new().with_threads(1));
    for (prime, counts) in
        [(Prime::Toy431, [16, 16]), (Prime::Toy863, [32, 16]), (Prime::Toy62207, [256, 128])]
    {
        let keys = |side, count: u16| -> Vec<_> {
            (0..count)
                .map(|k| SecretKey::from_bytes(cx, prime, side, &[k as u8]).unwrap())
                .collect()
        };
        let (a, b) = (keys(Side::A, counts[0]), keys(Side::B, counts[1]));
        for (ours, theirs) in [(&a, &b), (&b, &a)] {
            for (i, key) in ours.iter().enumerate() {
                // Every pair at the two small primes, and three partners for each key at the third.
                let partners = if prime == Prime::Toy62207 { 3 } else { theirs.len() };
                theirs
                    .iter()
                    .cycle()
                    .skip(7 * i)
                    .take(partners)
                    .for_each(|other| check_both_forms(cx, key, other));
            }
        }
    }
}

#[test]
#[ignore = "takes minutes"]
fn twenty_thousand_keys_survive_compression() {
    let cx = Context::new(Engine::new().with_threads(1));
    let others =
        [Side::B, Side::A].map(|side| SecretKey::generate(cx, Prime::P434, side, &mut rng(0)));
    for seed in 0..20_000 {
        let (side, other) = ([Side::A, Side::B][seed % 2], &others[seed % 2]);
        let key = SecretKey::generate(cx, Prime::P434, side, &mut rng(seed as u64));
        let read = PublicKey::from_bytes(cx, Prime::P434, side, key.public_key().canonical_bytes());
        assert_eq!(other.agree(cx, &read.unwrap()), key.agree(cx, other.public_key()), "{seed}");
    }
}

#[test]
fn bad_public_keys_are_refused_by_name() {
    let (prime, len) = (Prime::P434, 110);
    let key = |side| SecretKey::generate(cx(), prime, side, &mut rng(3)).public_key().clone();
    for (side, other) in [(Side::A, Side::B), (Side::B, Side::A)] {
        let fault = |bytes: &[u8]| match PublicKey::from_bytes(cx(), prime, side, bytes) {
            Err(Error::Invalid(fault)) => fault,
            result => panic!("{result:?}"),
        };
        let good = key(side);
        let (plain, short) = (good.as_bytes(), good.canonical_bytes());
        assert_eq!(fault(&vec![0; plain.len()]), Fault::WrongOrder);
        assert_eq!(fault(&vec![0; short.len()]), Fault::Dependent);
        assert_eq!(fault(&vec![0xff; plain.len()]), Fault::Unreduced);
        assert_eq!(fault(&vec![0xff; short.len()]), Fault::Unreduced);
        assert_eq!(fault(&flipped(plain, 3)), Fault::Ordinary);
        assert_eq!(fault(key(other).as_bytes()), Fault::WrongOrder);
        // The three points x = 1 lie on the curve with A = −2.
        assert_eq!(fault(&small(len, 1, 0).repeat(3)), Fault::Singular);
        assert_eq!(fault(&[&small(len, 2, 0), &short[len..]].concat()), Fault::Singular);
        for a in 3..6 {
            assert_eq!(fault(&[&small(len, a, 1), &short[len..]].concat()), Fault::Ordinary);
        }
        assert_eq!(
            fault(&[&short[..len], &[0xff; 28], &short[len + 28..]].concat()),
            Fault::OutOfRange
        );
        let cut = PublicKey::from_bytes(cx(), prime, side, &plain[1..]).unwrap_err();
        assert_eq!(cut, Error::Length { what: "public key", expected: 330, found: 329 });
    }
    let good = key(Side::B);
    let points: Vec<_> = good.as_bytes().chunks(len).collect();
    let swapped =
        PublicKey::from_bytes(cx(), prime, Side::B, &[points[1], points[0], points[2]].concat());
    assert_eq!(swapped.unwrap_err(), Fault::Misplaced.into());
}

#[test]
fn keys_that_cannot_meet_are_refused() {
    let key = |prime, side| SecretKey::generate(cx(), prime, side, &mut rng(4));
    let ours = key(Prime::P434, Side::A);
    assert_eq!(ours.agree(cx(), ours.public_key()), Err(Error::WrongSide));
    assert_eq!(ours.agree(cx(), key(Prime::P503, Side::B).public_key()), Err(Error::WrongPrime));
    // 2^217 is below 3^137, but has one bit too many.
    let long = SecretKey::from_bytes(cx(), Prime::P434, Side::B, &flipped(&[0; 28], 217));
    assert_eq!(long.unwrap_err(), Fault::OutOfRange.into());
    assert_eq!(
        format!("{ours:?}"),
        "SecretKey { public: PublicKey { prime: P434, side: A, .. }, .. }"
    );
}

#[test]
fn encryption_round_trips() {
    for prime in Prime::ALL {
        let [key, other] =
            [5, 6].map(|seed| SecretKey::generate(cx(), prime, Side::B, &mut rng(seed)));
        for message in [&b""[..], &[7; 1000]] {
            let ciphertext =
                encryption::encrypt(cx(), key.public_key(), message, &mut rng(7)).unwrap();
            assert_eq!(*encryption::decrypt(cx(), &key, &ciphertext).unwrap(), message);
            assert_eq!(
                *encryption::decrypt(cx(), &other, &ciphertext).unwrap() == message,
                message.is_empty()
            );
            assert!(encryption::decrypt(cx(), &key, &flipped(&ciphertext, 0)).is_err());
            assert!(matches!(
                encryption::decrypt(cx(), &key, &ciphertext[..99]),
                Err(Error::Length { .. })
            ));
        }
    }
}

#[test]
fn identification_accepts_the_owner_alone() {
    let rounds = NonZeroU16::new(9).unwrap();
    for prime in Prime::ALL {
        let [key, other] =
            [8, 9].map(|seed| identification::SecretKey::generate(cx(), prime, &mut rng(seed)));
        let run = |prover: &_, damage: fn(Vec<u8>) -> Vec<u8>| {
            let (prover, commitment) = Prover::commit(cx(), prover, rounds, &mut rng(10));
            let (verifier, challenge) =
                Verifier::challenge(key.public_key(), rounds, &commitment, &mut rng(11))?;
            assert!(challenge.contains(&0) && challenge.contains(&1));
            verifier.check_vartime(cx(), &damage(prover.respond(&challenge)?))
        };
        assert_eq!(run(&key, |response| response), Ok(()));
        assert_eq!(run(&other, |response| response), Err(Error::Rejected));
        assert!(run(&key, |response| flipped(&response, 0)).is_err());
        assert!(matches!(run(&key, |response| response[1..].to_vec()), Err(Error::Length { .. })));
        assert!(matches!(run(&key, |good| [good, vec![0]].concat()), Err(Error::Length { .. })));
    }
}

#[test]
fn identification_refuses_malformed_messages() {
    let key = identification::SecretKey::generate(cx(), Prime::P434, &mut rng(12));
    let commit = || Prover::commit(cx(), &key, NonZeroU16::MIN, &mut rng(13));
    assert_eq!(commit().0.respond(&[2]), Err(Error::Challenge));
    assert!(matches!(commit().0.respond(&[0, 1]), Err(Error::Length { .. })));
    let more = Verifier::challenge(key.public_key(), NonZeroU16::MAX, &commit().1, &mut rng(14));
    assert!(matches!(more, Err(Error::Length { .. })));
}

//! Encryption and identification, with keys of the right scheme and of others.
#![cfg(feature = "insecure")]

use pqinv::insecure::encryption::{decrypt, encrypt};
use pqinv::insecure::identification::{Prover, Verifier};
use pqinv::keys::{Error, IsogenyError, Prime, Scheme, SecretKey, Side};
use pqinv::{Engine, Random};
use std::num::NonZeroU16;

const YOO: Scheme = Scheme::Yoo(Prime::P434);
const ROUNDS: NonZeroU16 = NonZeroU16::new(16).unwrap();

fn rng(seed: u8) -> Random {
    Random::from_seed(&[seed; 32], "test")
}

fn key(scheme: Scheme, seed: u8) -> SecretKey {
    SecretKey::generate(scheme, Engine::new(), &mut rng(seed))
}

#[test]
fn encryption_takes_an_sidh_key_of_side_b_alone() {
    let [a, b] = [Side::A, Side::B].map(|side| key(Scheme::Sidh(Prime::P434, side), 1));
    let ciphertext = encrypt(b.public_key(), b"message", &mut rng(2)).unwrap();
    assert_eq!(*decrypt(&b, &ciphertext).unwrap(), b"message");
    for (other, message) in [
        (a, "sidh-p434 has no encryption on side a: use a key of side b"),
        (key(YOO, 1), "this needs an SIDH key of side b, not a key of yoo-p434"),
    ] {
        assert_eq!(encrypt(other.public_key(), b"", &mut rng(2)).unwrap_err().to_string(), message);
        assert_eq!(decrypt(&other, &ciphertext).unwrap_err().to_string(), message);
    }
}

#[test]
fn identification_accepts_the_owner_of_a_yoo_key_alone() {
    let owner = key(YOO, 3);
    let run = |prover: &SecretKey, claimed: &SecretKey| {
        let (prover, commitment) = Prover::commit(prover, ROUNDS, &mut rng(4))?;
        let (verifier, challenge) =
            Verifier::challenge(claimed.public_key(), ROUNDS, &commitment, &mut rng(5))?;
        verifier.check(&prover.respond(&challenge)?)
    };
    assert_eq!(run(&owner, &owner), Ok(()));
    assert_eq!(run(&key(YOO, 6), &owner), Err(Error::Invalid(IsogenyError::Rejected)));
    let (found, other) = (Scheme::default(), key(Scheme::default(), 3));
    let refusal = Err(Error::WrongScheme { needed: "a yoo key", found });
    assert_eq!([run(&other, &owner), run(&owner, &other)], [refusal.clone(), refusal]);
}

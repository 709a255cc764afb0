//! Edits of genuine keys, signatures, responses and ciphertexts.
//!
//! A toy prime is fast, and reaches the special curves and points that are rare at full size. But it
//! has so few curves that two responses can open one commitment. So one input in 256 is also run at
//! p434, where no edit may pass.
#![no_main]

use pqinv::keys::{Scheme, SecretKey, SharedSecret};
use pqinv::{Engine, Random, bike::Level};
use pqinv_fuzz::Choices;
use pqinv_schemes::identification::{Prover, Verifier};
use pqinv_schemes::yoo::{Options, Transform};
use pqinv_schemes::{Context, Digest, Error, Prime, isosig, sike, yoo};
use std::hash::{DefaultHasher, Hasher};
use std::sync::OnceLock;

const PRIMES: [Prime; 4] = [Prime::Toy62207, Prime::Toy431, Prime::Toy863, Prime::P434];
const SIGNERS: [Option<Options>; 5] = [
    None,
    Some(Options { transform: Transform::Unruh, compress: false }),
    Some(Options { transform: Transform::Unruh, compress: true }),
    Some(Options { transform: Transform::FiatShamir, compress: false }),
    Some(Options { transform: Transform::FiatShamir, compress: true }),
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut hasher = DefaultHasher::new();
    hasher.write(data);
    let mut choices = Choices(data);
    let (toy, kind) = (choices.below(3), choices.below(SIGNERS.len() + 3));
    for place in [toy].into_iter().chain(hasher.finish().is_multiple_of(256).then_some(3)) {
        let (prime, choices) = (PRIMES[place], Choices(choices.0));
        match kind.checked_sub(SIGNERS.len()) {
            None => signature(place, kind, choices),
            Some(0) => identification(prime, choices),
            Some(form) => sike(sike::Parameters { prime, compressed: form == 2 }, choices),
        }
    }
    if hasher.finish() % 64 == 1 {
        bike(choices);
    }
});

fn cx() -> Context<'static> {
    Context::new(Engine::new().into())
}

fn rng() -> Random {
    Random::from_seed(&[7; 32], "fuzz")
}

fn signature(place: usize, signer: usize, mut choices: Choices<'_>) {
    static GENUINE: [[OnceLock<[Vec<u8>; 2]>; 5]; 4] =
        [const { [const { OnceLock::new() }; 5] }; 4];
    let (prime, options) = (PRIMES[place], SIGNERS[signer]);
    let (message, other) = (Digest::of(b"message"), Digest::of(b"massage"));
    let [key, good] = GENUINE[place][signer].get_or_init(|| sign(prime, options, &message));

    if choices.below(4) == 0 {
        let edited = choices.edit(key);
        if let Ok((name, verdicts)) = verify(prime, options, &edited, &[(&message, good)]) {
            let same = name == verify(prime, options, key, &[]).unwrap().0;
            assert_eq!(verdicts[0].is_ok(), same, "a signature is of one key");
        }
        return;
    }
    let edited = choices.edit(good);
    let verdicts = |items: &[_]| verify(prime, options, key, items).unwrap().1;
    let alone = verdicts(&[(&message, &edited)]).remove(0);
    if edited == *good || prime == Prime::P434 {
        assert_eq!(alone.is_ok(), edited == *good, "a signature has one encoding");
    }
    if edited.len() == good.len() && prime != Prime::P434 {
        let batch = verdicts(&[(&other, &edited), (&message, good), (&message, &edited)]);
        assert!(batch[0].is_err(), "a signature is of one message");
        assert_eq!(batch[1..], [Ok(()), alone], "a batch changes no verdict");
    }
}

/// A public key and its signature. Without options the scheme is isosig.
fn sign(prime: Prime, options: Option<Options>, message: &Digest) -> [Vec<u8>; 2] {
    let (messages, rng) = (std::slice::from_ref(message), &mut rng());
    let Some(options) = options else {
        let key = isosig::SecretKey::generate(cx(), prime, rng);
        return [key.public_key().as_bytes().into(), key.sign(cx(), messages, rng).remove(0)];
    };
    let key = yoo::SecretKey::generate(cx(), prime, rng);
    let public = key.public_key();
    let bytes = if options.compress { public.canonical_bytes() } else { public.as_bytes() };
    [bytes.into(), key.sign(cx(), options, messages, rng).remove(0)]
}

type Verdicts = Vec<Result<(), Error>>;

/// The key's canonical bytes and the verdicts, if the key is valid.
fn verify(
    prime: Prime,
    options: Option<Options>,
    key: &[u8],
    items: &[(&Digest, &[u8])],
) -> Result<(Vec<u8>, Verdicts), Error> {
    let Some(options) = options else {
        let key = isosig::PublicKey::from_bytes(cx(), prime, key)?;
        return Ok((key.as_bytes().into(), key.verify_vartime(cx(), items)));
    };
    let key = yoo::PublicKey::from_bytes(cx(), prime, key)?;
    let items: Vec<_> = items.iter().map(|&(message, bytes)| (options, message, bytes)).collect();
    Ok((key.canonical_bytes().into(), key.verify_vartime(cx(), &items)))
}

fn identification(prime: Prime, choices: Choices<'_>) {
    let (rounds, rng) = (6.try_into().unwrap(), &mut rng());
    let key = yoo::SecretKey::generate(cx(), prime, rng);
    let (prover, commitment) = Prover::commit(cx(), &key, rounds, rng);
    let (verifier, bits) = Verifier::challenge(key.public_key(), rounds, &commitment, rng).unwrap();
    let good = prover.respond(&bits).unwrap();
    let edited = choices.edit(&good);
    let verdict = verifier.check_vartime(cx(), &edited);
    if edited == good || prime == Prime::P434 {
        assert_eq!(verdict.is_ok(), edited == good);
    }
}

fn sike(parameters: sike::Parameters, mut choices: Choices<'_>) {
    let key = sike::SecretKey::generate(cx(), parameters, &mut rng());
    let send = |to: &sike::PublicKey| sike::encapsulate(cx(), &[to], &mut rng()).remove(0);
    let open = |bytes: &[u8]| sike::decapsulate(cx(), &[(&key, bytes)]).remove(0).ok();
    if choices.below(4) > 0 {
        return ciphertext(send(key.public_key()), open, choices);
    }
    let edited = choices.edit(key.public_key().as_bytes());
    if let Ok(public) = sike::PublicKey::from_bytes(cx(), parameters, &edited) {
        assert_eq!(public.as_bytes(), edited);
        let (ciphertext, secret) = send(&public);
        let opened = open(&ciphertext).unwrap() == secret;
        let same = edited == key.public_key().as_bytes();
        if same || parameters.prime == Prime::P434 {
            assert_eq!(opened, same, "a ciphertext is for one key");
        }
    }
}

fn bike(choices: Choices<'_>) {
    let key = SecretKey::generate(Scheme::Bike(Level::L1), Engine::new(), &mut rng());
    let sent = key.public_key().encapsulate(&mut rng()).unwrap();
    ciphertext(sent, |bytes| key.decapsulate(bytes).ok(), choices);
}

fn ciphertext(
    (good, secret): (Vec<u8>, SharedSecret),
    open: impl Fn(&[u8]) -> Option<SharedSecret>,
    choices: Choices<'_>,
) {
    let edited = choices.edit(&good);
    let expected = (edited.len() == good.len()).then_some(edited == good);
    assert_eq!(open(&edited).map(|opened| opened == secret), expected);
}

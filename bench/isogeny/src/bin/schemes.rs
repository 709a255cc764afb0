//! The isogeny schemes against Microsoft's assembly. Arguments pick the cases that hold them all.
//!
//! Microsoft has no signature, so the peer of a signature is the SIDH operations that its rounds
//! would cost. Our side starts from the key's bytes, so it pays for validation and the key's table.

use pqinv_cpu::{Backend, Engine};
use pqinv_schemes::sidh::{self, Side};
use pqinv_schemes::yoo::{self, Options, Transform};
use pqinv_schemes::{Context, Digest, Prime, isosig, sike};
use race::{heading, interleave, race, report, wanted};
use race_isogeny::{Sike, public_key, shared_secret};
use rand::{SeedableRng, rngs::StdRng};

fn rng() -> StdRng {
    StdRng::seed_from_u64(1)
}

/// The target on `avx2`, or on `avx512`.
fn target(cx: Context<'_>, avx2: f64, avx512: f64) -> Option<f64> {
    match cx.engine.backend() {
        Backend::Avx2 => Some(avx2),
        Backend::Avx512 => Some(avx512),
        _ => None,
    }
}

/// One of Microsoft's SIDH operations.
#[derive(Clone, Copy)]
enum Step {
    Generate(Side),
    Agree(Side),
}

/// Races `ours` against `count` times `steps`. Each of the peer's samples times 8 of those.
fn race_rounds<T>(
    case: &str,
    target: Option<f64>,
    prime: Prime,
    count: usize,
    steps: &[Step],
    ours: impl FnMut() -> T,
) {
    const SAMPLED: usize = 8;
    if !wanted(case) {
        return;
    }
    let keys = [Side::A, Side::B].map(|side| {
        sidh::SecretKey::generate(Context::new(Engine::new()), prime, side, &mut rng())
    });
    let secrets = keys.each_ref().map(sidh::SecretKey::to_bytes);
    let step = |step: &Step| match *step {
        Step::Generate(side) => public_key(prime, side, &secrets[side as usize]),
        Step::Agree(side) => shared_secret(
            prime,
            side,
            &secrets[side as usize],
            keys[1 - side as usize].public_key().as_bytes(),
        ),
    };
    let [ours, peer] =
        interleave(ours, || steps.repeat(SAMPLED).iter().map(step).collect::<Vec<_>>());
    report(case, [ours, peer.times(count as f64 / SAMPLED as f64)], target);
}

/// A signature of about the mean length, since the work of both parties depends on the challenges.
/// Returns it with the seed that makes it.
fn typical(mean: usize, sign: impl Fn(&mut StdRng) -> Vec<u8>) -> (u64, Vec<u8>) {
    let all = (0..).map(|seed| (seed, sign(&mut StdRng::seed_from_u64(seed))));
    { all }.find(|(_, signature)| signature.len().abs_diff(mean) < mean / 50).unwrap()
}

struct Yoo {
    options: Options,
    secret: Vec<u8>,
    public: Vec<u8>,
    seed: u64,
    signature: Vec<u8>,
}

impl Yoo {
    const PRIME: Prime = Prime::P751;

    fn new(transform: Transform, compress: bool) -> Self {
        let (cx, options) = (Context::new(Engine::new()), Options { transform, compress });
        let key = yoo::SecretKey::generate(cx, Self::PRIME, &mut rng());
        let sign = |rng: &mut StdRng| key.sign(cx, options, &[Digest::of(b"")], rng).remove(0);
        let (seed, signature) = typical(yoo::mean_signature_len(Self::PRIME, options), sign);
        Self {
            options,
            secret: key.to_bytes().to_vec(),
            public: key.public_key().as_bytes().into(),
            seed,
            signature,
        }
    }

    fn sign(&self, cx: Context<'_>) {
        let key = yoo::SecretKey::from_bytes(cx, Self::PRIME, &self.secret).unwrap();
        let signatures =
            key.sign(cx, self.options, &[Digest::of(b"")], &mut StdRng::seed_from_u64(self.seed));
        assert_eq!(signatures[0], self.signature);
    }

    fn verify(&self, cx: Context<'_>) {
        let key = yoo::PublicKey::from_bytes(cx, Self::PRIME, &self.public).unwrap();
        assert_eq!(
            key.verify_vartime(cx, &[(self.options, &Digest::of(b""), &self.signature)]),
            [Ok(())]
        );
    }
}

fn race_yoo(cx: Context<'_>) {
    use {Side::*, Step::*};
    let (prime, backend) = (Yoo::PRIME, cx.engine.backend());
    let plain = std::cell::LazyCell::new(|| Yoo::new(Transform::Unruh, false));
    let (rounds, goal) = (yoo::rounds(prime), target(cx, 3.0, 4.5));
    race_rounds(
        &format!("{backend} yoo-p751 sign"),
        goal,
        prime,
        rounds,
        &[Generate(A), Agree(A)],
        || plain.sign(cx),
    );
    let steps = [Generate(A), Agree(A), Agree(B)];
    race_rounds(&format!("{backend} yoo-p751 verify"), goal, prime, rounds / 2, &steps, || {
        plain.verify(cx)
    });
}

/// The other side of these is pqinv too.
fn race_yoo_with_itself(cx: Context<'_>) {
    let backend = cx.engine.backend();
    for (transform, name) in [(Transform::Unruh, "unruh"), (Transform::FiatShamir, "fiat-shamir")] {
        let both = std::cell::LazyCell::new(|| {
            [false, true].map(|compress| Yoo::new(transform, compress))
        });
        let case = |job| format!("{backend} compressed : plain, {name} {job}");
        race(&case("sign"), Some(1.0 / 1.8), || both[1].sign(cx), || both[0].sign(cx));
        race(&case("verify"), Some(1.0 / 1.4), || both[1].verify(cx), || both[0].verify(cx));
    }
    let (two, plain) = (
        Context::new(cx.engine.with_threads(2)),
        std::cell::LazyCell::new(|| Yoo::new(Transform::Unruh, false)),
    );
    race(
        &format!("{backend} two threads : one, sign"),
        Some(1.8),
        || plain.sign(two),
        || plain.sign(cx),
    );
    race(
        &format!("{backend} two threads : one, verify"),
        Some(1.8),
        || plain.verify(two),
        || plain.verify(cx),
    );
}

fn race_isosig(cx: Context<'_>) {
    use {Side::*, Step::*};
    let (prime, backend, digests) = (Prime::P434, cx.engine.backend(), [Digest::of(b"")]);
    if !["sign", "verify"].iter().any(|job| wanted(&format!("{backend} isosig-p434 {job}"))) {
        return;
    }
    let key = isosig::SecretKey::generate(cx, prime, &mut rng());
    let (seed, signature) =
        typical(isosig::mean_signature_len(prime), |rng| key.sign(cx, &digests, rng).remove(0));
    let (secret, public, rounds) =
        (key.to_bytes(), key.public_key().as_bytes(), isosig::rounds(prime));
    race_rounds(
        &format!("{backend} isosig-p434 sign"),
        target(cx, 3.0, 4.5),
        prime,
        rounds,
        &[Generate(B), Agree(A)],
        || {
            let key = isosig::SecretKey::from_bytes(cx, prime, &secret).unwrap();
            assert_eq!(key.sign(cx, &digests, &mut StdRng::seed_from_u64(seed))[0], signature);
        },
    );
    race_rounds(
        &format!("{backend} isosig-p434 verify"),
        target(cx, 2.5, 3.5),
        prime,
        rounds,
        &[Agree(B)],
        || {
            let key = isosig::PublicKey::from_bytes(cx, prime, public).unwrap();
            assert_eq!(key.verify_vartime(cx, &[(&digests[0], &signature)]), [Ok(())]);
        },
    );
}

/// Keys are parsed beforehand: we validate a key when it is read, and the peer never does.
fn race_sike(cx: Context<'_>, prime: Prime, count: usize, goal: Option<f64>) {
    let (parameters, peer) = (sike::Parameters { prime, compressed: false }, Sike::new(prime));
    let case = |job: &str| {
        format!("{} sike-{} {job}, batch of {count}", cx.engine.backend(), prime.name())
    };
    if !["keygen", "encap", "decap"].iter().any(|job| wanted(&case(job))) {
        return;
    }
    let run = |job: &str, ours: &mut dyn FnMut() -> usize, peer: &mut dyn FnMut() -> usize| {
        let case = case(job);
        if wanted(&case) {
            let [ours, peer] = interleave(ours, peer);
            report(&case, [ours.times(1.0 / count as f64), peer], goal);
        }
    };
    let generate = || sike::SecretKey::generate_many(cx, parameters, count, &mut rng());
    let keys = generate();
    let publics: Vec<_> = keys.iter().map(sike::SecretKey::public_key).collect();
    let sent = sike::encapsulate(cx, &publics, &mut rng());
    let items: Vec<_> = keys.iter().zip(&sent).map(|(key, sent)| (key, &sent.0[..])).collect();
    let secret = keys[0].to_bytes();
    run("keygen", &mut || generate().len(), &mut || peer.generate().0.len());
    run("encap", &mut || sike::encapsulate(cx, &publics, &mut rng()).len(), &mut || {
        peer.encapsulate(publics[0].as_bytes()).0.len()
    });
    run("decap", &mut || sike::decapsulate(cx, &items).len(), &mut || {
        peer.decapsulate(&secret, &sent[0].0).len()
    });
}

fn main() {
    for cx in race::engines().into_iter().map(Context::new) {
        heading("Against Microsoft's assembly");
        race_yoo(cx);
        race_isosig(cx);
        for prime in [Prime::P434, Prime::P751] {
            race_sike(cx, prime, 1, target(cx, 1.2, 1.2));
            race_sike(cx, prime, 64, target(cx, 2.5, 4.0));
        }
        heading("yoo-p751 against itself");
        race_yoo_with_itself(cx);
    }
}

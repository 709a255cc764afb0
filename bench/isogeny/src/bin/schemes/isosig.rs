//! isosig at p434.

use crate::rounds::{Rounds, Step::*};
use crate::{seeded, typical};
use pqinv_cpu::Engine;
use pqinv_schemes::isosig::{self, PublicKey, SecretKey};
use pqinv_schemes::{Context, Digest, Prime, sidh::Side::*};

pub fn race(engine: Engine) {
    let cx = Context::new(engine);
    let (prime, digests) = (Prime::P434, [Digest::of(b"")]);
    let signing = Rounds { prime, count: isosig::rounds(prime), steps: &[Generate(B), Agree(A)] };
    let verifying = Rounds { steps: &[Agree(B)], ..signing };
    let sign = signing.case("isosig-p434 sign", engine).targets([3.0, 4.5]).samples(9);
    let verify = verifying.case("isosig-p434 verify", engine).targets([2.5, 3.5]).samples(9);
    if !sign.wanted() && !verify.wanted() {
        return;
    }
    let key = SecretKey::generate(cx, prime, &mut seeded(1));
    let (seed, signature) = typical(isosig::mean_signature_len(prime), |seed| {
        key.sign(cx, &digests, &mut seeded(seed)).remove(0)
    });
    let (secret, public) = (key.to_bytes(), key.public_key().as_bytes());
    let ours = || {
        let key = SecretKey::from_bytes(cx, prime, &secret).unwrap();
        assert_eq!(key.sign(cx, &digests, &mut seeded(seed))[0], signature);
    };
    sign.race(ours, signing.peer());
    let ours = || {
        let key = PublicKey::from_bytes(cx, prime, public).unwrap();
        assert_eq!(key.verify_vartime(cx, &[(&digests[0], &signature)]), [Ok(())]);
    };
    verify.race(ours, verifying.peer());
}

//! SIKE. Keys are parsed beforehand: we validate a key when it is read, and the peer never does.

use crate::seeded;
use pqinv_cpu::Engine;
use pqinv_schemes::{Context, Prime, sike};
use race::Case;
use race_isogeny::Sike;

pub fn race(engine: Engine, prime: Prime, count: usize, targets: [f64; 2]) {
    let cx = Context::new(engine);
    let (parameters, peer) = (sike::Parameters { prime, compressed: false }, Sike::new(prime));
    let cases = ["keygen", "encap", "decap"].map(|job| {
        let name = format!("sike-{} {job}, batch of {count}", prime.name());
        Case::new(name, "Microsoft").on(engine).ours_does(count).targets(targets)
    });
    if !cases.iter().any(Case::wanted) {
        return;
    }
    let generate = || sike::SecretKey::generate_many(cx, parameters, count, &mut seeded(1));
    let keys = generate();
    let publics: Vec<_> = keys.iter().map(sike::SecretKey::public_key).collect();
    let encapsulate = || sike::encapsulate(cx, &publics, &mut seeded(1));
    let sent = encapsulate();
    let items: Vec<_> = keys.iter().zip(&sent).map(|(key, sent)| (key, &sent.0[..])).collect();
    let (secret, [keygen, encap, decap]) = (keys[0].to_bytes(), cases);
    keygen.race(generate, || peer.generate());
    encap.race(encapsulate, || peer.encapsulate(publics[0].as_bytes()));
    decap.race(|| sike::decapsulate(cx, &items), || peer.decapsulate(&secret, &sent[0].0));
}

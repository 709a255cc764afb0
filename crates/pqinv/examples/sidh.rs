//! SIDH's key exchange, with one public key sent compressed. The scheme is broken.

use pqinv::keys::{Prime, PublicKey, Scheme, SecretKey, Side};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (engine, mut rng) = (pqinv::Engine::new(), pqinv::Random::system()?);
    let [a, b] = [Side::A, Side::B].map(|side| Scheme::Sidh(Prime::P434, side));
    let [alice, bob] = [a, b].map(|scheme| SecretKey::generate(scheme, engine, &mut rng));

    let sent = bob.public_key().compressed()?;
    let shared = alice.agree(&PublicKey::from_raw(b, sent.as_raw(), engine)?)?;
    assert_eq!(shared, bob.agree(alice.public_key())?);
    println!("a key of {} bytes gave both a secret of {}", sent.as_raw().len(), shared.len());
    Ok(())
}

//! SIDH's key exchange, with one public key sent compressed. The scheme is broken.

use pqinv::insecure::sidh::{PublicKey, SecretKey, Side};
use pqinv::insecure::{Context, Prime};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (cx, mut rng) = (Context::new(pqinv::Engine::new()), pqinv::Random::system()?);
    let alice = SecretKey::generate(cx, Prime::P434, Side::A, &mut rng);
    let bob = SecretKey::generate(cx, Prime::P434, Side::B, &mut rng);

    let sent = bob.public_key().compressed();
    let received = PublicKey::from_bytes(cx, Prime::P434, Side::B, sent.as_bytes())?;
    let shared = alice.agree(cx, &received)?;
    assert_eq!(shared, bob.agree(cx, alice.public_key())?);
    println!("a key of {} bytes gave both a secret of {}", sent.as_bytes().len(), shared.len());
    Ok(())
}

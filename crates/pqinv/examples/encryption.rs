//! De Feo, Jao and Plût's encryption to an SIDH key. The scheme is broken.

use pqinv::insecure::encryption;
use pqinv::keys::{Prime, Scheme, SecretKey, Side};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (engine, mut rng) = (pqinv::Engine::new(), pqinv::Random::system()?);
    let key = SecretKey::generate(Scheme::Sidh(Prime::P434, Side::B), engine, &mut rng);
    let ciphertext = encryption::encrypt(key.public_key(), b"attack at dawn", &mut rng)?;
    let message = encryption::decrypt(&key, &ciphertext)?;
    println!("{} bytes decrypt to {:?}", ciphertext.len(), str::from_utf8(&message)?);
    Ok(())
}

//! De Feo, Jao and Plût's encryption to an SIDH key. The scheme is broken.

use pqinv::insecure::sidh::{SecretKey, Side};
use pqinv::insecure::{Context, Prime, encryption};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (cx, mut rng) = (Context::new(pqinv::Engine::new()), pqinv::Random::system()?);
    let key = SecretKey::generate(cx, Prime::P434, Side::B, &mut rng);
    let ciphertext = encryption::encrypt(cx, key.public_key(), b"attack at dawn", &mut rng)?;
    let message = encryption::decrypt(cx, &key, &ciphertext)?;
    println!("{} bytes decrypt to {:?}", ciphertext.len(), str::from_utf8(&message)?);
    Ok(())
}

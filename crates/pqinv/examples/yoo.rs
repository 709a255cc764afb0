//! Signs with the Yoo scheme in each of its four forms. The scheme is broken.

use pqinv::insecure::yoo::{Prime, SigningKey};
use pqinv::keys::{Digest, SignOptions, Transform};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut rng = pqinv::Random::system()?;
    let key = SigningKey::generate(Prime::P434, &mut rng);
    let (public, message) = (key.public_key().compressed()?, Digest::of(b"the message"));
    for transform in [Transform::Unruh, Transform::FiatShamir] {
        for compress in [false, true] {
            let mut options = SignOptions::default();
            (options.transform, options.compress) = (Some(transform), compress);
            let signature = key.sign(&message, options, &mut rng)?;
            public.verify(&message, &signature)?;
            println!("{transform}, compressed {compress}: {} bytes", signature.as_bytes().len());
        }
    }
    Ok(())
}

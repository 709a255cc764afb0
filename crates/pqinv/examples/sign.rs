//! Signs two messages with isosig in one batch, and verifies them from their files.

use pqinv::isosig::{Prime, Signature, SigningKey, VerifyingKey};
use pqinv::keys::{Digest, PublicKey, SignOptions};
use pqinv::{Engine, Random, signature::Verifier};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut rng = Random::system()?;
    let key = SigningKey::generate(Prime::P434, &mut rng);
    let messages = ["first", "second"];
    let digests = messages.map(|message| Digest::of(message.as_bytes()));
    let signatures = key.sign_many(&digests, SignOptions::default(), &mut rng)?;
    let key_file = key.public_key().to_pem();
    print!("{key_file}");

    // A verifier has only the files. The conversion refuses a key of any other scheme.
    let public = VerifyingKey::try_from(PublicKey::from_pem(key_file.as_bytes(), Engine::new())?)?;
    for (message, signature) in messages.iter().zip(&signatures) {
        let file = signature.as_bytes();
        public.verify(message.as_bytes(), &Signature::from_bytes(file)?)?;
        println!("{message}: a valid signature of {} bytes", file.len());
    }
    Ok(())
}

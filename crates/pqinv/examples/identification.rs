//! De Feo, Jao and Plût's identification, in three messages. The scheme is broken.

use pqinv::insecure::identification::{Prover, SecretKey, Verifier};
use pqinv::insecure::{Context, Prime};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (cx, mut rng) = (Context::new(pqinv::Engine::new()), pqinv::Random::system()?);
    let key = SecretKey::generate(cx, Prime::P434, &mut rng);
    // Someone without the key passes each round half of the time.
    let rounds = 40.try_into()?;

    let (prover, commitment) = Prover::commit(cx, &key, rounds, &mut rng);
    let (verifier, challenge) =
        Verifier::challenge(key.public_key(), rounds, &commitment, &mut rng)?;
    // Responding consumes the prover, so one commitment cannot answer two challenges.
    let response = prover.respond(&challenge)?;
    verifier.check_vartime(cx, &response)?;
    println!("accepted after {} bytes", commitment.len() + challenge.len() + response.len());
    Ok(())
}

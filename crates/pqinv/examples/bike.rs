//! A server makes single-use BIKE keys in a batch, and agrees on a secret with each client.

use pqinv::Random;
use pqinv::bike::{Bike, Level};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut rng = Random::system()?;
    let bike = Bike::new(Level::L1);

    for key in bike.generate_many(4, &mut rng) {
        // The client receives the public key, and answers with a ciphertext.
        let public_key = bike.public_key(key.public_key().as_bytes())?;
        let (ciphertext, client_secret) = public_key.encapsulate(&mut rng);

        // The key is dropped, and wiped, after this one use.
        assert_eq!(key.decapsulate(&ciphertext)?, client_secret);
        println!("agreed on {} bytes with {} sent", client_secret.len(), ciphertext.len());
    }
    Ok(())
}

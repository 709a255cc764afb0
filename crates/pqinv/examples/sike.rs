//! Sixteen SIKE exchanges that share lanes and inversions. The scheme is broken.

use pqinv::keys::{PublicKey, SecretKey};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut rng = pqinv::Random::system()?;
    let keys = SecretKey::generate_many("sike-p434".parse()?, 16, pqinv::Engine::new(), &mut rng);
    let publics: Vec<_> = keys.iter().map(SecretKey::public_key).collect();
    let (ciphertexts, sent): (Vec<_>, Vec<_>) =
        PublicKey::encapsulate_many(&publics, &mut rng)?.into_iter().unzip();

    let items: Vec<_> = keys.iter().zip(ciphertexts.iter().map(Vec::as_slice)).collect();
    for (received, sent) in SecretKey::decapsulate_many(&items)?.into_iter().zip(&sent) {
        assert_eq!(&received?, sent);
    }
    println!("{} secrets shared, by ciphertexts of {} bytes", sent.len(), ciphertexts[0].len());
    Ok(())
}

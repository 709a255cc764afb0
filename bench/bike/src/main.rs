//! Races BIKE against liboqs, on one thread. liboqs is built for this CPU, so it runs its AVX-512
//! code wherever it can, even against our `avx2`; but its products use 128-bit PCLMULQDQ, as its
//! build leaves VPCLMULQDQ out. Our Keccak picks its own instructions, whatever the back end.
//!
//! liboqs works from bytes to bytes, so our side also pays to write each key that it makes, and to
//! read and check each key that it uses.

use pqinv_schemes::bike::{Bike, Level, SecretKey};
use race::Case;
use race_bike::Liboqs;
use rand::{SeedableRng, rngs::StdRng};

const BATCH: usize = 64;

fn main() {
    let mut rng = StdRng::seed_from_u64(1);
    let export = |key: &SecretKey| (key.public_key().as_bytes().to_vec(), key.to_bytes());
    race::heading("BIKE");
    for engine in race::engines() {
        for &level in Level::ALL {
            let (bike, liboqs) = (Bike::new(level).with_engine(engine), Liboqs::new(level));
            let case = |job| Case::new(format!("{level} {job}"), "liboqs").on(engine);
            let (public, secret) = liboqs.generate();
            let (ciphertext, _) = liboqs.encapsulate(&public);

            let ours = || export(&bike.generate(&mut rng));
            case("keygen").target(2.5).race(ours, || liboqs.generate());

            let ours = || {
                let keys = bike.generate_many(BATCH, &mut rng);
                keys.iter().for_each(|key| drop(std::hint::black_box(export(key))));
            };
            let batched = case("keygen, batch of 64").ours_does(BATCH);
            batched.target(8.0).race(ours, || liboqs.generate());

            let ours = || bike.public_key(&public).unwrap().encapsulate(&mut rng);
            case("encap").target(1.3).race(ours, || liboqs.encapsulate(&public));

            let ours = || bike.secret_key(&secret).unwrap().decapsulate(&ciphertext).unwrap();
            case("decap").target(2.0).race(ours, || liboqs.decapsulate(&secret, &ciphertext));
        }
    }
}

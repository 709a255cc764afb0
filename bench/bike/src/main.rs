//! Races BIKE against liboqs, on one thread. liboqs is built for this CPU, so it runs its AVX-512
//! code wherever it can, even against our `avx2`; but its products use 128-bit PCLMULQDQ, as its
//! build leaves VPCLMULQDQ out. Our Keccak picks its own instructions, whatever the back end.
//!
//! liboqs works from bytes to bytes, so our side also pays to write each key that it makes, and to
//! read and check each key that it uses.

use pqinv_schemes::bike::{Bike, Level, SecretKey};
use race::{engines, heading, interleave, race, report, wanted};
use race_bike::Liboqs;
use rand::{SeedableRng, rngs::StdRng};

const BATCH: usize = 64;

fn main() {
    let mut rng = StdRng::seed_from_u64(1);
    let export = |key: &SecretKey| (key.public_key().as_bytes().to_vec(), key.to_bytes());
    for engine in engines() {
        heading(&format!("BIKE on {}, against liboqs", engine.backend()));
        for &level in Level::ALL {
            let (bike, liboqs) = (Bike::new(level).with_engine(engine), Liboqs::new(level));
            let case = |job| format!("{} {level} {job}", engine.backend());
            let (public, secret) = liboqs.generate();
            let (ciphertext, _) = liboqs.encapsulate(&public);

            let ours = || export(&bike.generate(&mut rng));
            race(&case("keygen"), Some(2.5), ours, || liboqs.generate());

            let batched = case("keygen, per key of 64");
            if wanted(&batched) {
                let ours = || {
                    let keys = bike.generate_many(BATCH, &mut rng);
                    keys.iter().for_each(|key| drop(std::hint::black_box(export(key))));
                };
                let [ours, peer] = interleave(ours, || liboqs.generate());
                report(&batched, [ours.times(1.0 / BATCH as f64), peer], Some(8.0));
            }

            let ours = || bike.public_key(&public).unwrap().encapsulate(&mut rng);
            race(&case("encap"), Some(1.3), ours, || liboqs.encapsulate(&public));

            let ours = || bike.secret_key(&secret).unwrap().decapsulate(&ciphertext).unwrap();
            race(&case("decap"), Some(2.0), ours, || liboqs.decapsulate(&secret, &ciphertext));
        }
    }
}

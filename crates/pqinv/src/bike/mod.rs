//! BIKE 5.1, a key encapsulation whose keys and ciphertexts are byte for byte those of liboqs.
//!
//! BIKE is unbroken, but NIST did not choose it, and its rate of decoding failures is not proven
//! low enough for a key that is used again. **Use each key for one ciphertext.**
//!
//! ```
//! use pqinv::bike::{Bike, Level};
//! # let mut rng = <rand::rngs::StdRng as rand::SeedableRng>::seed_from_u64(1);
//!
//! let bike = Bike::new(Level::L1);
//! let key = bike.generate(&mut rng);
//!
//! // The sender receives the public key as bytes.
//! let (ciphertext, sent) = bike.public_key(key.public_key().as_bytes())?.encapsulate(&mut rng);
//! assert_eq!(key.decapsulate(&ciphertext)?, sent);
//! # Ok::<(), pqinv::bike::Error>(())
//! ```
//!
//! Neither the inversion nor batching changes the keys:
//!
//! ```
//! use pqinv::{bike::{Bike, Level}, ring::Algorithm};
//! # let same_rng = || <rand::rngs::StdRng as rand::SeedableRng>::seed_from_u64(1);
//!
//! let batch = Bike::new(Level::L1).generate_many(64, &mut same_rng());
//! let first = Bike::new(Level::L1).with_inversion(Algorithm::Sac).generate(&mut same_rng());
//! assert_eq!(batch[0].to_bytes(), first.to_bytes());
//! ```

pub use pqinv_schemes::bike::{Bike, Error, Level, PublicKey, SecretKey};

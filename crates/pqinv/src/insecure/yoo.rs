//! The signature of Yoo, Azarderakhsh, Jalali, Jao and Soukharev, behind the [`signature`]
//! traits. Broken.
//!
//! ```
//! use pqinv::insecure::yoo::{Prime, SigningKey};
//! use pqinv::signature::{Keypair, Signer, Verifier};
//! let key = SigningKey::generate(Prime::P434, &mut pqinv::Random::system()?);
//! let signature = key.sign(b"the message");
//! assert!(key.verifying_key().verify(b"the message", &signature).is_ok());
//! # Ok::<(), std::io::Error>(())
//! ```

crate::typed::signature_keys!(Yoo, "a yoo key");

//! SIDH and all that is built on it. **These schemes are broken**: since 2022 anyone can recover a
//! secret key from its public key in seconds. They are here for research and teaching.
//!
//! The protocols take a [`Context`], which says where and how the work is done. [`crate::keys`] has
//! the same schemes with their files, and [`kem`] has SIKE behind the RustCrypto traits.
//!
//! ```
//! use pqinv::insecure::{Context, Prime, sidh::{SecretKey, Side}};
//! let (cx, mut rng) = (Context::new(pqinv::Engine::new()), pqinv::Random::system()?);
//! let alice = SecretKey::generate(cx, Prime::P434, Side::A, &mut rng);
//! let bob = SecretKey::generate(cx, Prime::P434, Side::B, &mut rng);
//! assert_eq!(alice.agree(cx, bob.public_key())?, bob.agree(cx, alice.public_key())?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use pqinv_schemes::{Context, Error, Prime, encryption, identification, sidh, sike};

pub mod yoo {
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

    crate::typed::signature_keys!(Yoo);
}

pub mod kem {
    //! SIKE's parameter sets, for the traits of [`crate::kem`]. Broken.
    //!
    //! ```
    //! use pqinv::insecure::kem::SikeP434;
    //! use pqinv::kem::{Decapsulate, Encapsulate, Kem};
    //! let mut rng = pqinv::Random::system()?;
    //! let (secret_key, public_key) = SikeP434::generate_keypair_from_rng(&mut rng);
    //! let (ciphertext, sent) = public_key.encapsulate_with_rng(&mut rng);
    //! assert_eq!(secret_key.decapsulate(&ciphertext), sent);
    //! # Ok::<(), std::io::Error>(())
    //! ```

    use crate::keys::Prime::{P434, P503, P610, P751};
    use crate::keys::Scheme::{self, Sike, SikeCompressed};

    crate::kem::kems! {
        SikeP434 "sike-p434": Sike(P434), U330, U346, U16;
        SikeP503 "sike-p503": Sike(P503), U378, U402, U24;
        SikeP610 "sike-p610": Sike(P610), U462, U486, U24;
        SikeP751 "sike-p751": Sike(P751), U568, U608, U32;
        SikeP434Compressed "sike-p434-compressed": SikeCompressed(P434), U192, U210, U16;
        SikeP503Compressed "sike-p503-compressed": SikeCompressed(P503), U222, U246, U24;
        SikeP610Compressed "sike-p610-compressed": SikeCompressed(P610), U271, U295, U24;
        SikeP751Compressed "sike-p751-compressed": SikeCompressed(P751), U329, U364, U32;
    }
}

//! Microsoft's SIDH and SIKE, as liboqs 0.7.1 ships them.

use oqs_sys::common::{OQS_STATUS, OQS_init};
use oqs_sys::kem::{OQS_KEM, OQS_KEM_new};
use pqinv_schemes::Prime;
use pqinv_schemes::sidh::{self, Side};
use std::ffi::{CString, c_int};

type Generate = unsafe extern "C" fn(secret: *const u8, public: *mut u8) -> c_int;
type Agree = unsafe extern "C" fn(secret: *const u8, theirs: *const u8, shared: *mut u8) -> c_int;

macro_rules! sidh_functions {
    ($($variant:ident $name:literal),*) => {
        fn functions(prime: Prime, side: Side) -> (Generate, Agree) {
            match (prime, side) {
                $((Prime::$variant, Side::A) => sidh_functions!(@ $name "A"),
                (Prime::$variant, Side::B) => sidh_functions!(@ $name "B"),)*
                _ => panic!("Microsoft's code has no {prime:?}"),
            }
        }
    };
    (@ $name:literal $side:literal) => {{
        unsafe extern "C" {
            #[link_name = concat!("oqs_kem_sidh_", $name, "_EphemeralKeyGeneration_", $side)]
            fn generate(secret: *const u8, public: *mut u8) -> c_int;
            #[link_name = concat!("oqs_kem_sidh_", $name, "_EphemeralSecretAgreement_", $side)]
            fn agree(secret: *const u8, theirs: *const u8, shared: *mut u8) -> c_int;
        }
        (generate as Generate, agree as Agree)
    }};
}

sidh_functions!(P434 "p434", P503 "p503", P610 "p610", P751 "p751");

/// Microsoft's SIDH key generation.
pub fn public_key(prime: Prime, side: Side, secret: &[u8]) -> Vec<u8> {
    assert_eq!(secret.len(), sidh::secret_key_len(prime, side));
    let mut public = vec![0; sidh::public_key_len(prime)];
    // SAFETY: both buffers have the specification's lengths.
    assert_eq!(unsafe { functions(prime, side).0(secret.as_ptr(), public.as_mut_ptr()) }, 0);
    public
}

/// Microsoft's SIDH shared secret.
pub fn shared_secret(prime: Prime, side: Side, secret: &[u8], theirs: &[u8]) -> Vec<u8> {
    assert_eq!(
        (secret.len(), theirs.len()),
        (sidh::secret_key_len(prime, side), sidh::public_key_len(prime))
    );
    let (agree, mut shared) = (functions(prime, side).1, vec![0; theirs.len() / 3]);
    // SAFETY: the three buffers have the specification's lengths.
    assert_eq!(unsafe { agree(secret.as_ptr(), theirs.as_ptr(), shared.as_mut_ptr()) }, 0);
    shared
}

/// Microsoft's SIKE.
pub struct Sike(&'static OQS_KEM);

impl Sike {
    /// The uncompressed scheme at a prime.
    pub fn new(prime: Prime) -> Self {
        let name = CString::new(format!("SIKE-{}", prime.name())).unwrap();
        // SAFETY: the name ends in a zero, and the object is never freed.
        unsafe {
            OQS_init();
            Self(OQS_KEM_new(name.as_ptr()).as_ref().expect("liboqs has SIKE"))
        }
    }

    /// A public key and its secret key.
    pub fn generate(&self) -> (Vec<u8>, Vec<u8>) {
        let (mut public, mut secret) =
            (vec![0; self.0.length_public_key], vec![0; self.0.length_secret_key]);
        // SAFETY: the buffers have the lengths that liboqs asks for.
        succeed(unsafe { self.0.keypair.unwrap()(public.as_mut_ptr(), secret.as_mut_ptr()) });
        (public, secret)
    }

    /// A ciphertext and its shared secret.
    pub fn encapsulate(&self, public: &[u8]) -> (Vec<u8>, Vec<u8>) {
        assert_eq!(public.len(), self.0.length_public_key);
        let (mut sent, mut shared) =
            (vec![0; self.0.length_ciphertext], vec![0; self.0.length_shared_secret]);
        // SAFETY: the buffers have the lengths that liboqs asks for.
        succeed(unsafe {
            self.0.encaps.unwrap()(sent.as_mut_ptr(), shared.as_mut_ptr(), public.as_ptr())
        });
        (sent, shared)
    }

    /// The shared secret of a ciphertext.
    pub fn decapsulate(&self, secret: &[u8], sent: &[u8]) -> Vec<u8> {
        assert_eq!(
            (secret.len(), sent.len()),
            (self.0.length_secret_key, self.0.length_ciphertext)
        );
        let mut shared = vec![0; self.0.length_shared_secret];
        // SAFETY: the buffers have the lengths that liboqs asks for.
        succeed(unsafe {
            self.0.decaps.unwrap()(shared.as_mut_ptr(), sent.as_ptr(), secret.as_ptr())
        });
        shared
    }
}

fn succeed(status: OQS_STATUS) {
    assert_eq!(status, OQS_STATUS::OQS_SUCCESS);
}

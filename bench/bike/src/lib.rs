//! liboqs's BIKE behind a safe interface.

use oqs_sys::common::{OQS_STATUS, OQS_init};
use oqs_sys::kem::{OQS_KEM, OQS_KEM_decaps, OQS_KEM_encaps, OQS_KEM_keypair, OQS_KEM_new};
use pqinv_schemes::bike::Level;
use rand::{Rng, SeedableRng, rngs::StdRng};
use std::{cell::RefCell, sync::Once};

type Decode = unsafe extern "C" fn(error: *mut u8, ciphertext: *const u8, secret_key: *const u8);

// No header declares these, but they are global symbols, and their structures are packed bytes.
unsafe extern "C" {
    fn OQS_KEM_bike_l1_decode(error: *mut u8, ciphertext: *const u8, secret_key: *const u8);
    fn OQS_KEM_bike_l3_decode(error: *mut u8, ciphertext: *const u8, secret_key: *const u8);
    fn OQS_KEM_bike_l5_decode(error: *mut u8, ciphertext: *const u8, secret_key: *const u8);
}

thread_local! {
    static RNG: RefCell<StdRng> = RefCell::new(StdRng::seed_from_u64(0));
}

/// Gives liboqs the generator that pqinv has in the race, so that neither side pays for a system
/// call, and equal seeds give equal keys.
unsafe extern "C" fn random_bytes(bytes: *mut u8, len: usize) {
    // SAFETY: liboqs passes a buffer of `len` bytes.
    let bytes = unsafe { std::slice::from_raw_parts_mut(bytes, len) };
    RNG.with_borrow_mut(|rng| rng.fill_bytes(bytes));
}

/// Sets the generator that liboqs draws from on this thread.
pub fn set_rng(rng: StdRng) {
    RNG.set(rng);
}

/// One level of liboqs's BIKE.
pub struct Liboqs {
    kem: &'static OQS_KEM,
    decode: Decode,
}

impl Liboqs {
    pub fn new(level: Level) -> Self {
        static START: Once = Once::new();
        // SAFETY: both calls run once, before any other.
        START.call_once(|| unsafe {
            OQS_init();
            oqs_sys::rand::OQS_randombytes_custom_algorithm(Some(random_bytes));
        });
        let (name, decode): (_, Decode) = match level {
            Level::L1 => (c"BIKE-L1", OQS_KEM_bike_l1_decode),
            Level::L3 => (c"BIKE-L3", OQS_KEM_bike_l3_decode),
            Level::L5 => (c"BIKE-L5", OQS_KEM_bike_l5_decode),
            _ => panic!("liboqs has no {level}"),
        };
        // SAFETY: the result is null or a structure that we never free.
        let kem = unsafe { OQS_KEM_new(name.as_ptr()).as_ref() }.expect("liboqs has BIKE");
        Self { kem, decode }
    }

    /// A public key and its secret key.
    pub fn generate(&self) -> (Vec<u8>, Vec<u8>) {
        let mut public = vec![0; self.kem.length_public_key];
        let mut secret = vec![0; self.kem.length_secret_key];
        // SAFETY: the buffers have the lengths that liboqs asks for.
        succeed(unsafe { OQS_KEM_keypair(self.kem, public.as_mut_ptr(), secret.as_mut_ptr()) });
        (public, secret)
    }

    /// A ciphertext and its shared secret.
    pub fn encapsulate(&self, public_key: &[u8]) -> (Vec<u8>, [u8; 32]) {
        assert_eq!(public_key.len(), self.kem.length_public_key);
        let (mut ciphertext, mut secret) = (vec![0; self.kem.length_ciphertext], [0; 32]);
        // SAFETY: the buffers have the lengths that liboqs asks for.
        succeed(unsafe {
            OQS_KEM_encaps(
                self.kem,
                ciphertext.as_mut_ptr(),
                secret.as_mut_ptr(),
                public_key.as_ptr(),
            )
        });
        (ciphertext, secret)
    }

    /// The shared secret.
    pub fn decapsulate(&self, secret_key: &[u8], ciphertext: &[u8]) -> [u8; 32] {
        self.check_lengths(secret_key, ciphertext);
        let mut secret = [0; 32];
        // SAFETY: the buffers have the lengths that liboqs asks for.
        succeed(unsafe {
            OQS_KEM_decaps(self.kem, secret.as_mut_ptr(), ciphertext.as_ptr(), secret_key.as_ptr())
        });
        secret
    }

    /// The decoder's e0 and e1, one after the other.
    pub fn decode(&self, secret_key: &[u8], ciphertext: &[u8]) -> Vec<u8> {
        self.check_lengths(secret_key, ciphertext);
        let mut error = vec![0; 2 * self.kem.length_public_key];
        // SAFETY: the buffers have the sizes of liboqs's structures.
        unsafe { (self.decode)(error.as_mut_ptr(), ciphertext.as_ptr(), secret_key.as_ptr()) };
        error
    }

    fn check_lengths(&self, secret_key: &[u8], ciphertext: &[u8]) {
        assert_eq!(secret_key.len(), self.kem.length_secret_key);
        assert_eq!(ciphertext.len(), self.kem.length_ciphertext);
    }
}

fn succeed(status: OQS_STATUS) {
    assert!(matches!(status, OQS_STATUS::OQS_SUCCESS));
}

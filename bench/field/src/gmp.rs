//! The little of the system's GMP that the race needs.

use std::ffi::{CStr, c_char, c_int, c_long};

#[repr(C)]
pub struct Integer {
    allocated: c_int,
    size: c_int,
    limbs: *mut u64,
}

#[link(name = "gmp")]
unsafe extern "C" {
    static __gmp_version: *const c_char;
    fn __gmpz_init(z: *mut Integer);
    fn __gmpz_clear(z: *mut Integer);
    fn __gmpz_limbs_write(z: *mut Integer, len: c_long) -> *mut u64;
    fn __gmpz_limbs_finish(z: *mut Integer, len: c_long);
    fn __gmpz_getlimbn(z: *const Integer, index: c_long) -> u64;
    fn __gmpz_invert(out: *mut Integer, value: *const Integer, modulus: *const Integer) -> c_int;
    fn __gmpz_nextprime(out: *mut Integer, from: *const Integer);
}

pub fn version() -> String {
    // SAFETY: GMP's version is a static C string.
    unsafe { CStr::from_ptr(__gmp_version) }.to_string_lossy().into_owned()
}

impl Integer {
    pub fn new(limbs: &[u64]) -> Self {
        let mut z = Self { allocated: 0, size: 0, limbs: std::ptr::null_mut() };
        // SAFETY: GMP makes room for as many limbs as are copied.
        unsafe {
            __gmpz_init(&mut z);
            let room = __gmpz_limbs_write(&mut z, limbs.len() as c_long);
            room.copy_from_nonoverlapping(limbs.as_ptr(), limbs.len());
            __gmpz_limbs_finish(&mut z, limbs.len() as c_long);
        }
        z
    }

    pub fn limbs(&self, len: usize) -> Vec<u64> {
        // SAFETY: the integer is initialised, and GMP gives zero past its end.
        (0..len).map(|i| unsafe { __gmpz_getlimbn(self, i as c_long) }).collect()
    }

    /// `self = 1/value`, if there is such a thing.
    pub fn invert(&mut self, value: &Self, modulus: &Self) -> bool {
        // SAFETY: all three are initialised.
        unsafe { __gmpz_invert(self, value, modulus) != 0 }
    }

    pub fn next_prime(&self) -> Self {
        let mut prime = Self::new(&[0]);
        // SAFETY: both are initialised.
        unsafe { __gmpz_nextprime(&mut prime, self) };
        prime
    }
}

impl Drop for Integer {
    fn drop(&mut self) {
        // SAFETY: it is initialised, and not used again.
        unsafe { __gmpz_clear(self) }
    }
}

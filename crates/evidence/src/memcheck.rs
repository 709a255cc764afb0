//! Requests to valgrind's memcheck, for which a secret is undefined memory.
#![allow(unsafe_code)]

use pqinv_cpu::client_request;

const RUNNING_ON_VALGRIND: usize = 0x1001;
const COUNT_ERRORS: usize = 0x1201;
const MAKE_MEM_UNDEFINED: usize = 0x4d43_0001;
const GET_VBITS: usize = 0x4d43_0008;

pub fn is_running() -> bool {
    // SAFETY: the request touches no memory.
    unsafe { client_request([RUNNING_ON_VALGRIND, 0, 0, 0, 0, 0]) != 0 }
}

/// How many errors there have been, repeats included.
pub fn errors() -> usize {
    // SAFETY: the request touches no memory.
    unsafe { client_request([COUNT_ERRORS, 0, 0, 0, 0, 0]) }
}

pub fn taint(bytes: &mut [u8]) {
    let address = bytes.as_mut_ptr() as usize;
    // SAFETY: the request changes only what valgrind knows of the bytes.
    unsafe { client_request([MAKE_MEM_UNDEFINED, address, bytes.len(), 0, 0, 0]) };
}

/// Whether a quarter or more of the first bytes are secret: a value may have a public part.
pub fn is_tainted<T>(values: &[T]) -> bool {
    let mut undefined = [0u8; 64];
    let len = size_of_val(values).min(undefined.len());
    let (from, to) = (values.as_ptr() as usize, undefined.as_mut_ptr() as usize);
    // SAFETY: the request writes `len` bytes of `undefined`.
    unsafe { client_request([GET_VBITS, from, to, len, 0, 0]) };
    4 * undefined.iter().filter(|&&bits| bits != 0).count() >= len.max(1)
}

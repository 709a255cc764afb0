//! Inversion modulo an odd number, and in Fp2.

use crate::engine::engine;
use crate::pointers::{create, in_place, not_invertible, required, text};
use crate::status::{guard, pqinv_status};
use pqinv::field::{Error, Field, Modulus};
use pqinv::zeroize::Zeroize;
use std::{ffi::c_char, mem::MaybeUninit};

/// The integers modulo an odd number, or Fp2, and a way to invert there. An element is a plain
/// integer in 64-bit limbs, lowest first; in Fp2 it is two of them, a and then b of a + b*i.
pub struct pqinv_field(Field);

/// Hands C the field that `over` makes of a modulus.
///
/// # Safety
/// The header's rules.
unsafe fn new(
    out: Option<&mut MaybeUninit<*mut pqinv_field>>,
    modulus: *const c_char,
    algorithm: *const c_char,
    over: fn(Modulus) -> Result<Field, Error>,
) -> pqinv_status {
    guard(|| {
        create(out, || {
            // SAFETY: the caller's promise.
            let (modulus, algorithm) =
                unsafe { (text(modulus, "modulus")?, text(algorithm, "algorithm")?) };
            let field = over(modulus.parse()?)?.with_algorithm(algorithm.parse()?)?;
            Ok(pqinv_field(field.with_engine(engine()?)))
        })
    })
}

/// Makes the integers modulo `modulus`, which is odd and from 3 up to 4,096 bits: a number, a name
/// such as "p751", or an expression such as "2^255-19". `algorithm` is "auto", "fermat", "divsteps",
/// "batched", or one of the variable-time "binary-gcd" and "vartime".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqinv_field_new(
    out: Option<&mut MaybeUninit<*mut pqinv_field>>,
    modulus: *const c_char,
    algorithm: *const c_char,
) -> pqinv_status {
    // SAFETY: the header's rules.
    unsafe { new(out, modulus, algorithm, |modulus| Ok(Field::new(modulus))) }
}

/// Like pqinv_field_new, for the field of a + b*i with i^2 = -1. The modulus must be a prime that
/// is 3 mod 4. `algorithm` may also be "partial" or "partial-batched".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqinv_field_new_quadratic(
    out: Option<&mut MaybeUninit<*mut pqinv_field>>,
    modulus: *const c_char,
    algorithm: *const c_char,
) -> pqinv_status {
    // SAFETY: the header's rules.
    unsafe { new(out, modulus, algorithm, Field::quadratic) }
}

/// Frees a field. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn pqinv_field_free(field: Option<Box<pqinv_field>>) {
    drop(field);
}

/// Gives the number of limbs in one element.
#[unsafe(no_mangle)]
pub extern "C" fn pqinv_field_element_limbs(
    field: Option<&pqinv_field>,
    limbs: Option<&mut MaybeUninit<usize>>,
) -> pqinv_status {
    guard(|| {
        required(limbs, "limbs")?.write(required(field, "field")?.0.element_limbs());
        Ok(())
    })
}

/// Inverts, in place, the elements that fill `limbs` limbs: one or many, reduced or not. On
/// PQINV_NOT_INVERTIBLE none is changed, and `index`, unless it is null, receives the place of the
/// first that has no inverse.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqinv_field_invert(
    field: Option<&pqinv_field>,
    values: *mut u64,
    limbs: usize,
    index: Option<&mut MaybeUninit<usize>>,
) -> pqinv_status {
    guard(|| {
        // SAFETY: the header's rules.
        let values = unsafe { in_place(values, limbs, "values") }?;
        required(field, "field")?.0.invert(values).map_err(|error| match error {
            Error::NotInvertible { index: first } => not_invertible(first, index),
            error => error.into(),
        })
    })
}

/// Like pqinv_field_invert, but an element with no inverse becomes zero and is no failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqinv_field_invert_or_zero(
    field: Option<&pqinv_field>,
    values: *mut u64,
    limbs: usize,
) -> pqinv_status {
    guard(|| {
        // SAFETY: the header's rules.
        let values = unsafe { in_place(values, limbs, "values") }?;
        // Where the zeros are is as secret as the values.
        required(field, "field")?.0.invert_or_zero(values)?.zeroize();
        Ok(())
    })
}

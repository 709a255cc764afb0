//! Inversion and products in F2\[x\]/(x^r − 1).

use crate::engine::engine;
use crate::pointers::{Output, create, fill, in_place, input, not_invertible, required, text};
use crate::status::{Result, guard, pqinv_status, pqinv_status::*};
use pqinv::ring::{Algorithm, Plan, Poly, Ring};
use pqinv::zeroize::Zeroizing;
use std::{ffi::c_char, mem::MaybeUninit};

/// `F2[x]/(x^r - 1)`, and a way to invert there. A polynomial is (r + 7) / 8 bytes, in which bit
/// k % 8 of byte k / 8 is the coefficient of x^k. The unused bits of the last byte must be zero.
pub struct pqinv_ring {
    ring: Ring,
    /// What inverts each polynomial by itself, if the caller named an algorithm.
    plan: Option<Plan>,
}

impl pqinv_ring {
    /// The inverses of a batch, with zeros where there is none, and the first such place.
    fn inverses(&self, bytes: &[u8]) -> Result<(Vec<Poly>, Option<usize>)> {
        let (len, each) = (bytes.len(), self.ring.byte_len());
        if !len.is_multiple_of(each) {
            let cause = format!("{len} bytes do not fit polynomials of {each} bytes");
            return Err(PQINV_SHORT_BUFFER.because(cause));
        }
        let read = |(index, bytes)| {
            let refuse =
                |error| PQINV_INVALID_ARGUMENT.because(format!("element {index}: {error}"));
            self.ring.from_bytes(bytes).map_err(refuse)
        };
        let mut values = bytes.chunks(each).enumerate().map(read).collect::<Result<Vec<_>>>()?;
        let failed = match &self.plan {
            Some(plan) => plan.invert_each(&mut values),
            None => self.ring.invert_batch(&mut values),
        }?;
        Ok((values, failed.first().copied()))
    }

    fn write(&self, values: &[Poly], bytes: &mut [u8]) -> Result {
        let places = bytes.chunks_mut(self.ring.byte_len());
        Ok(values.iter().zip(places).try_for_each(|(value, place)| value.write_bytes(place))?)
    }
}

/// Makes the ring for an r from 2 to 2^20. With `algorithm` "auto" a batch shares its inversions.
/// "byi", and for an odd r "flt", "cea", "tyt" and "sac", invert each polynomial by itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqinv_ring_new(
    out: Option<&mut MaybeUninit<*mut pqinv_ring>>,
    r: usize,
    algorithm: *const c_char,
) -> pqinv_status {
    guard(|| {
        create(out, || {
            // SAFETY: the header's rules.
            let algorithm: Algorithm = unsafe { text(algorithm, "algorithm") }?.parse()?;
            let ring = Ring::new(r, engine()?)?;
            let plan = (algorithm != Algorithm::Auto).then(|| ring.plan(algorithm)).transpose()?;
            Ok(pqinv_ring { ring, plan })
        })
    })
}

/// Frees a ring. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn pqinv_ring_free(ring: Option<Box<pqinv_ring>>) {
    drop(ring);
}

/// Inverts, in place, the polynomials that fill `len` bytes: one or many. On PQINV_NOT_INVERTIBLE
/// none is changed, and `index`, unless it is null, receives the place of the first that has no
/// inverse.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqinv_ring_invert(
    ring: Option<&pqinv_ring>,
    values: *mut u8,
    len: usize,
    index: Option<&mut MaybeUninit<usize>>,
) -> pqinv_status {
    guard(|| {
        // SAFETY: the header's rules.
        let (ring, values) = (required(ring, "ring")?, unsafe { in_place(values, len, "values") }?);
        let (inverses, failed) = ring.inverses(values)?;
        if let Some(first) = failed {
            return Err(not_invertible(first, index));
        }
        ring.write(&inverses, values)
    })
}

/// Like pqinv_ring_invert, but a polynomial with no inverse becomes zero and is no failure. Timing
/// shows which those are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqinv_ring_invert_or_zero(
    ring: Option<&pqinv_ring>,
    values: *mut u8,
    len: usize,
) -> pqinv_status {
    guard(|| {
        // SAFETY: the header's rules.
        let (ring, values) = (required(ring, "ring")?, unsafe { in_place(values, len, "values") }?);
        ring.write(&ring.inverses(values)?.0, values)
    })
}

/// Writes a * b. Each of the three is one polynomial, of `len` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqinv_ring_multiply(
    ring: Option<&pqinv_ring>,
    a: *const u8,
    b: *const u8,
    product: *mut u8,
    len: usize,
) -> pqinv_status {
    guard(|| {
        let ring = &required(ring, "ring")?.ring;
        // SAFETY: the header's rules.
        let (a, b, product) = unsafe {
            (input(a, len, "a")?, input(b, len, "b")?, Output::fixed(product, len, "product")?)
        };
        let bytes = ring.mul(&ring.from_bytes(a)?, &ring.from_bytes(b)?)?.to_bytes();
        fill([(product, &Zeroizing::new(bytes))])
    })
}

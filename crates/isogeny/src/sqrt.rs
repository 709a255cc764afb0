//! Square roots in Fp2, and the test for squares.

use crate::element::integer;
use crate::prime::modulus;
use pqinv_field::fixed::{Fp, Fp2, Kernel, LaneMask, Prime, Single};

/// A root of `a`, and whether it has one. Constant time: two powers in Fp.
pub(crate) fn sqrt<K: Kernel>(a: &Fp2<K>) -> (Fp2<K>, LaneMask) {
    let (re, im, norm) = (a.re(), a.im(), a.norm());
    // The root x + yi has x² = (re ± √norm)/2, and for a real a one of those is zero.
    let t = Fp::select(im.is_zero(), &re, &re.add(&inverse_root(&norm).mul(&norm)).half());
    let r = inverse_root(&t);
    let (x, y) = (t.mul(&r), im.mul(&r).half());
    // If t is no square, then x² = −t, and the parts change places.
    let root = Fp2::select(x.square().equals(&t), &Fp2::new(&x, &y), &Fp2::new(&y, &x.neg()));
    (root, root.square().equals(a))
}

/// a^((p − 3)/4), by sliding windows over the public exponent.
fn inverse_root<K: Kernel>(a: &Fp<K>) -> Fp<K> {
    const WINDOW: u32 = 5;
    let exponent = modulus::<K::Prime>().shr_vartime(2);
    let (square, mut odd_powers) = (a.square(), [*a; 1 << (WINDOW - 1)]);
    for i in 1..odd_powers.len() {
        odd_powers[i] = odd_powers[i - 1].mul(&square);
    }
    let (mut power, mut top) = (Fp::one(a.kernel()), exponent.bit_width_vartime());
    while top > 0 {
        let set = |bit: &u32| exponent.bit_vartime(*bit);
        let bottom = (top.saturating_sub(WINDOW)..top).find(set).filter(|_| set(&(top - 1)));
        let window = bottom.unwrap_or(top - 1)..top;
        top = window.start;
        let mut digit = 0;
        for bit in window.rev() {
            power = power.square();
            digit = 2 * digit + usize::from(set(&bit));
        }
        if digit > 0 {
            power = power.mul(&odd_powers[digit / 2]);
        }
    }
    power
}

/// 1 for a square other than zero, 0 for zero, and otherwise −1.
pub(crate) fn character_vartime<P: Prime>(a: &Fp2<Single<P>>) -> i8 {
    integer(&a.norm()).jacobi_symbol_vartime(&modulus::<P>()).into()
}

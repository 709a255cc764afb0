//! The Jacobi symbol, by the binary method. A search for a basis takes about a dozen.

/// (a | n) for an odd n, on little-endian limbs of one length. Both are used up.
pub(super) fn jacobi_vartime<'a>(mut a: &'a mut [u64], mut n: &'a mut [u64]) -> i8 {
    // Bit 1 of `sign` counts the factors −1.
    let mut sign = 0;
    loop {
        while a.len() > 1 && a[a.len() - 1] | n[a.len() - 1] == 0 {
            let len = a.len() - 1;
            (a, n) = (&mut a[..len], &mut n[..len]);
        }
        if a[0] == 0 && a.iter().all(|&limb| limb == 0) {
            let coprime = n == [1];
            return if coprime { 1 - (sign & 2) as i8 } else { 0 };
        }
        // (2 | n) is −1 where n is 3 or 5 modulo 8.
        let shift = a[0].trailing_zeros().min(63);
        sign ^= (n[0] ^ n[0] >> 1) & u64::from(shift << 1);
        for i in 0..a.len() {
            let above = a.get(i + 1).map_or(0, |&limb| u128::from(limb) << 64);
            a[i] = ((above | u128::from(a[i])) >> shift) as u64;
        }
        if a[0] & 1 == 1 {
            if a.iter().rev().lt(n.iter().rev()) {
                // Reciprocity changes the sign where both are 3 modulo 4.
                sign ^= a[0] & n[0];
                (a, n) = (n, a);
            }
            pqinv_field::limbs::sub(a, n);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crypto_bigint::{Odd, U256};
    use rand::{RngExt, SeedableRng, rngs::StdRng};

    #[test]
    fn it_agrees_with_crypto_bigint() {
        let mut rng = StdRng::seed_from_u64(1);
        let mut limb =
            || [0, 0, 1, 3, 1 << 63, u64::MAX, rng.random(), rng.random()][rng.random_range(0..8)];
        for _ in 0..5000 {
            let [mut a, mut n] = [[(); 4]; 2].map(|limbs| limbs.map(|()| limb()));
            n[0] |= 1;
            let expected =
                U256::from_words(a).jacobi_symbol_vartime(&Odd::new(U256::from_words(n)).unwrap());
            assert_eq!(jacobi_vartime(&mut a, &mut n), i8::from(expected));
        }
    }
}

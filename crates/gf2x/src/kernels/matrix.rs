//! Products of 2 × 2 matrices of polynomials, with an entry in each lane.

use super::karatsuba;
use pqinv_cpu::bits::Vector;

/// The words of scratch space that [`multiply`] needs for entries of `words` words.
pub(crate) const fn scratch_len(words: usize) -> usize {
    8 * (3 * words + karatsuba::scratch_len(words / 2))
}

/// `c = a · diag(x, 1) · b`. A matrix is its four entries, row by row. Those of `a` and `b` have the
/// same even number of words, and those of `c` twice that.
#[inline(always)]
pub(super) fn multiply<V: Vector>(
    t: V::Token,
    c: &mut [u64],
    [a, b]: [&[u64]; 2],
    scratch: &mut [u64],
) {
    let (n, lanes) = (a.len() / 8, V::LANES);
    let (factors, scratch) = scratch.split_at_mut(2 * n * V::WORDS);
    let (products, scratch) = scratch.split_at_mut(4 * n * V::WORDS);
    let (a, b) = (a.as_chunks::<2>().0, b.as_chunks::<2>().0);
    for (group, c) in c.as_chunks_mut::<2>().0.chunks_exact_mut(2 * n * lanes).enumerate() {
        for (k, product) in V::view_mut(t, products).chunks_exact_mut(2 * n).enumerate() {
            let (left, right) = factors.as_chunks_mut().0.split_at_mut(n * lanes);
            for lane in 0..lanes {
                let (row, column) = ((group * lanes + lane) / 2, (group * lanes + lane) % 2);
                let entries = a[(2 * row + k) * n..][..n].iter().zip(&b[(2 * k + column) * n..]);
                let digits = left.chunks_exact_mut(lanes).zip(right.chunks_exact_mut(lanes));
                for ((left, right), (a, b)) in digits.zip(entries) {
                    (left[lane], right[lane]) = (*a, *b);
                }
            }
            let (left, right) = V::view(t, factors).split_at(n);
            karatsuba::multiply(t, product, left, right, V::view_mut(t, scratch));
        }
        let (first, second) = V::view(t, products).split_at(2 * n);
        let mut last = first[0].cleared();
        for (i, (&first, &second)) in first.iter().zip(second).enumerate() {
            let mut sum = [0; 8];
            (karatsuba::straddle(last, first).funnel(first, 63) ^ second).store(&mut sum);
            for lane in 0..lanes {
                c[2 * n * lane + i] = [sum[2 * lane], sum[2 * lane + 1]];
            }
            last = first;
        }
    }
}

/// The same for entries of one word.
#[inline(always)]
pub(super) fn multiply_words<V: Vector>(t: V::Token, a: [u64; 4], b: [u64; 4]) -> [u128; 4] {
    let mut c = [0; 4];
    for (entry, c) in c.iter_mut().enumerate() {
        for k in 0..2 {
            let (a, b) = (V::splat(t, a[entry / 2 * 2 + k]), V::splat(t, b[2 * k + entry % 2]));
            let mut product = [0; 8];
            a.clmul::<0x00>(b).store(&mut product);
            *c = *c << 1 ^ (u128::from(product[1]) << 64 | u128::from(product[0]));
        }
    }
    c
}

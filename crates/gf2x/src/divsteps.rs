//! Bernstein and Yang's inversion: divsteps on f = x^r + 1 and g = a, joined by matrix products.
//!
//! One divstep is (δ, f, g) → (1 − δ, g, (g + f)/x) if δ > 0 and g(0) = 1, and otherwise
//! (1 + δ, f, (g + g(0)·f)/x). As x^r + 1 is its own reversal, the paper's reversals fall away.
//!
//! n steps have a matrix M with x^n · (f', g') = M · (f, g), and depend on n bits of f and g alone.
//! The top row of M is a multiple of x and f is odd, so both are stored without their lowest bit.
//! Then each entry fits n bits, and every product has the form A · diag(x, 1) · B.

use crate::counts::tally;
use crate::kernels::{Kernels, karatsuba, matrix};
use crate::{Counts, Ring, Scratch, poly};
use pqinv_cpu::Mask;

/// The number of steps taken. The 2r − 1 that every input needs at most settle f and the top row;
/// each further step only multiplies that row by x.
pub(crate) fn steps(r: usize) -> usize {
    (2 * r - 1).next_multiple_of(128)
}

/// Writes the inverse of `a` if it has one, and says whether it has.
pub(crate) fn invert(
    ring: &Ring,
    inverse: &mut [u64],
    a: &[u64],
    scratch: &mut Scratch,
) -> (Mask, Counts) {
    let (r, steps, len) = (ring.r(), steps(ring.r()), a.len());
    let words = steps / 64;
    let (for_result, for_input) = (5 * len + 16, 4 * words);
    let space = scratch.words(for_result + 2 * for_input + scratch_len(words));
    let (result, space) = space.split_at_mut(for_result);
    let (input, space) = space.split_at_mut(for_input);
    let (transition, space) = space.split_at_mut(for_input);

    input.fill(0);
    let (f, g) = input[..2 * words].split_at_mut(words);
    f[(r - 1) / 64] = 1 << ((r - 1) % 64);
    g[..ring.shape.words()].copy_from_slice(&a[..ring.shape.words()]);
    let mut run = Run { kernels: ring.kernels, minus_delta: u64::MAX, counts: Counts::default() };
    run.jump(transition, f, g, space);

    // For a unit f ends as 1, so the top right entry v has x · v · a ≡ x^steps.
    let (term, v) = result.split_at_mut(len);
    v.fill(0);
    v[len..][..words].copy_from_slice(&transition[words..2 * words]);
    inverse.fill(0);
    for start in (64 * len + (steps - 1) % r - r..64 * len + steps).step_by(r) {
        ring.kernels.upward(term, r, v, start);
        poly::add(inverse, term);
    }
    // After 2r − 1 steps, δ is twice the degree of the greatest common divisor.
    (Mask::is_zero(run.minus_delta.wrapping_add((steps - (2 * r - 1)) as u64)), run.counts)
}

fn half(words: usize) -> usize {
    2 * words.div_ceil(4)
}

fn scratch_len(words: usize) -> usize {
    let half = half(words);
    if words <= 2 { 0 } else { 16 * half + scratch_len(half).max(matrix::scratch_len(half)) }
}

struct Run {
    kernels: &'static dyn Kernels,
    minus_delta: u64,
    counts: Counts,
}

impl Run {
    /// Takes a step for each bit of `g`, an even number of words, and writes the matrix of them all.
    fn jump(&mut self, transition: &mut [u64], f: &[u64], g: &[u64], space: &mut [u64]) {
        let words = g.len();
        if words == 2 {
            return self.two_words(transition, [f[0], f[1], g[0], g[1]]);
        }
        let (half, rest) = (half(words), words - half(words));
        let (first, space) = space.split_at_mut(4 * half);
        let (operand, space) = space.split_at_mut(4 * half);
        let (product, space) = space.split_at_mut(8 * half);

        self.jump(first, &f[..half], &g[..half], space);

        // The low and high halves of f and g are the two columns of one matrix.
        fill_entries(operand, [&f[..half], &f[half..], &g[..half], &g[half..]].into_iter());
        self.multiply(product, [first, operand], space);
        let (next, second) = product.split_at_mut(4 * half);
        for (row, out) in [&*next, second].into_iter().zip(operand.chunks_exact_mut(half)) {
            out.copy_from_slice(&row[half..2 * half]);
            poly::add(out, &row[2 * half..]);
        }

        let second = &mut product[..4 * rest];
        self.jump(second, &operand[..rest], &operand[half..][..rest], space);
        fill_entries(operand, second.chunks_exact(rest));
        self.multiply(product, [operand, first], space);
        fill_entries(transition, product.chunks_exact(2 * half).map(|entry| &entry[..words]));
    }

    fn multiply(&mut self, c: &mut [u64], factors: [&[u64]; 2], space: &mut [u64]) {
        self.kernels.multiply_matrices(c, factors, space);
        tally(&mut self.counts.matrix_products, 1);
        self.counts.word_multiplications += 8 * karatsuba::word_products(c.len() / 16);
    }

    /// [`Self::jump`] for 128 steps.
    fn two_words(&mut self, transition: &mut [u64], halves: [u64; 4]) {
        let first = self.one_word(halves[0], halves[2]);
        let [f_low, f_high, g_low, g_high] = self.kernels.multiply_word_matrices(first, halves);
        let second = self.one_word((f_low >> 64 ^ f_high) as u64, (g_low >> 64 ^ g_high) as u64);
        let both = self.kernels.multiply_word_matrices(second, first);
        for (words, entry) in transition.as_chunks_mut().0.iter_mut().zip(both) {
            *words = [entry as u64, (entry >> 64) as u64];
        }
        tally(&mut self.counts.matrix_products, 2);
        self.counts.word_multiplications += 16;
    }

    fn one_word(&mut self, mut f: u64, mut g: u64) -> [u64; 4] {
        let mut minus_delta = self.minus_delta;
        let (mut top, mut bottom, mut top_over_x) = ([1, 0], [0, 1], [0; 2]);
        for _ in 0..64 {
            let odd = Mask::from_bit(g);
            let swap = odd & Mask::from_bit(minus_delta >> 63);
            minus_delta = (minus_delta ^ swap.word()).wrapping_add(!swap.word());
            (f, g) = (swap.select(g >> 1, f), g >> 1 ^ f & odd.word());
            for i in 0..2 {
                bottom[i] ^= top[i] & odd.word();
                top_over_x[i] = top[i] ^ bottom[i] & swap.word();
                top[i] = top_over_x[i] << 1;
            }
        }
        self.minus_delta = minus_delta;
        tally(&mut self.counts.divsteps, 64);
        [top_over_x[0], top_over_x[1], bottom[0], bottom[1]]
    }
}

/// Writes the four entries of a matrix, padding them with zeros.
fn fill_entries<'a>(matrix: &mut [u64], entries: impl Iterator<Item = &'a [u64]>) {
    for (place, entry) in matrix.chunks_exact_mut(matrix.len() / 4).zip(entries) {
        let (place, padding) = place.split_at_mut(entry.len());
        place.copy_from_slice(entry);
        padding.iter_mut().for_each(|word| *word = 0);
    }
}

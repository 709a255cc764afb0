//! Bernstein and Yang's inversion: divsteps on f = x^r + 1 and g = a, joined by matrix products.
//!
//! One divstep is (δ, f, g) → (1 − δ, g, (g + f)/x) if δ > 0 and g(0) = 1, and otherwise
//! (1 + δ, f, (g + g(0)·f)/x). As x^r + 1 is its own reversal, the paper's reversals fall away.
//!
//! n steps have a matrix M with x^n · (f', g') = M · (f, g), and depend on n bits of f and g alone.
//! The top row of M is a multiple of x and f is odd, so both are stored without their lowest bit.
//! Then each entry fits n bits, and every product has the form A · diag(x, 1) · B.
//!
//! Only one column of the whole matrix is wanted. So the steps go in four runs, whose matrices are
//! not joined, but applied in turn to that column and to (f, g).

use crate::counts::tally;
use crate::kernels::matrix::{self, Digits};
use crate::kernels::{Kernels, Start, karatsuba, words};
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
    let (n, degree) = (steps / 128, r.div_ceil(128));
    let (quarter, for_result) = (n.div_ceil(4), 5 * len + 16);
    let space = scratch.words(for_result + 8 * (11 * quarter + 1 + scratch_len(quarter)));
    let (result, space) = space.split_at_mut(for_result);
    let (state, space) = space.as_chunks_mut().0.split_at_mut(2 * quarter);
    let (column, space) = space.split_at_mut(4 * quarter);
    let (product, space) = space.split_at_mut(4 * quarter);
    let (transition, space) = space.split_at_mut(quarter + 1);

    state.fill([0; 8]);
    state[(r - 1) / 128][(r - 1) / 64 % 2] = 1 << ((r - 1) % 64);
    state.iter_mut().zip(a.chunks(2)).for_each(|(digits, g)| digits[4..6].copy_from_slice(g));
    let mut run = Run { kernels: ring.kernels, minus_delta: u64::MAX, counts: Counts::default() };
    for done in (0..n).step_by(quarter) {
        let now = quarter.min(n - done);
        let rows = if done + now < n { 2 } else { 1 };
        run.jump(rows, transition, &state[..now], space);
        let transition = &transition[..now];
        if done + now < n {
            run.apply(2, product, transition, &state[..degree], space);
            state[..degree].copy_from_slice(&product[now..][..degree]);
        }
        if done == 0 {
            column.iter_mut().zip(transition).for_each(|(to, from)| *to = right_column(from));
        } else {
            run.apply(rows, product, transition, &column[..done], space);
            column[..done + now].copy_from_slice(&product[..done + now]);
        }
    }

    // For a unit f ends as 1, so the top right entry v has x · v · a ≡ x^steps.
    let (term, v) = result.split_at_mut(len);
    v.fill(0);
    v[len..]
        .chunks_mut(2)
        .zip(&column[..n])
        .for_each(|(v, digits)| v.copy_from_slice(&digits[..2]));
    inverse.fill(0);
    for start in (64 * len + (steps - 1) % r - r..64 * len + steps).step_by(r) {
        ring.kernels.extract(term, r, v, Start::Up(start));
        poly::add(inverse, term);
    }
    // After 2r − 1 steps, δ is twice the degree of the greatest common divisor.
    (Mask::is_zero(run.minus_delta.wrapping_add((steps - (2 * r - 1)) as u64)), run.counts)
}

/// In [`Digits`]: enough for [`Run::jump`] and for [`Run::apply`], with a matrix of `n` digits.
fn scratch_len(n: usize) -> usize {
    let half = n.div_ceil(2);
    let for_jump = if n == 1 { 0 } else { 3 * half + 2 + scratch_len(half) };
    for_jump.max(3 * n + matrix::scratch_len(n) / 8)
}

/// A column vector is held as the left column of a matrix, whose right column is then ignored.
/// This moves the right column there.
fn right_column(digits: &Digits) -> Digits {
    [digits[2], digits[3], 0, 0, digits[6], digits[7], 0, 0]
}

/// Two column vectors side by side.
fn beside(left: &Digits, right: Option<&Digits>) -> Digits {
    let right = right.unwrap_or(&[0; 8]);
    [left[0], left[1], right[0], right[1], left[4], left[5], right[4], right[5]]
}

struct Run {
    kernels: &'static dyn Kernels,
    minus_delta: u64,
    counts: Counts,
}

impl Run {
    /// Takes a step for each bit of f and g, which are the left column of `input`, and writes the first
    /// `rows` rows of the matrix of them all. `transition` has one digit to spare.
    fn jump(
        &mut self,
        rows: usize,
        transition: &mut [Digits],
        input: &[Digits],
        space: &mut [Digits],
    ) {
        if let [digits] = input {
            transition[0] = self.kernels.divsteps(&mut self.minus_delta, digits);
            tally(&mut self.counts.divsteps, 128);
            tally(&mut self.counts.matrix_products, words::MATRIX_PRODUCTS);
            self.counts.word_multiplications += 8 * words::MATRIX_PRODUCTS as u64;
            return;
        }
        let (low, high) = input.split_at(input.len().div_ceil(2));
        let (half, rest) = (low.len(), high.len());
        let (first, space) = space.split_at_mut(half + 1);
        let (second, space) = space.split_at_mut(half + 1);
        let (state, space) = space.split_at_mut(half);
        let product = &mut transition[..2 * half];

        self.jump(2, first, low, space);

        // The low and the high halves of f and g are the two columns of one matrix.
        for (i, (state, low)) in state.iter_mut().zip(low).enumerate() {
            *state = beside(low, high.get(i));
        }
        self.multiply(2, product, [&first[..half], state], space);
        for ((state, of_low), of_high) in state.iter_mut().zip(&product[half..]).zip(&*product) {
            *state = *of_low;
            poly::add(state, &right_column(of_high));
        }

        self.jump(rows, second, &state[..rest], space);
        second[rest] = [0; 8];
        self.multiply(rows, product, [&second[..half], &first[..half]], space);
    }

    /// The first `rows` rows of a matrix times a column vector of any length, two pieces at a time.
    fn apply(
        &mut self,
        rows: usize,
        c: &mut [Digits],
        matrix: &[Digits],
        column: &[Digits],
        space: &mut [Digits],
    ) {
        let n = matrix.len();
        let (pieces, space) = space.split_at_mut(n);
        let (product, space) = space.split_at_mut(2 * n);
        let c = &mut c[..column.len() + n];
        c.fill([0; 8]);
        for start in (0..column.len()).step_by(2 * n) {
            for (i, piece) in (start..).zip(&mut *pieces) {
                *piece = column.get(i).map_or([0; 8], |left| beside(left, column.get(i + n)));
            }
            self.multiply(rows, product, [matrix, pieces], space);
            c[start..].iter_mut().zip(&*product).for_each(|(c, term)| poly::add(c, term));
            c[start + n..]
                .iter_mut()
                .zip(&*product)
                .for_each(|(c, term)| poly::add(c, &right_column(term)));
        }
    }

    fn multiply(
        &mut self,
        rows: usize,
        c: &mut [Digits],
        factors: [&[Digits]; 2],
        space: &mut [Digits],
    ) {
        self.kernels.multiply_matrices(rows, c, factors, space.as_flattened_mut());
        tally(&mut self.counts.matrix_products, 1);
        self.counts.word_multiplications += 4 * rows as u64 * karatsuba::word_products(c.len() / 2);
    }
}

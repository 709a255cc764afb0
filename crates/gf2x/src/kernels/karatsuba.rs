//! Karatsuba's product, with a separate pair of polynomials in each lane.
//!
//! Vector i holds digit i, of 128 bits, of each lane's polynomial, so no shuffle crosses a lane.

use core::marker::PhantomData;
use pqinv_cpu::bits::Vector;

/// The vectors of scratch space that [`multiply`] needs for `n` digits.
pub(super) const fn scratch_len(n: usize) -> usize {
    if n <= 5 { 0 } else { 4 * n.div_ceil(2) + scratch_len(n.div_ceil(2)) }
}

/// The word products that [`multiply`] takes in each lane for `n` digits.
pub(crate) fn word_products(n: usize) -> u64 {
    match n {
        0..=5 => 3 * [0, 1, 3, 6, 9, 14][n],
        _ if n.is_multiple_of(2) => 3 * word_products(n / 2),
        _ => 2 * word_products(n / 2 + 1) + word_products(n / 2),
    }
}

/// `c = a · b`, where `a` and `b` are equally long and `c` is twice that.
#[inline]
pub(super) fn multiply<V: Vector>(t: V::Token, c: &mut [V], a: &[V], b: &[V], scratch: &mut [V]) {
    macro_rules! digits {
        ($formula:ident) => { Digits<$formula<Words<0x00>>, $formula<Words<0x11>>, $formula<Words<0x01>>> };
    }
    match a.len() {
        1 => unrolled::<V, digits!(One)>(t, c, a, b),
        2 => unrolled::<V, digits!(Two)>(t, c, a, b),
        3 => unrolled::<V, digits!(Three)>(t, c, a, b),
        4 => unrolled::<V, digits!(Four)>(t, c, a, b),
        5 => unrolled::<V, digits!(Five)>(t, c, a, b),
        6 if V::HARDWARE => unrolled::<V, Two<digits!(Three)>>(t, c, a, b),
        8 if V::HARDWARE => unrolled::<V, Two<digits!(Four)>>(t, c, a, b),
        _ => halve(t, c, a, b, scratch),
    }
}

fn halve<V: Vector>(t: V::Token, c: &mut [V], a: &[V], b: &[V], scratch: &mut [V]) {
    V::enter(
        t,
        #[inline(always)]
        move || {
            let half = a.len().div_ceil(2);
            let (sum_a, scratch) = scratch.split_at_mut(half);
            let (sum_b, scratch) = scratch.split_at_mut(half);
            let (middle, scratch) = scratch.split_at_mut(2 * half);
            add_halves(sum_a, a);
            add_halves(sum_b, b);
            multiply(t, middle, sum_a, sum_b, scratch);
            multiply(t, &mut c[..2 * half], &a[..half], &b[..half], scratch);
            multiply(t, &mut c[2 * half..], &a[half..], &b[half..], scratch);
            recombine(c, middle);
        },
    );
}

#[inline(always)]
fn add_halves<V: Vector>(sum: &mut [V], a: &[V]) {
    let (low, high) = a.split_at(sum.len());
    for ((sum, &low), &high) in sum.iter_mut().zip(low).zip(high) {
        *sum = low ^ high;
    }
    if high.len() < low.len() {
        sum[high.len()] = low[high.len()];
    }
}

/// Turns the products of the low and of the high halves, side by side in `c`, into the whole.
#[inline(always)]
pub(super) fn recombine<V: Vector>(c: &mut [V], middle: &[V]) {
    let half = middle.len() / 2;
    let (c0, c) = c.split_at_mut(half);
    let (c1, c) = c.split_at_mut(half);
    let (c2, c3) = c.split_at_mut(half);
    let (m0, m1) = (&middle[..half], &middle[half..2 * half]);
    for i in 0..half {
        let shared = c1[i] ^ c2[i];
        c1[i] = shared ^ m0[i] ^ c0[i];
        c2[i] = if i < c3.len() { shared ^ m1[i] ^ c3[i] } else { shared ^ m1[i] };
    }
}

#[inline(always)]
fn unrolled<V: Vector, F: Formula>(t: V::Token, c: &mut [V], a: &[V], b: &[V]) {
    V::enter(
        t,
        #[inline(always)]
        move || {
            let mut product = [a[0].cleared(); 16];
            F::apply(&mut product[..2 * F::LEN], &a[..F::LEN], &b[..F::LEN], None);
            for (c, product) in c[..2 * F::LEN].iter_mut().zip(product) {
                *c = product;
            }
        },
    );
}

/// A product of a fixed length, which unrolls into registers.
trait Formula {
    const LEN: usize;
    /// Whether each term fills one vector, and does not spill into the next.
    const DISJOINT: bool;

    /// `top` is the product of the last terms, if the caller already has it.
    fn apply<V: Vector>(c: &mut [V], a: &[V], b: &[V], top: Option<V>);
}

/// One word of each digit: a single instruction.
struct Words<const HALVES: i32>;

impl<const HALVES: i32> Formula for Words<HALVES> {
    const LEN: usize = 1;
    const DISJOINT: bool = true;

    #[inline(always)]
    fn apply<V: Vector>(c: &mut [V], a: &[V], b: &[V], top: Option<V>) {
        c[0] = if let Some(top) = top { top } else { a[0].clmul::<HALVES>(b[0]) };
        c[1] = c[0].cleared();
    }
}

struct Halves<Low, High>(PhantomData<(Low, High)>);

type One<F> = F;
type Two<F> = Halves<F, F>;
type Three<F> = Halves<Two<F>, F>;
type Four<F> = Halves<Two<F>, Two<F>>;
type Five<F> = Halves<Three<F>, Two<F>>;

impl<Low: Formula, High: Formula> Formula for Halves<Low, High> {
    const LEN: usize = Low::LEN + High::LEN;
    const DISJOINT: bool = Low::DISJOINT;

    #[inline(always)]
    fn apply<V: Vector>(c: &mut [V], a: &[V], b: &[V], top: Option<V>) {
        let (half, zero) = (Low::LEN, a[0].cleared());
        let (mut sum_a, mut sum_b, mut middle) = ([zero; 4], [zero; 4], [zero; 8]);
        add_halves(&mut sum_a[..half], a);
        add_halves(&mut sum_b[..half], b);
        Low::apply(&mut c[..2 * half], &a[..half], &b[..half], None);
        // After an uneven split, the sums end in the same terms as the low halves.
        let known = if Self::DISJOINT && High::LEN < half { Some(c[2 * half - 2]) } else { None };
        Low::apply(&mut middle[..2 * half], &sum_a[..half], &sum_b[..half], known);
        High::apply(&mut c[2 * half..], &a[half..], &b[half..], top);
        recombine(c, &middle[..2 * half]);
    }
}

/// Whole digits, from the products of their low words, their high words and the sums of the two.
struct Digits<Low, High, Middle>(PhantomData<(Low, High, Middle)>);

impl<Low: Formula, High: Formula, Middle: Formula> Formula for Digits<Low, High, Middle> {
    const LEN: usize = Low::LEN;
    const DISJOINT: bool = false;

    #[inline(always)]
    fn apply<V: Vector>(c: &mut [V], a: &[V], b: &[V], _: Option<V>) {
        let (n, zero) = (Self::LEN, a[0].cleared());
        let (mut sums, mut high, mut middle) = ([zero; 5], [zero; 10], [zero; 10]);
        for i in 0..n {
            // Both sums share a vector, so that each later addition serves both.
            let crossed = straddle(a[i], b[i]);
            sums[i] = crossed ^ a[i].pick(b[i], |j| j + j % 2 * V::WORDS);
        }
        Low::apply(c, a, b, None);
        High::apply(&mut high[..2 * n], a, b, None);
        Middle::apply(&mut middle[..2 * n], &sums[..n], &sums[..n], None);
        let (mut last_high, mut last_middle) = (zero, zero);
        for i in 0..2 * n {
            let middle = middle[i] ^ c[i] ^ high[i];
            c[i] = c[i] ^ last_high ^ straddle(last_middle, middle);
            (last_high, last_middle) = (high[i], middle);
        }
    }
}

/// In each lane, the high word of `low` and then the low word of `high`.
#[inline(always)]
pub(super) fn straddle<V: Vector>(low: V, high: V) -> V {
    low.pick(high, |j| (j ^ 1) + j % 2 * V::WORDS)
}

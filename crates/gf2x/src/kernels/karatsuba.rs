//! Karatsuba's product, with a separate pair of polynomials in each lane.
//!
//! A digit has 128 bits, and each vector holds one place of every lane's polynomial, so no shuffle
//! crosses a lane.

use core::sync::atomic::{Ordering::SeqCst, compiler_fence};
use pqinv_cpu::bits::Vector;

/// One digit of both factors: their low words side by side, and then their high words. Each sum of
/// the method then serves both factors, down to single words.
pub(super) type Pair<V> = [V; 2];

/// The pair of two digits.
#[inline(always)]
pub(super) fn pair<V: Vector>(a: V, b: V) -> Pair<V> {
    [a.pick(b, |j| j / 2 * 2 + j % 2 * V::WORDS), a.pick(b, |j| j / 2 * 2 + 1 + j % 2 * V::WORDS)]
}

/// The length of the low part of `n` digits. Unrolled parts of 8 beat the many short ones of 7.
const fn low_len(n: usize) -> usize {
    if n == 13 || n == 14 { 8 } else { n.div_ceil(2) }
}

/// The vectors of scratch space that [`multiply`] needs for `n` digits.
pub(super) const fn scratch_len(n: usize) -> usize {
    if n <= 5 { 0 } else { 4 * low_len(n) + scratch_len(low_len(n)) }
}

/// The word products that [`multiply`] takes in each lane for `n` digits.
pub(crate) fn word_products(n: usize) -> u64 {
    match (n, low_len(n)) {
        (0..=5, _) => 3 * [0, 1, 3, 6, 9, 14][n],
        (_, low) if 2 * low == n => 3 * word_products(low),
        (_, low) => 2 * word_products(low) + word_products(n - low),
    }
}

/// `c` = the product of the factors, which has twice their digits.
#[inline(never)]
pub(super) fn multiply<V: Vector>(t: V::Token, c: &mut [V], factors: &[Pair<V>], scratch: &mut [V]) {
    match factors.len() {
        1 => unrolled::<V, One, 1>(t, c, factors),
        2 => unrolled::<V, Two, 2>(t, c, factors),
        3 => unrolled::<V, Three, 3>(t, c, factors),
        4 => unrolled::<V, Four, 4>(t, c, factors),
        5 => unrolled::<V, Five, 5>(t, c, factors),
        6 if const { V::HARDWARE } => unrolled::<V, Twice<Three, 3>, 6>(t, c, factors),
        8 if const { V::HARDWARE } => unrolled::<V, Twice<Four, 4>, 8>(t, c, factors),
        10 if const { V::HARDWARE } => unrolled::<V, Twice<Five, 5>, 10>(t, c, factors),
        12 if const { V::HARDWARE } => unrolled::<V, Twice<Twice<Three, 3>, 6>, 12>(t, c, factors),
        _ => halve(t, c, factors, scratch),
    }
}

fn halve<V: Vector>(t: V::Token, c: &mut [V], factors: &[Pair<V>], scratch: &mut [V]) {
    V::enter(
        t,
        #[inline(always)]
        move || {
            let half = low_len(factors.len());
            let (low, high) = factors.split_at(half);
            let (sums, scratch) = scratch.split_at_mut(2 * half);
            let (middle, scratch) = scratch.split_at_mut(2 * half);
            let sums = sums.as_chunks_mut().0;
            for ((sum, &low), &high) in sums.iter_mut().zip(low).zip(high) {
                *sum = add(low, high);
            }
            // A split leaves three over at most, too few for a call of `memcpy`.
            for i in high.len()..high.len() + 3 {
                if i < half {
                    sums[i] = low[i];
                }
            }
            multiply(t, middle, sums, scratch);
            multiply(t, &mut c[..2 * half], low, scratch);
            multiply(t, &mut c[2 * half..], high, scratch);
            recombine(c, middle);
        },
    );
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
fn unrolled<V: Vector, F: Formula<N>, const N: usize>(t: V::Token, c: &mut [V], factors: &[Pair<V>]) {
    let (Some(factors), Some(c)) =
        (factors.first_chunk::<N>(), c.as_chunks_mut::<N>().0.first_chunk_mut::<2>())
    else {
        unreachable!("the caller matched the length");
    };
    V::enter(
        t,
        #[inline(always)]
        move || F::write(c.as_flattened_mut(), factors),
    );
}

/// A product of `N` digits, unrolled.
trait Formula<const N: usize> {
    /// The low and the high half of the product, in registers.
    fn digits<V: Vector>(factors: &[Pair<V>; N]) -> [[V; N]; 2];

    /// The same into memory.
    #[inline(always)]
    fn write<V: Vector>(c: &mut [V], factors: &[Pair<V>; N]) {
        let [low, high] = Self::digits(factors);
        for i in 0..N {
            (c[i], c[N + i]) = (low[i], high[i]);
        }
    }
}

/// One level of Karatsuba over a formula for `H` digits.
struct Twice<F, const H: usize>(F);

impl<F: Formula<H>, const H: usize, const N: usize> Formula<N> for Twice<F, H> {
    #[inline(always)]
    fn digits<V: Vector>(factors: &[Pair<V>; N]) -> [[V; N]; 2] {
        let [low, high] = factors.as_chunks().0 else { unreachable!("N is 2H") };
        let ([c0, c1], [c2, c3]) = (F::digits(low), F::digits(high));
        let shared = settled(add(c1, c2));
        let [m0, m1] = F::digits(&add_pairs(low, high));
        let (c1, c2) = (settled(add(add(shared, m0), c0)), settled(add(add(shared, m1), c3)));
        let mut c = [[c0[0]; N]; 2];
        for i in 0..H {
            (c[0][i], c[0][H + i], c[1][i], c[1][H + i]) = (c0[i], c1[i], c2[i], c3[i]);
        }
        c
    }

    /// The outer products wait in `c`, where they would otherwise be spilled and then copied.
    #[inline(always)]
    fn write<V: Vector>(c: &mut [V], factors: &[Pair<V>; N]) {
        let [low, high] = factors.as_chunks().0 else { unreachable!("N is 2H") };
        F::write(&mut c[..N], low);
        compiler_fence(SeqCst);
        F::write(&mut c[N..], high);
        compiler_fence(SeqCst);
        let middle = F::digits(&add_pairs(low, high));
        compiler_fence(SeqCst);
        recombine(c, middle.as_flattened());
    }
}

#[inline(always)]
fn add<V: Vector, const N: usize>(mut a: [V; N], b: [V; N]) -> [V; N] {
    for i in 0..N {
        a[i] = a[i] ^ b[i];
    }
    a
}

#[inline(always)]
fn add_pairs<V: Vector, const N: usize>(a: &[Pair<V>; N], b: &[Pair<V>; N]) -> [Pair<V>; N] {
    let mut sums = *a;
    for i in 0..N {
        sums[i] = add(a[i], b[i]);
    }
    sums
}

#[inline(always)]
fn settled<V: Vector, const N: usize>(mut a: [V; N]) -> [V; N] {
    for a in &mut a {
        *a = a.settled();
    }
    a
}

/// Whole digits take one formula three times: on their low words, their high words, and the sums.
macro_rules! formulas {
    ($($name:ident $words:ident $n:literal),*) => {$(
        struct $name;

        impl Formula<$n> for $name {
            #[inline(always)]
            fn digits<V: Vector>(factors: &[Pair<V>; $n]) -> [[V; $n]; 2] {
                let (mut low, mut high) = ([factors[0][0]; $n], [factors[0][1]; $n]);
                for i in 0..$n {
                    [low[i], high[i]] = factors[i];
                }
                let sums = add(low, high);
                overlap(settled($words(low)), settled($words(high)), $words(sums))
            }
        }
    )*};
}

formulas!(One one 1, Two two 2, Four four 4, Five five 5);

/// With y for one digit, (1 + y + y²) times the products of the digits, plus y times those of their
/// sums in twos. Overlapping each of those rows first takes a tenth fewer additions.
struct Three;

impl Formula<3> for Three {
    #[inline(always)]
    fn digits<V: Vector>(&[a0, a1, a2]: &[Pair<V>; 3]) -> [[V; 3]; 2] {
        let [d0, d1, d2, d3] = row([a0, a1, a2]);
        let [m0, m1, m2, m3] = row([add(a0, a1), add(a0, a2), add(a1, a2)]);
        let (low, high) = (d0 ^ d1, d2 ^ d3);
        [settled([d0, low ^ m0, low ^ d2 ^ m1]), settled([high ^ d1 ^ m2, high ^ m3, d3])]
    }
}

/// The sum of y^i times the product of pair i.
#[inline(always)]
fn row<V: Vector>(pairs: [Pair<V>; 3]) -> [V; 4] {
    let zero = pairs[0][0].cleared();
    let (mut c, mut last_high, mut last_middle) = ([zero; 4], zero, zero);
    for (c, [low, high]) in c.iter_mut().zip(pairs) {
        let (sum, low, high) = (word(low ^ high), word(low), word(high));
        let middle = sum ^ low ^ high;
        *c = (low ^ last_high ^ straddle(last_middle, middle)).settled();
        (last_high, last_middle) = (high, middle);
    }
    c[3] = (last_high ^ straddle(last_middle, zero)).settled();
    c
}

/// Adds up the three products of words, of `M` = 2`N` − 1 terms each.
#[inline(always)]
fn overlap<V: Vector, const M: usize, const N: usize>(
    low: [V; M],
    high: [V; M],
    sums: [V; M],
) -> [[V; N]; 2] {
    let zero = low[0].cleared();
    let (mut c, mut last_high, mut last_middle) = ([[zero; N]; 2], zero, zero);
    for i in 0..M {
        let middle = sums[i] ^ low[i] ^ high[i];
        c[i / N][i % N] = (low[i] ^ last_high ^ straddle(last_middle, middle)).settled();
        (last_high, last_middle) = (high[i], middle);
    }
    c[1][N - 1] = (last_high ^ straddle(last_middle, zero)).settled();
    c
}

/// In each lane, the product of its two words.
#[inline(always)]
fn word<V: Vector>(both: V) -> V {
    both.clmul::<0x01>(both)
}

#[inline(always)]
fn one<V: Vector>([a]: [V; 1]) -> [V; 1] {
    [word(a)]
}

#[inline(always)]
fn two<V: Vector>([a0, a1]: [V; 2]) -> [V; 3] {
    let (p0, p1) = (word(a0), word(a1));
    [p0, word(a0 ^ a1) ^ p0 ^ p1, p1]
}

#[inline(always)]
fn three<V: Vector>(a: [V; 3]) -> [V; 5] {
    three_ending(a, word(a[2]))
}

/// Takes the product `p2` of the last terms.
#[inline(always)]
fn three_ending<V: Vector>([a0, a1, a2]: [V; 3], p2: V) -> [V; 5] {
    let (p0, p1) = (word(a0), word(a1));
    let shared = p0 ^ p1;
    [p0, word(a0 ^ a1) ^ shared, word(a0 ^ a2) ^ shared ^ p2, word(a1 ^ a2) ^ p1 ^ p2, p2]
}

#[inline(always)]
fn four<V: Vector>([a0, a1, a2, a3]: [V; 4]) -> [V; 7] {
    let (l, h, m) = (two([a0, a1]), two([a2, a3]), two([a0 ^ a2, a1 ^ a3]));
    let shared = l[2] ^ h[0];
    [l[0], l[1], shared ^ m[0] ^ l[0], m[1] ^ l[1] ^ h[1], shared ^ m[2] ^ h[2], h[1], h[2]]
}

/// Three terms and two. The sums end in the same term as the low part, which saves a product.
#[inline(always)]
fn five<V: Vector>([a0, a1, a2, a3, a4]: [V; 5]) -> [V; 9] {
    let (l, h) = (three([a0, a1, a2]), two([a3, a4]));
    let m = three_ending([a0 ^ a3, a1 ^ a4, a2], l[4]);
    let (s0, s1) = (l[3] ^ h[0], l[4] ^ h[1]);
    [
        l[0],
        l[1],
        l[2],
        s0 ^ m[0] ^ l[0],
        s1 ^ m[1] ^ l[1],
        m[2] ^ l[2] ^ h[2],
        s0 ^ m[3],
        h[1],
        h[2],
    ]
}

/// In each lane, the high word of `low` and then the low word of `high`.
#[inline(always)]
pub(super) fn straddle<V: Vector>(low: V, high: V) -> V {
    low.pick(high, |j| (j ^ 1) + j % 2 * V::WORDS)
}

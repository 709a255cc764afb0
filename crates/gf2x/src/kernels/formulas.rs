//! Karatsuba's products of a few digits, unrolled.

use super::digits::{Pair, add, recombine, straddle};
use core::sync::atomic::{Ordering::SeqCst, compiler_fence};
use pqinv_cpu::bits::Vector;

/// `c` = the product of the first `N` digits.
#[inline(always)]
pub(super) fn unrolled<V: Vector, F: Formula<N>, const N: usize>(
    t: V::Token,
    c: &mut [V],
    factors: &[Pair<V>],
) {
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
pub(super) trait Formula<const N: usize> {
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
pub(super) struct Twice<F, const H: usize>(F);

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

    /// The outer products wait in `c`, where they would otherwise be spilled and then copied. The
    /// fences keep the compiler from holding on to what it has stored or loaded.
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

pub(super) struct One;

impl Formula<1> for One {
    #[inline(always)]
    fn digits<V: Vector>(&[a]: &[Pair<V>; 1]) -> [[V; 1]; 2] {
        let mut row = Row::new(a);
        [[row.next(words(a))], [row.end()]]
    }
}

/// With y for one digit, (1 + y) times the row of the digits, plus y times the product of their sum.
pub(super) struct Two;

impl Formula<2> for Two {
    #[inline(always)]
    fn digits<V: Vector>(&[a0, a1]: &[Pair<V>; 2]) -> [[V; 2]; 2] {
        let mut row = Row::new(a0);
        let [d0, d1, d2] = [row.next(words(a0)), row.next(words(a1)), row.end()];
        let [[m0], [m1]] = One::digits(&[add(a0, a1)]);
        [settled([d0, d0 ^ d1 ^ m0]), settled([d1 ^ d2 ^ m1, d2])]
    }
}

/// (1 + y + y²) times the row of the digits, plus y times the row of their sums in twos.
pub(super) struct Three;

impl Formula<3> for Three {
    #[inline(always)]
    fn digits<V: Vector>(factors: &[Pair<V>; 3]) -> [[V; 3]; 2] {
        three(*factors, words(factors[2]))
    }
}

/// Takes the product of the last digits.
#[inline(always)]
fn three<V: Vector>([a0, a1, a2]: [Pair<V>; 3], last: [V; 3]) -> [[V; 3]; 2] {
    let mut row = Row::new(a0);
    let [d0, d1, d2, d3] = [row.next(words(a0)), row.next(words(a1)), row.next(last), row.end()];
    let mut row = Row::new(a0);
    let m0 = row.next(words(add(a0, a1)));
    let m1 = row.next(words(add(a0, a2)));
    let m2 = row.next(words(add(a1, a2)));
    let (low, high) = (d0 ^ d1, d2 ^ d3);
    [settled([d0, low ^ m0, low ^ d2 ^ m1]), settled([high ^ d1 ^ m2, high ^ row.end(), d3])]
}

pub(super) type Four = Twice<Two, 2>;

/// Three digits and two. The sums end in the same digit as the low part, which saves a product.
pub(super) struct Five;

impl Formula<5> for Five {
    #[inline(always)]
    fn digits<V: Vector>(&[a0, a1, a2, a3, a4]: &[Pair<V>; 5]) -> [[V; 5]; 2] {
        let last = words(a2);
        let [[l0, l1, l2], [l3, l4, l5]] = three([a0, a1, a2], last);
        let [[m0, m1, m2], [m3, m4, _]] = three([add(a0, a3), add(a1, a4), a2], last);
        let [[h0, h1], [h2, h3]] = Two::digits(&[a3, a4]);
        let (s0, s1) = (l3 ^ h0, l4 ^ h1);
        // The top digits of the two longer products are equal, and cancel.
        [
            settled([l0, l1, l2, s0 ^ m0 ^ l0, s1 ^ m1 ^ l1]),
            settled([l5 ^ h2 ^ m2 ^ l2, s0 ^ m3 ^ h3, s1 ^ m4, h2, h3]),
        ]
    }
}

/// A sum of products of digits, each one place above the last. Overlapping them before a formula
/// adds them up takes fewer additions than after.
struct Row<V> {
    high: V,
    middle: V,
}

impl<V: Vector> Row<V> {
    #[inline(always)]
    fn new([any, _]: Pair<V>) -> Self {
        Self { high: any.cleared(), middle: any.cleared() }
    }

    /// Adds a product, and gives the digit that it completes.
    #[inline(always)]
    fn next(&mut self, [low, middle, high]: [V; 3]) -> V {
        let digit = low ^ self.high ^ straddle(self.middle, middle);
        *self = Self { high, middle };
        digit.settled()
    }

    #[inline(always)]
    fn end(mut self) -> V {
        self.next([self.high.cleared(); 3])
    }
}

/// The product of two digits, as three terms a word apart.
#[inline(always)]
fn words<V: Vector>([low, high]: Pair<V>) -> [V; 3] {
    let sum = low ^ high;
    let (low, high) = (low.clmul::<0x01>(low), high.clmul::<0x01>(high));
    [low, sum.clmul::<0x01>(sum) ^ low ^ high, high]
}

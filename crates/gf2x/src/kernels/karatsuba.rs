//! Karatsuba's product, with a separate pair of polynomials in each lane.
//!
//! Vector i holds digit i, of 128 bits, of each lane's polynomial, so no shuffle crosses a lane.

use pqinv_cpu::bits::Vector;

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

/// `c = a · b`, where `a` and `b` are equally long and `c` is twice that.
#[inline(never)]
pub(super) fn multiply<V: Vector>(t: V::Token, c: &mut [V], a: &[V], b: &[V], scratch: &mut [V]) {
    match a.len() {
        1 => unrolled::<V, One, 1>(t, c, a, b),
        2 => unrolled::<V, Two, 2>(t, c, a, b),
        3 => unrolled::<V, Three, 3>(t, c, a, b),
        4 => unrolled::<V, Four, 4>(t, c, a, b),
        5 => unrolled::<V, Five, 5>(t, c, a, b),
        6 if const { V::HARDWARE } => unrolled::<V, Twice<Three, 3>, 6>(t, c, a, b),
        8 if const { V::HARDWARE } => unrolled::<V, Twice<Four, 4>, 8>(t, c, a, b),
        10 if const { V::HARDWARE } => unrolled::<V, Twice<Five, 5>, 10>(t, c, a, b),
        12 if const { V::HARDWARE } => unrolled::<V, Twice<Twice<Three, 3>, 6>, 12>(t, c, a, b),
        _ => halve(t, c, a, b, scratch),
    }
}

fn halve<V: Vector>(t: V::Token, c: &mut [V], a: &[V], b: &[V], scratch: &mut [V]) {
    V::enter(
        t,
        #[inline(always)]
        move || {
            let half = low_len(a.len());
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
    // A split leaves three over at most, too few for a call of `memcpy`.
    for i in high.len()..high.len() + 3 {
        if i < low.len() {
            sum[i] = low[i];
        }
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
fn unrolled<V: Vector, F: Formula<N>, const N: usize>(t: V::Token, c: &mut [V], a: &[V], b: &[V]) {
    let (Some(a), Some(b), Some(c)) =
        (a.first_chunk(), b.first_chunk(), c.as_chunks_mut().0.first_chunk_mut())
    else {
        unreachable!("the caller matched the length");
    };
    V::enter(
        t,
        #[inline(always)]
        move || *c = F::digits(a, b),
    );
}

/// A product of `N` digits, which unrolls into registers.
trait Formula<const N: usize> {
    /// The low and the high half of the product.
    fn digits<V: Vector>(a: &[V; N], b: &[V; N]) -> [[V; N]; 2];
}

/// One level of Karatsuba over a formula for `H` digits.
struct Twice<F, const H: usize>(F);

impl<F: Formula<H>, const H: usize, const N: usize> Formula<N> for Twice<F, H> {
    #[inline(always)]
    fn digits<V: Vector>(a: &[V; N], b: &[V; N]) -> [[V; N]; 2] {
        let ([a0, a1], [b0, b1]) = (a.as_chunks().0, b.as_chunks().0) else {
            unreachable!("N is 2H")
        };
        let ([c0, c1], [c2, c3]) = (F::digits(a0, b0), F::digits(a1, b1));
        let shared = add(c1, c2);
        let [m0, m1] = F::digits(&add(*a0, *a1), &add(*b0, *b1));
        let (c1, c2) = (add(add(shared, m0), c0), add(add(shared, m1), c3));
        let mut c = [*a; 2];
        for i in 0..H {
            (c[0][i], c[0][H + i], c[1][i], c[1][H + i]) = (c0[i], c1[i], c2[i], c3[i]);
        }
        c
    }
}

#[inline(always)]
fn add<V: Vector, const N: usize>(mut a: [V; N], b: [V; N]) -> [V; N] {
    for i in 0..N {
        a[i] = a[i] ^ b[i];
    }
    a
}

/// Whole digits take one formula three times: on their low words, their high words, and the sums.
macro_rules! formulas {
    ($($name:ident $words:ident $n:literal),*) => {$(
        struct $name;

        impl Formula<$n> for $name {
            #[inline(always)]
            fn digits<V: Vector>(a: &[V; $n], b: &[V; $n]) -> [[V; $n]; 2] {
                let sums = word_sums(a, b);
                overlap($words::<V, 0x00>(*a, *b), $words::<V, 0x11>(*a, *b), $words::<V, 0x01>(sums, sums))
            }
        }
    )*};
}

formulas!(One one 1, Two two 2, Three three 3, Four four 4, Five five 5);

/// The sum of the words of each digit of `a`, beside that of `b`: each later addition serves both.
#[inline(always)]
fn word_sums<V: Vector, const N: usize>(a: &[V; N], b: &[V; N]) -> [V; N] {
    let mut sums = *a;
    for i in 0..N {
        sums[i] = straddle(a[i], b[i]) ^ a[i].pick(b[i], |j| j + j % 2 * V::WORDS);
    }
    sums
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
        c[i / N][i % N] = low[i] ^ last_high ^ straddle(last_middle, middle);
        (last_high, last_middle) = (high[i], middle);
    }
    c[1][N - 1] = last_high ^ straddle(last_middle, zero);
    c
}

#[inline(always)]
fn one<V: Vector, const W: i32>([a]: [V; 1], [b]: [V; 1]) -> [V; 1] {
    [a.clmul::<W>(b)]
}

#[inline(always)]
fn two<V: Vector, const W: i32>([a0, a1]: [V; 2], [b0, b1]: [V; 2]) -> [V; 3] {
    let (p0, p1) = (a0.clmul::<W>(b0), a1.clmul::<W>(b1));
    [p0, (a0 ^ a1).clmul::<W>(b0 ^ b1) ^ p0 ^ p1, p1]
}

#[inline(always)]
fn three<V: Vector, const W: i32>(a: [V; 3], b: [V; 3]) -> [V; 5] {
    three_ending::<V, W>(a, b, a[2].clmul::<W>(b[2]))
}

/// Takes the product `p2` of the last terms.
#[inline(always)]
fn three_ending<V: Vector, const W: i32>(
    [a0, a1, a2]: [V; 3],
    [b0, b1, b2]: [V; 3],
    p2: V,
) -> [V; 5] {
    let (p0, p1) = (a0.clmul::<W>(b0), a1.clmul::<W>(b1));
    let shared = p0 ^ p1;
    [
        p0,
        (a0 ^ a1).clmul::<W>(b0 ^ b1) ^ shared,
        (a0 ^ a2).clmul::<W>(b0 ^ b2) ^ shared ^ p2,
        (a1 ^ a2).clmul::<W>(b1 ^ b2) ^ p1 ^ p2,
        p2,
    ]
}

#[inline(always)]
fn four<V: Vector, const W: i32>([a0, a1, a2, a3]: [V; 4], [b0, b1, b2, b3]: [V; 4]) -> [V; 7] {
    let (l, h) = (two::<V, W>([a0, a1], [b0, b1]), two::<V, W>([a2, a3], [b2, b3]));
    let m = two::<V, W>([a0 ^ a2, a1 ^ a3], [b0 ^ b2, b1 ^ b3]);
    let shared = l[2] ^ h[0];
    [l[0], l[1], shared ^ m[0] ^ l[0], m[1] ^ l[1] ^ h[1], shared ^ m[2] ^ h[2], h[1], h[2]]
}

/// Three terms and two. The sums end in the same terms as the low part, which saves a product.
#[inline(always)]
fn five<V: Vector, const W: i32>(
    [a0, a1, a2, a3, a4]: [V; 5],
    [b0, b1, b2, b3, b4]: [V; 5],
) -> [V; 9] {
    let (l, h) = (three::<V, W>([a0, a1, a2], [b0, b1, b2]), two::<V, W>([a3, a4], [b3, b4]));
    let m = three_ending::<V, W>([a0 ^ a3, a1 ^ a4, a2], [b0 ^ b3, b1 ^ b4, b2], l[4]);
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

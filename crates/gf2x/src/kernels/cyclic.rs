//! The passes over a polynomial that take linear time: shifts, reversal, squaring and reduction.

use pqinv_cpu::bits::{ByteMap, Vector};

pub(super) const REVERSE_BITS: ByteMap = ByteMap::new([128, 64, 32, 16, 8, 4, 2, 1]);
pub(super) const REVERSE_BYTES: [u8; 16] = [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0];

/// The vector of the bits `start`, `start + 1` and so on. It reads up to a word past them.
#[inline(always)]
pub(super) fn upward<V: Vector>(t: V::Token, a: &[u64], start: usize) -> V {
    let words = &a[start / 64..][..=V::WORDS];
    V::load(t, words).funnel(V::load(t, &words[1..]), start as u32 % 64)
}

/// The vector of the bits `start`, `start − 1` and so on.
#[inline(always)]
pub(super) fn downward<V: Vector>(t: V::Token, a: &[u64], start: usize) -> V {
    reverse_bytes(upward::<V>(t, a, start + 1 - 64 * V::WORDS)).map_bytes(&REVERSE_BITS)
}

#[inline(always)]
pub(super) fn reverse_bytes<V: Vector>(v: V) -> V {
    v.shuffle_bytes(REVERSE_BYTES).pick(v, |j| j ^ (V::WORDS - 2))
}

/// Writes `vector(0)`, `vector(64 * V::WORDS)` and so on, cut to `bits` bits, and zeros after them.
#[inline(always)]
pub(super) fn fill<V: Vector>(
    t: V::Token,
    c: &mut [u64],
    bits: usize,
    mut vector: impl FnMut(usize) -> V,
) {
    const ONES_THEN_ZEROS: [u64; 17] = [!0, !0, !0, !0, !0, !0, !0, !0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    let width = 64 * V::WORDS;
    for (i, c) in V::view_mut(t, c).iter_mut().enumerate() {
        *c = match bits.saturating_sub(i * width) {
            0 => c.cleared(),
            left if left < width => vector(i * width) & upward(t, &ONES_THEN_ZEROS, 512 - left),
            _ => vector(i * width),
        };
    }
}

/// `c = wide mod (x^r − 1)`, for `wide` of degree below 2r.
#[inline(always)]
pub(super) fn reduce<V: Vector>(t: V::Token, r: usize, c: &mut [u64], wide: &[u64]) {
    fill(
        t,
        c,
        r,
        #[inline(always)]
        |i| V::load(t, &wide[i / 64..]) ^ upward(t, wide, r + i),
    );
}

/// `wide = a²`, unreduced.
#[inline(always)]
pub(super) fn square<V: Vector>(t: V::Token, wide: &mut [u64], a: &[u64]) {
    for (wide, &a) in V::view_mut(t, wide).chunks_exact_mut(2).zip(V::view(t, a)) {
        let (even, odd) = (a.clmul::<0x00>(a), a.clmul::<0x11>(a));
        let interleaved = |j: usize| j / 4 * 2 + j % 2 + j / 2 % 2 * V::WORDS;
        wide[0] = even.pick(odd, interleaved);
        wide[1] = even.pick(odd, |j| interleaved(j + V::WORDS));
    }
}

//! The passes over a polynomial that take linear time: shifts, reversal, squaring and reduction.

use pqinv_cpu::bits::{ByteMap, Vector};

pub(super) const REVERSE_BITS: ByteMap = ByteMap::new([128, 64, 32, 16, 8, 4, 2, 1]);
pub(super) const REVERSE_BYTES: [u8; 16] = [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0];

/// A run of whole vectors that starts at any bit. It reads up to a word past its end.
#[derive(Clone, Copy)]
pub(super) struct Window<'a, V: Vector> {
    token: V::Token,
    words: &'a [u64],
    shift: u32,
    vectors: usize,
}

impl<'a, V: Vector> Window<'a, V> {
    /// The run whose lowest bit is `start`.
    #[inline(always)]
    pub fn from(token: V::Token, a: &'a [u64], start: usize, vectors: usize) -> Self {
        let words = &a[start / 64..][..=vectors * V::WORDS];
        Self { token, words, shift: start as u32 % 64, vectors }
    }

    /// The run whose highest bit is `end`.
    #[inline(always)]
    pub fn to(token: V::Token, a: &'a [u64], end: usize, vectors: usize) -> Self {
        Self::from(token, a, end + 1 - 64 * V::WORDS * vectors, vectors)
    }

    /// Vector i, counting from the lowest bit.
    #[inline(always)]
    pub fn up(self, i: usize) -> V {
        let words = &self.words[i * V::WORDS..=(i + 1) * V::WORDS];
        V::load(self.token, words).funnel(V::load(self.token, &words[1..]), self.shift)
    }

    /// Vector i of the run's mirror image.
    #[inline(always)]
    pub fn down(self, i: usize) -> V {
        reverse_bytes(self.up(self.vectors - 1 - i)).map_bytes(&REVERSE_BITS)
    }
}

/// The vectors that hold so many bits.
#[inline(always)]
pub(super) fn vectors<V: Vector>(bits: usize) -> usize {
    bits.div_ceil(64 * V::WORDS)
}

#[inline(always)]
pub(super) fn reverse_bytes<V: Vector>(v: V) -> V {
    v.shuffle_bytes(REVERSE_BYTES).pick(v, |j| j ^ (V::WORDS - 2))
}

/// Writes `vector(0)`, `vector(1)` and so on, cut to `bits` bits, and zeros after them.
#[inline(always)]
pub(super) fn fill<V: Vector>(
    t: V::Token,
    c: &mut [u64],
    bits: usize,
    mut vector: impl FnMut(usize) -> V,
) {
    const ONES_THEN_ZEROS: [u64; 17] = [!0, !0, !0, !0, !0, !0, !0, !0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    let (c, padding) = V::view_mut(t, c).split_at_mut(vectors::<V>(bits));
    for (i, c) in c.iter_mut().enumerate() {
        *c = vector(i);
    }
    let last = c.len() - 1;
    c[last] =
        c[last] & Window::from(t, &ONES_THEN_ZEROS, 512 - (bits - 64 * V::WORDS * last), 1).up(0);
    padding.fill(V::splat(t, 0));
}

/// The first bit of a run, and the way on from it.
#[derive(Clone, Copy)]
pub(crate) enum Start {
    Up(usize),
    Down(usize),
}

/// `c` = `bits` bits of `a`.
#[inline(always)]
pub(super) fn extract<V: Vector>(t: V::Token, c: &mut [u64], bits: usize, a: &[u64], start: Start) {
    let window = match start {
        Start::Up(start) => Window::<V>::from(t, a, start, vectors::<V>(bits)),
        Start::Down(start) => Window::to(t, a, start, vectors::<V>(bits)),
    };
    fill(
        t,
        c,
        bits,
        #[inline(always)]
        |i| if let Start::Up(_) = start { window.up(i) } else { window.down(i) },
    );
}

/// `c = wide mod (x^r − 1)`, for `wide` of degree below 2r.
#[inline(always)]
pub(super) fn reduce<V: Vector>(t: V::Token, r: usize, c: &mut [u64], wide: &[u64]) {
    let (low, high) = (V::view(t, wide), Window::from(t, wide, r, vectors::<V>(r)));
    fill(
        t,
        c,
        r,
        #[inline(always)]
        |i| low[i] ^ high.up(i),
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

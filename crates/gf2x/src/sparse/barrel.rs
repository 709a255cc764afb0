//! Rotation by a secret amount: a window into the polynomial written twice, moved by a barrel shifter.
//!
//! Each bit of the amount above the width of a vector costs one selection a vector, and three such
//! stages share a pass over memory. The coarse passes move the window by whole spans, and serve
//! every amount in one span. The fine pass moves it by bits, vectors and words.

use super::lanes::Lanes;
use crate::Buffer;

/// The vectors in a span. The fine pass moves by up to seven, and a word that will wrap round in
/// its vector takes one more than the others.
const SPAN: usize = 7;

/// The span that holds `amount`, where a vector has `width` words.
#[inline(always)]
pub(super) fn span_of(amount: u32, width: usize) -> u32 {
    // A division by SPAN, exact for far more vectors than a barrel can have.
    (amount >> (64 * width).ilog2()).wrapping_mul((1u32 << 16).div_ceil(SPAN as u32)) >> 16
}

/// Holds a polynomial of `R` bits, and writes out its rotations. With `R` known, the short loops
/// unroll and no index needs a check, which halves the time.
pub(super) struct Barrel<const R: usize> {
    /// The `R` bits twice over, then padding that the stages read and no result keeps.
    doubled: Buffer,
    /// What the first coarse pass hands to the second.
    between: Buffer,
    /// What the coarse passes hand to the fine one.
    window: Buffer,
}

impl<const R: usize> Barrel<R> {
    /// The words of a rotation.
    pub(super) const WORDS: usize = R.div_ceil(512) * 8;
    /// With the widest vectors: the stages can move the window by up to twice its length.
    const DOUBLED: usize = 3 * Self::WORDS + 8 * (3 * SPAN + 1);

    pub(super) fn new() -> Self {
        let [between, window] =
            [8, 1].map(|spans| Buffer::new(Self::WORDS + 8 * (spans * SPAN + 1)));
        Self { doubled: Buffer::new(Self::DOUBLED), between, window }
    }

    /// The vectors of `width` words in a rotation.
    pub(super) const fn vectors(width: usize) -> usize {
        R.div_ceil(64 * width)
    }

    /// How many spans the amounts below `R` fall into.
    pub(super) const fn spans(width: usize) -> usize {
        Self::vectors(width).div_ceil(SPAN)
    }

    /// Takes the polynomial to rotate, whose bits from `R` on are zero.
    pub(super) fn load(&mut self, words: &[u64]) {
        let words = &words[..R.div_ceil(64)];
        let (start, bits) = (R / 64, R % 64);
        self.doubled[..words.len()].copy_from_slice(words);
        self.doubled[start] = words.get(start).unwrap_or(&0) | words[0] << bits;
        let spill = |word: u64| word >> 1 >> (63 - bits);
        for (out, pair) in self.doubled[start + 1..].iter_mut().zip(words.windows(2)) {
            *out = spill(pair[0]) | pair[1] << bits;
        }
        self.doubled[start + words.len()] = spill(words[words.len() - 1]);
    }

    /// Moves the window to the span of `amount`, which is below `R`.
    #[inline(always)]
    pub(super) fn seek<const W: usize, L: Lanes<W>>(&mut self, lanes: L, amount: u32) {
        const { assert!(Self::spans(W) <= 64, "two coarse passes cannot reach so far") };
        let stages = Self::spans(W).next_power_of_two().ilog2().max(1);
        let (span, len) = (lanes.splat(span_of(amount, W)), Self::vectors(W) + SPAN + 1);
        let mut source = self.doubled[..Self::DOUBLED].as_chunks().0;
        if stages > 3 {
            let between = &mut self.between.as_chunks_mut().0[..len + 7 * SPAN];
            Stages::new(lanes, span, 8, stages - 3).pass(source, 8 * SPAN, between);
            source = between;
        }
        let window = &mut self.window.as_chunks_mut().0[..len];
        Stages::new(lanes, span, 1, stages.min(3)).pass(source, SPAN, window);
    }

    /// Writes the rotation whose bit i is bit (i + `amount`) mod `R`. The window must be at the span
    /// of `amount`. Bits from `R` on are unspecified.
    #[inline(always)]
    pub(super) fn rotate<const W: usize, L: Lanes<W>>(
        &self,
        lanes: L,
        amount: u32,
        out: &mut [u64],
    ) {
        let passed = span_of(amount, W).wrapping_mul((SPAN * W) as u32);
        let (words, bits) = ((amount / 64).wrapping_sub(passed), amount % 64);
        // Lane l moves by (2·words + LANES − 1 − l) / LANES vectors, and !x is −1 − x.
        let offsets = lanes.count_from((2 * words + L::LANES).wrapping_neg());
        let offsets = lanes.xor(offsets, lanes.splat(u32::MAX));

        let window = &self.window[..(Self::vectors(W) + SPAN + 1) * W];
        let stages = Stages::new(lanes, offsets, L::LANES, 3);
        let (low, high) = (window.as_chunks().0, window[1..].as_chunks().0);
        let mut pass = FinePass { stages, low, high, words, bits };
        for at in 0..SPAN {
            pass.step(at);
        }
        // After four steps every register has its old job again, so none is copied.
        let (fours, rest) = out.as_chunks_mut().0[..Self::vectors(W)].as_chunks_mut::<4>();
        for (four, vectors) in fours.iter_mut().enumerate() {
            for (i, vector) in vectors.iter_mut().enumerate() {
                *vector = pass.step(SPAN + 4 * four + i);
            }
        }
        for (i, vector) in rest.iter_mut().enumerate() {
            *vector = pass.step(SPAN + 4 * fours.len() + i);
        }
    }
}

struct FinePass<'a, const W: usize, L: Lanes<W>> {
    stages: Stages<W, L>,
    /// The window, and the window from its second word on.
    low: &'a [[u64; W]],
    high: &'a [[u64; W]],
    words: u32,
    bits: u32,
}

impl<const W: usize, L: Lanes<W>> FinePass<'_, W, L> {
    /// Takes in vector `at` of the window, and gives vector `at` − `SPAN` of the rotation.
    #[inline(always)]
    fn step(&mut self, at: usize) -> [u64; W] {
        let lanes = self.stages.lanes;
        let (low, high) = (lanes.load(&self.low[at]), lanes.load(&self.high[at]));
        let moved = self.stages.push(lanes.shift_right(low, high, self.bits));
        lanes.store(lanes.rotate(moved, self.words))
    }
}

/// Up to three stages in registers. Vectors stream through them, and each lane of output i is that
/// of input i + its offset.
#[derive(Clone, Copy)]
struct Stages<const W: usize, L: Lanes<W>> {
    lanes: L,
    depth: u32,
    masks: [L::Vector; 3],
    /// The latest inputs of the stages that move by 1, 2 and 4, oldest first.
    one: [L::Vector; 1],
    two: [L::Vector; 2],
    four: [L::Vector; 4],
}

impl<const W: usize, L: Lanes<W>> Stages<W, L> {
    /// Stages that follow `depth` bits of `offsets`, of which the lowest has the value `unit`.
    #[inline(always)]
    fn new(lanes: L, offsets: L::Vector, unit: u32, depth: u32) -> Self {
        let zero = lanes.splat(0);
        let mut masks = [zero; 3];
        for (stage, mask) in masks.iter_mut().enumerate() {
            let bit = lanes.splat(unit << stage);
            *mask = lanes.equal(lanes.and(offsets, bit), bit);
        }
        Self { lanes, depth, masks, one: [zero], two: [zero; 2], four: [zero; 4] }
    }

    /// Takes input i + 2^depth − 1, and gives output i.
    #[inline(always)]
    fn push(&mut self, mut vector: L::Vector) -> L::Vector {
        if self.depth > 2 {
            vector = self.lanes.select(self.masks[2], vector, delay(&mut self.four, vector));
        }
        if self.depth > 1 {
            vector = self.lanes.select(self.masks[1], vector, delay(&mut self.two, vector));
        }
        self.lanes.select(self.masks[0], vector, delay(&mut self.one, vector))
    }

    /// Moves `source` by whole strides.
    #[inline(always)]
    fn pass(self, source: &[[u64; W]], stride: usize, target: &mut [[u64; W]]) {
        let (rows, longer) = (target.len() / stride, target.len() % stride);
        for column in 0..longer {
            self.column(source, column, stride, rows + 1, target);
        }
        for column in longer..stride {
            self.column(source, column, stride, rows, target);
        }
    }

    #[inline(always)]
    fn column(
        mut self,
        source: &[[u64; W]],
        first: usize,
        stride: usize,
        rows: usize,
        target: &mut [[u64; W]],
    ) {
        let ahead = (1 << self.depth) - 1;
        for row in 0..ahead {
            self.push(self.lanes.load(&source[first + row * stride]));
        }
        for row in 0..rows {
            let vector = self.push(self.lanes.load(&source[first + (ahead + row) * stride]));
            target[first + row * stride] = self.lanes.store(vector);
        }
    }
}

/// Puts `newest` at the end of the queue, and returns what falls out at the front.
#[inline(always)]
fn delay<V: Copy, const N: usize>(queue: &mut [V; N], newest: V) -> V {
    let oldest = queue[0];
    *queue = core::array::from_fn(|i| *queue.get(i + 1).unwrap_or(&newest));
    oldest
}

//! Rotation by a secret amount: a window into the polynomial written twice, moved by a barrel shifter.
//!
//! The amount has three parts: whole vectors, lanes and bits. Each bit of the first part costs one
//! selection a vector; up to three of these stages share a pass over memory. A lane that will wrap
//! round in its vector takes an offset one greater than the others, so that moving by lanes is one
//! rotation inside each vector.

use super::lanes::Lanes;
use crate::Buffer;
use core::ops::Range;

/// How many stages the last pass has, and the most that any has.
const FUSED: u32 = 3;

/// Holds a polynomial of `R` bits, and writes out its rotations. With `R` known, the short loops
/// unroll and no index needs a check, which halves the time.
pub(super) struct Barrel<const R: usize> {
    /// The `R` bits twice over, then padding that the stages read and no result keeps.
    doubled: Buffer,
    /// The passes write to these in turn.
    passes: [Buffer; 2],
}

impl<const R: usize> Barrel<R> {
    /// The words of a rotation.
    pub(super) const WORDS: usize = R.div_ceil(512) * 8;
    /// How many words all the stages together can move it, at any width of vector.
    const REACH: usize = (Self::WORDS + 8).next_power_of_two().next_multiple_of(8 << FUSED);

    pub(super) fn new() -> Self {
        let passes = [(); 2].map(|()| Buffer::new(Self::WORDS + Self::REACH / 2));
        Self { doubled: Buffer::new(Self::WORDS + Self::REACH), passes }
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

    /// Writes the rotation whose bit i is bit (i + `amount`) mod `R`, for an `amount` below `R`, to
    /// `out`. Bits from `R` on are unspecified.
    #[inline(always)]
    pub(super) fn rotate<const W: usize, L: Lanes<W>>(
        &mut self,
        lanes: L,
        amount: u32,
        out: &mut [u64],
    ) {
        let (whole_lanes, bits) = (amount / 32, amount % 32);
        // Lane l moves by (whole_lanes + LANES − 1 − l) / LANES vectors, and !x is −1 − x.
        let offsets = lanes.count_from((whole_lanes + L::LANES).wrapping_neg());
        let offsets = lanes.xor(offsets, lanes.splat(u32::MAX));

        let [first, second] = &mut self.passes;
        let source = self.doubled[..Self::WORDS + Self::REACH].as_chunks().0;
        let source = Self::pass::<{ 2 * FUSED }, W, L>(lanes, offsets, source, first);
        let source = Self::pass::<FUSED, W, L>(lanes, offsets, source, second);

        let pass = Pass { lanes, source, masks: masks(lanes, offsets, 0), depth: FUSED, stride: 1 };
        let mut column = pass.column(0);
        let mut low = lanes.rotate(column.next(), whole_lanes);
        for out in out[..Self::WORDS].as_chunks_mut().0 {
            let high = lanes.rotate(column.next(), whole_lanes);
            *out = lanes.store(lanes.shift_right(low, high, bits));
            low = high;
        }
    }

    /// Runs the stages from `FIRST` up, as far as a pass goes and the amount has bits.
    #[inline(always)]
    fn pass<'a, const FIRST: u32, const W: usize, L: Lanes<W>>(
        lanes: L,
        offsets: L::Vector,
        source: &'a [[u64; W]],
        target: &'a mut [u64],
    ) -> &'a [[u64; W]] {
        const { assert!(Self::WORDS / W < 1 << (3 * FUSED), "three passes cannot reach so far") };
        let (vectors, stride) = (Self::WORDS / W, 1 << FIRST);
        let Some(highest) = (vectors / stride).checked_ilog2() else { return source };
        let target = &mut target.as_chunks_mut().0[..vectors + stride];
        let masks = masks(lanes, offsets, FIRST);
        let pass = Pass { lanes, source, masks, depth: highest + 1, stride };
        let (rows, longer) = (target.len() / stride, target.len() % stride);
        pass.write(0..longer, rows + 1, target);
        pass.write(longer..stride, rows, target);
        target
    }
}

/// The masks of the three stages from `first` up.
#[inline(always)]
fn masks<const W: usize, L: Lanes<W>>(lanes: L, offsets: L::Vector, first: u32) -> [L::Vector; 3] {
    let mut masks = [offsets; 3];
    for (mask, stage) in masks.iter_mut().zip(first..) {
        let bit = lanes.splat(L::LANES << stage);
        *mask = lanes.equal(lanes.and(offsets, bit), bit);
    }
    masks
}

/// Up to three stages, which move `source` by 4, 2 and 1 strides.
struct Pass<'a, const W: usize, L: Lanes<W>> {
    lanes: L,
    source: &'a [[u64; W]],
    masks: [L::Vector; 3],
    /// How many stages run, from the shortest up.
    depth: u32,
    stride: usize,
}

impl<const W: usize, L: Lanes<W>> Pass<'_, W, L> {
    #[inline(always)]
    fn write(&self, columns: Range<usize>, rows: usize, target: &mut [[u64; W]]) {
        for start in columns {
            let mut column = self.column(start);
            for row in 0..rows {
                target[start + row * self.stride] = self.lanes.store(column.next());
            }
        }
    }

    #[inline(always)]
    fn column(&self, at: usize) -> Column<'_, W, L> {
        let first = self.by_four(at, 0);
        if self.depth < 2 {
            return Column { pass: self, at, by_four: [first; 2], by_two: first };
        }
        let by_four = [self.by_four(at, 1), self.by_four(at, 2)];
        let by_two = self.lanes.select(self.masks[1], by_four[1], first);
        Column { pass: self, at, by_four, by_two }
    }

    /// What the longest stage gives, `ahead` strides past `at`.
    #[inline(always)]
    fn by_four(&self, at: usize, ahead: usize) -> L::Vector {
        let near = self.lanes.load(&self.source[at + ahead * self.stride]);
        if self.depth < 3 {
            return near;
        }
        let far = self.lanes.load(&self.source[at + (ahead + 4) * self.stride]);
        self.lanes.select(self.masks[2], far, near)
    }
}

/// The results of a pass, one stride apart. What one stage hands to the next stays in registers.
struct Column<'a, const W: usize, L: Lanes<W>> {
    pass: &'a Pass<'a, W, L>,
    /// The index of the next result.
    at: usize,
    /// What the longest stage gave, one and two strides past `at`.
    by_four: [L::Vector; 2],
    /// What the middle stage gave at `at`.
    by_two: L::Vector,
}

impl<const W: usize, L: Lanes<W>> Column<'_, W, L> {
    #[inline(always)]
    fn next(&mut self) -> L::Vector {
        let &Pass { lanes, masks, depth, stride, .. } = self.pass;
        let by_two = if depth < 2 {
            self.pass.by_four(self.at, 1)
        } else {
            let ([near, middle], far) = (self.by_four, self.pass.by_four(self.at, 3));
            self.by_four = [middle, far];
            lanes.select(masks[1], far, near)
        };
        self.at += stride;
        lanes.select(masks[0], by_two, core::mem::replace(&mut self.by_two, by_two))
    }
}

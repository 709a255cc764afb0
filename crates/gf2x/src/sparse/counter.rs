//! Counts of unsatisfied parity checks, as sums of rotations in bit-sliced counters.

use super::barrel::Barrel;
use super::lanes::{Kernel, Lanes, dispatch};
use super::schedule::{arrange, shares_span};
use crate::Buffer;
use alloc::vec::Vec;
use pqinv_cpu::{Engine, Mask};
use zeroize::Zeroizing;

/// The bits of one count.
const PLANES: usize = 8;
/// How many rotations one carry-save tree adds.
const ROWS: usize = 8;

/// For a syndrome s of `R` bits and each of two lists of positions, finds for every i how many
/// positions p have bit (i + p) mod `R` of s set. Only the lengths of the lists are public.
pub struct Counter<const R: usize> {
    engine: Engine,
    /// In the order that the engine's width of vector needs.
    lists: [Zeroizing<Vec<u32>>; 2],
    syndrome: Barrel<R>,
    /// `ROWS` rotations that wait to be added.
    rows: Buffer,
    /// For each vector, the `PLANES` bits of its counts, lowest first.
    counts: Buffer,
}

impl<const R: usize> Counter<R> {
    const WORDS: usize = Barrel::<R>::WORDS;

    /// A counter for two lists of positions below `R`.
    ///
    /// # Panics
    /// If a list has more than 255.
    pub fn new(engine: Engine, lists: [&[u32]; 2]) -> Self {
        let lists = lists.map(|list| {
            assert!(list.len() < 1 << PLANES, "too many positions for the counters");
            let mut list = Zeroizing::new(list.to_vec());
            dispatch(engine, Arrange(&mut list));
            list
        });
        let [rows, counts] = [ROWS, PLANES].map(|count| Buffer::new(count * Self::WORDS));
        Self { engine, lists, syndrome: Barrel::new(), rows, counts }
    }

    /// Takes the syndrome for later counts. Its bits from `R` on must be zero.
    pub fn load(&mut self, syndrome: &[u64]) {
        self.syndrome.load(syndrome);
    }

    /// Counts afresh for list 0 or 1.
    pub fn count(&mut self, list: usize) {
        self.counts.fill(0);
        dispatch(self.engine, Count { counter: self, list });
    }

    /// Sets the bits of `out` whose count is at least `threshold`, and clears the others.
    ///
    /// # Panics
    /// If `out` is not `R` bits rounded up to 512.
    pub fn at_least(&self, threshold: u8, out: &mut [u64]) {
        assert_eq!(out.len() * PLANES, self.counts.len(), "the output has the wrong length");
        dispatch(self.engine, Compare { counts: &self.counts, threshold, out });
        if let Some((last, padding)) = out[R / 64..].split_first_mut() {
            *last &= (1 << (R % 64)) - 1;
            padding.fill(0);
        }
    }
}

struct Arrange<'a>(&'a mut [u32]);

impl Kernel for Arrange<'_> {
    #[inline(always)]
    fn run<const W: usize, L: Lanes<W>>(self, _: L) {
        arrange(self.0, W);
    }
}

struct Count<'a, const R: usize> {
    counter: &'a mut Counter<R>,
    list: usize,
}

impl<const R: usize> Kernel for Count<'_, R> {
    #[inline(always)]
    fn run<const W: usize, L: Lanes<W>>(self, lanes: L) {
        let Counter { lists, syndrome, rows, counts, .. } = self.counter;
        let (positions, words) = (&lists[self.list], Counter::<R>::WORDS);
        let rows = &mut rows[..ROWS * words];
        let counts = counts.as_chunks_mut::<W>().0.as_chunks_mut::<PLANES>().0;
        let counts = &mut counts[..Barrel::<R>::vectors(W)];
        for (first, group) in (0..).step_by(ROWS).zip(positions.chunks(ROWS)) {
            for ((slot, &position), row) in (first..).zip(group).zip(rows.chunks_exact_mut(words)) {
                if !shares_span(slot, positions.len(), Barrel::<R>::spans(W)) {
                    syndrome.seek(lanes, position);
                }
                syndrome.rotate(lanes, position, row);
            }
            rows[group.len() * words..].fill(0);
            for (vector, count) in counts.iter_mut().enumerate() {
                let mut bits = [lanes.splat(0); ROWS];
                for (row, bits) in bits.iter_mut().enumerate() {
                    *bits = lanes.load(&rows.as_chunks().0[row * words / W + vector]);
                }
                add_rows(lanes, count, bits);
            }
        }
    }
}

/// Harley and Seal's tree: each plane takes in pairs of carries, and passes half as many on.
#[inline(always)]
fn add_rows<const W: usize, L: Lanes<W>>(
    lanes: L,
    count: &mut [[u64; W]; PLANES],
    mut carries: [L::Vector; ROWS],
) {
    for (plane, words) in count.iter_mut().enumerate() {
        let mut sum = lanes.load(words);
        let pairs = ROWS >> (plane + 1);
        for pair in 0..pairs {
            [sum, carries[pair]] = lanes.full_add(sum, carries[2 * pair], carries[2 * pair + 1]);
        }
        if pairs == 0 {
            (sum, carries[0]) = (lanes.xor(sum, carries[0]), lanes.and(sum, carries[0]));
        }
        *words = lanes.store(sum);
    }
}

struct Compare<'a> {
    counts: &'a [u64],
    threshold: u8,
    out: &'a mut [u64],
}

impl Kernel for Compare<'_> {
    /// The count reaches the threshold where count + !threshold + 1 carries out.
    #[inline(always)]
    fn run<const W: usize, L: Lanes<W>>(self, lanes: L) {
        let mut complement = [lanes.splat(0); PLANES];
        for (plane, bits) in complement.iter_mut().enumerate() {
            *bits = lanes.splat(Mask::from_bit(u64::from(!self.threshold) >> plane).word() as u32);
        }
        let counts = self.counts.as_chunks::<W>().0.as_chunks::<PLANES>().0;
        for (out, count) in self.out.as_chunks_mut().0.iter_mut().zip(counts) {
            let mut carry = lanes.splat(u32::MAX);
            for (words, &bits) in count.iter().zip(&complement) {
                [_, carry] = lanes.full_add(lanes.load(words), bits, carry);
            }
            *out = lanes.store(carry);
        }
    }
}

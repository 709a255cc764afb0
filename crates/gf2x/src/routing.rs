//! Sets the switches of a Beneš network, which then permutes bits at the speed of vectors.
//!
//! The bits form rows of one vector each, and a switch exchanges two rows' bits in one column. The
//! first layers work on each pair of rows alone: layer l is a switch, after which the second row
//! moves by 2^l columns (a rotation inside each word, or an exchange of words). That sends the two
//! bits of a switch to columns that differ in bit l, which no later layer changes. After all of
//! them, each column is a small network of its own, and all columns share one wiring. The last
//! layers mirror the first.

use alloc::{vec, vec::Vec};
use pqinv_cpu::bits::Buffer;

/// A permutation of bits, for vectors of one width.
pub(crate) struct Network {
    /// An even number of vectors.
    pub rows: usize,
    /// The rows that each switch of the middle joins.
    pub wiring: Vec<[u32; 2]>,
    /// A vector for each switch: the pairs' first layers, their last layers, and the middle.
    pub controls: Buffer,
}

impl Network {
    /// The layers that a pair of rows goes through alone: one for each bit of a column's number, and
    /// the first of the columns' own networks.
    pub const fn pair_layers(width: usize) -> usize {
        (64 * width).ilog2() as usize + 1
    }

    /// The network that moves bit i to the i-th of `targets`, on vectors of `width` words.
    pub fn new(targets: impl ExactSizeIterator<Item = usize>, width: usize) -> Self {
        let columns = 64 * width;
        let len = targets.len().next_multiple_of(2 * columns);
        let (rows, layers) = (len / columns, Self::pair_layers(width));

        // The router numbers the bits so that 2k and 2k + 1 meet in switch k.
        let shift = columns.ilog2();
        let number =
            |i: usize| (i >> shift >> 1 << shift | i & (columns - 1)) << 1 | i >> shift & 1;
        let mut permutation: Vec<u32> = (0..len as u32).collect();
        for (i, target) in targets.enumerate() {
            permutation[number(i)] = number(target) as u32;
        }

        // The middle runs layer by layer, so that neighbouring switches are independent.
        let mut switches = Vec::new();
        (0..2).for_each(|first| wire(&mut switches, first, 2, rows / 2, 0));
        let mut order: Vec<usize> = (0..switches.len()).collect();
        order.sort_by_key(|&i| switches[i].0);
        let mut slots = vec![0; order.len()];
        order.iter().enumerate().for_each(|(slot, &i)| slots[i] = rows * layers + slot);

        let mut controls = Buffer::new((rows * layers + order.len()) * width);
        let mut router = Router { controls: &mut controls, width, rows, slots, next: 0 };
        router.route(&permutation, 0, 0, &mut vec![0; 4 * len + 256]);
        Self { rows, wiring: order.iter().map(|&i| switches[i].1).collect(), controls }
    }
}

/// Lists the switches, with their layers, of a network on `len` rows that are `stride` apart. The
/// order is the one in which [`Router::route`] sets them.
fn wire(switches: &mut Vec<(u32, [u32; 2])>, first: u32, stride: u32, len: usize, depth: u32) {
    for k in 0..len as u32 / 2 {
        let rows = [first + 2 * k * stride, first + (2 * k + 1) * stride];
        switches.push((depth, rows));
        if len > 2 {
            switches.push((u32::MAX - depth, rows));
        }
    }
    if len > 2 {
        wire(switches, first, 2 * stride, len.div_ceil(2), depth + 1);
        wire(switches, first + stride, 2 * stride, len / 2, depth + 1);
    }
}

struct Router<'a> {
    controls: &'a mut [u64],
    width: usize,
    rows: usize,
    /// The control vector of each switch of the middle, in the order of [`wire`].
    slots: Vec<usize>,
    /// How many of those the current column has set.
    next: usize,
}

impl Router<'_> {
    /// Routes the subnetwork at `depth` that holds `column`, the least of its columns.
    fn route(&mut self, permutation: &[u32], depth: usize, column: usize, space: &mut [u32]) {
        let (len, layers) = (permutation.len(), Network::pair_layers(self.width));
        if depth >= layers && len <= 2 {
            if len == 2 {
                self.set_next(column, permutation[0]);
            }
            return;
        }
        let switches = len.div_ceil(2);
        let (halves, space) = space.split_at_mut(2 * switches);
        let (entries, rest) = space.split_at_mut(switches);
        let (exits, rest) = rest.split_at_mut(switches);
        split(permutation, entries, exits, rest);

        // Where a bit that leaves switch k for one half arrives in that half.
        let moves = depth < layers - 1;
        let cycle = if depth < 6 { (64 >> depth) - 1 } else { 1 };
        let arrival = |k: u32, half: u32| match moves {
            true => k & !1 ^ ((k ^ half) & 1) * ((k ^ k.wrapping_add(1)) & cycle | 1),
            false => k,
        };
        for (i, &target) in (0..).zip(permutation) {
            let half = entries[i as usize / 2] ^ i & 1;
            halves[half as usize * switches + arrival(i / 2, half) as usize] =
                arrival(target / 2, half);
        }

        if depth < layers {
            let per_pair = (64 * self.width) >> depth;
            for (k, (&entry, &exit)) in entries.iter().zip(&*exits).enumerate() {
                let slot = (k >> per_pair.ilog2()) * layers + depth;
                let column = (k & (per_pair - 1)) << depth | column;
                // The bit that stays in the first row joins the half that its column is in.
                let stays = u32::from(moves) & k as u32;
                self.set(slot, column, entry ^ stays);
                self.set(slot + self.rows / 2 * layers, column, exit ^ stays);
            }
        } else {
            for k in 0..len / 2 {
                self.set_next(column, entries[k]);
                self.set_next(column, exits[k]);
            }
        }
        if depth == layers - 1 {
            self.next = 0;
        }
        let second = if moves { column | 1 << depth } else { column };
        self.route(&halves[..switches], depth + 1, column, space);
        self.route(&halves[switches..len], depth + 1, second, space);
    }

    fn set(&mut self, slot: usize, column: usize, crossed: u32) {
        self.controls[slot * self.width + column / 64] |= u64::from(crossed) << (column % 64);
    }

    fn set_next(&mut self, column: usize, crossed: u32) {
        self.set(self.slots[self.next], column, crossed);
        self.next += 1;
    }
}

/// The looping algorithm: sends the two bits of each entry switch, and of each exit switch, through
/// different halves. It gives the half of each switch's even bit. An odd bit out takes half 0.
fn split(permutation: &[u32], entries: &mut [u32], exits: &mut [u32], space: &mut [u32]) {
    const UNSET: u32 = 2;
    let (len, even) = (permutation.len(), 2 * entries.len());
    // `follower[i]` must take the same half as bit i: it shares an entry with the bit that shares
    // an exit with i.
    let (sources, space) = space.split_at_mut(even);
    let follower = &mut space[..even];
    sources[even - 1] = len as u32;
    (0..).zip(permutation).for_each(|(i, &target)| sources[target as usize] = i);
    for &[i, j] in sources.as_chunks().0 {
        (follower[i as usize], follower[j as usize]) = (j ^ 1, i ^ 1);
    }
    entries.fill(UNSET);
    for k in (0..entries.len()).rev() {
        let mut i = 2 * k;
        while entries[i / 2] == UNSET {
            entries[i / 2] = i as u32 & 1;
            i = follower[i] as usize;
        }
    }
    for (exit, &[i, _]) in exits.iter_mut().zip(sources.as_chunks().0) {
        *exit = entries[i as usize / 2] ^ i & 1;
    }
}

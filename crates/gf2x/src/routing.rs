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
    /// A vector for each switch: the first layers of each pair, the last of each, and the middle.
    pub controls: Buffer,
}

impl Network {
    /// The layers that a pair of rows goes through alone: one for each bit of a column's number, and
    /// the first of the columns' own networks.
    pub const fn pair_layers(width: usize) -> usize {
        (64 * width).ilog2() as usize + 1
    }

    /// The network that moves bit i to `targets[i]`, on vectors of `width` words.
    pub fn new(targets: &[usize], width: usize) -> Self {
        let columns = 64 * width;
        let len = targets.len().next_multiple_of(2 * columns);
        let (rows, layers) = (len / columns, Self::pair_layers(width));

        // The router numbers the bits so that 2k and 2k + 1 meet in switch k.
        let shift = columns.ilog2();
        let number =
            |i: usize| (i >> shift >> 1 << shift | i & (columns - 1)) << 1 | i >> shift & 1;
        let mut permutation: Vec<u32> = (0..len as u32).collect();
        for (i, &target) in targets.iter().enumerate() {
            permutation[number(i)] = number(target) as u32;
        }

        // The middle runs layer by layer, so that neighbouring switches are independent.
        let mut switches = Vec::new();
        (0..2).for_each(|first| wire(&mut switches, first, 2, rows / 2, 0));
        let mut order: Vec<usize> = (0..switches.len()).collect();
        order.sort_by_key(|&i| switches[i].0);
        let mut middle = vec![0; order.len()];
        order
            .iter()
            .enumerate()
            .for_each(|(slot, &i)| middle[i] = (rows * layers + slot) * columns);

        let mut controls = Buffer::new((rows * layers + order.len()) * width);
        let mut router = Router {
            controls: &mut controls,
            layers,
            last_layers: len / 2 * layers,
            middle,
            next: 0,
            links: vec![0; 2 * len],
            halves: vec![0; len / 2],
        };
        router.route(&permutation, 0, 0, &mut vec![0; 2 * len + 128]);
        Self { rows, wiring: order.iter().map(|&i| switches[i].1).collect(), controls }
    }
}

/// Lists the switches, with their layers, of a network on `len` rows that are `stride` apart. The
/// order is the one in which [`Router::route`] sets them.
fn wire(switches: &mut Vec<(u32, [u32; 2])>, first: u32, stride: u32, len: usize, depth: u32) {
    let layers = if len > 2 { &[depth, u32::MAX - depth][..] } else { &[depth] };
    for &layer in layers {
        let rows = |k| [first + 2 * k * stride, first + (2 * k + 1) * stride];
        switches.extend((0..len as u32 / 2).map(|k| (layer, rows(k))));
    }
    if len > 2 {
        wire(switches, first, 2 * stride, len.div_ceil(2), depth + 1);
        wire(switches, first + stride, 2 * stride, len / 2, depth + 1);
    }
}

struct Router<'a> {
    controls: &'a mut [u64],
    /// See [`Network::pair_layers`].
    layers: usize,
    /// The first control bit of the last layers.
    last_layers: usize,
    /// The first control bit of each switch of the middle, in the order of [`wire`].
    middle: Vec<usize>,
    /// How many of those the current column has set.
    next: usize,
    /// Room for [`Self::split`].
    links: Vec<u32>,
    /// Its result: for each entry switch, the half that its even bit goes through.
    halves: Vec<u8>,
}

impl Router<'_> {
    /// Routes the subnetwork at `depth` whose least column is `column`.
    fn route(&mut self, permutation: &[u32], depth: usize, column: usize, space: &mut [u32]) {
        let (len, pairs) = (permutation.len(), permutation.as_chunks::<2>().0);
        let (lower, space) = space.split_at_mut(len.div_ceil(2));
        let (upper, space) = space.split_at_mut(len / 2);
        self.split(permutation);
        // Whether each switch is crossed, and where its bits for halves 0 and 1 are going.
        let switches = pairs.iter().zip(&self.halves).enumerate().map(|(k, (pair, &crossed))| {
            let crossed = usize::from(crossed & 1);
            (k, crossed, pair[crossed] as usize, pair[crossed ^ 1] as usize)
        });
        let mut set = |bit: usize, crossed: usize| {
            self.controls[bit / 64] |= (crossed as u64 & 1) << (bit % 64)
        };
        // The control bits of switch k, in one of the pairs' layers.
        let entry = |k: usize| {
            let (shift, place) = (self.layers - 1, k << depth | column);
            place + (((place >> shift) * shift + depth) << shift)
        };
        let exit = |k: usize| self.last_layers + entry(k);

        if depth < self.layers - 1 {
            // From switch k, the first row's bit stays in half k mod 2 and the second row's moves on.
            let cycle = (63 >> depth) | 1;
            let arrival = |k: usize, half: usize| {
                let moves = ((k ^ half) & 1).wrapping_neg();
                (k & !1) ^ (moves & (k ^ (k + 1)) & cycle)
            };
            for (k, crossed, low, high) in switches {
                set(entry(k), crossed ^ k);
                set(exit(low / 2), low ^ (low / 2));
                lower[arrival(k, 0)] = arrival(low / 2, 0) as u32;
                upper[arrival(k, 1)] = arrival(high / 2, 1) as u32;
            }
            self.route(lower, depth + 1, column, space);
            return self.route(upper, depth + 1, column | 1 << depth, space);
        }

        let in_middle = depth >= self.layers;
        let middle = &self.middle[self.next..];
        for (k, crossed, low, high) in switches {
            set(if in_middle { middle[k] + column } else { entry(k) }, crossed);
            (lower[k], upper[k]) = (low as u32 / 2, high as u32 / 2);
            // Half 1 reaches every exit switch, and never the odd bit out.
            set(
                if in_middle { middle[len / 2 + high / 2] + column } else { exit(high / 2) },
                !high,
            );
        }
        if len % 2 == 1 {
            lower[len / 2] = permutation[len - 1] / 2;
        }
        self.next = if in_middle { self.next + len / 2 * 2 } else { 0 };
        for half in [lower, upper] {
            match *half {
                [_] => {}
                [first, _] => {
                    self.controls[(self.middle[self.next] + column) / 64] |=
                        u64::from(first) << (column % 64);
                    self.next += 1;
                }
                _ => self.route(half, depth + 1, column, space),
            }
        }
    }

    /// The looping algorithm: sends the two bits of each entry switch, and of each exit switch,
    /// through different halves. An odd bit out takes half 0.
    fn split(&mut self, permutation: &[u32]) {
        const UNSET: u8 = 2;
        let even = permutation.len().next_multiple_of(2);
        let (sources, followers) = self.links[..2 * even].split_at_mut(even);
        sources[even - 1] = permutation.len() as u32;
        permutation.iter().enumerate().for_each(|(i, &target)| sources[target as usize] = i as u32);
        // A bit's follower shares an entry with the bit that shares its exit, so it takes the same half.
        for &[i, j] in sources.as_chunks().0 {
            (followers[i as usize], followers[j as usize]) = (j ^ 1, i ^ 1);
        }
        let halves = &mut self.halves[..even / 2];
        halves.fill(UNSET);
        let mut left = halves.len();
        while let Some(k) = halves[..left].iter().rposition(|&half| half == UNSET) {
            let mut i = 2 * k;
            loop {
                halves[i / 2] = i as u8 & 1;
                i = followers[i] as usize;
                if i == 2 * k {
                    break;
                }
            }
            left = k;
        }
    }
}

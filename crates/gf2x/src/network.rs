//! A Beneš network, which permutes bits at the speed of vectors: its wiring and its controls.
//!
//! The bits form rows of one vector each, and a switch exchanges two rows' bits in one column. The
//! first layers work on each pair of rows alone: layer l is a switch, after which the second row
//! moves by 2^l columns (a rotation inside each word, or an exchange of words). That sends the two
//! bits of a switch to columns that differ in bit l, which no later layer changes. After all of
//! them, each column of pairs is a small network of its own, and all share one wiring: level l joins
//! the pairs whose numbers differ in bit l. The last layers mirror the first.

use crate::routing::{Settings, Side};
use alloc::vec::Vec;
use pqinv_cpu::bits::Buffer;

/// A permutation of bits, for vectors of one width.
pub(crate) struct Network {
    /// The pairs of rows.
    pub pairs: usize,
    /// The middle, in the order in which it runs.
    pub groups: Vec<Group>,
    /// A vector for each switch, in that order too: the first layers, the middle, and the last.
    pub controls: Buffer,
}

/// Rows that go through up to three levels of the middle, in and out, while they are in registers.
/// The rows just after them then do the same.
#[derive(Clone, Copy)]
pub(crate) struct Group {
    /// The first pair.
    pub first: usize,
    /// The lowest level. The pairs are 2^`level` apart.
    pub level: usize,
    /// How many pairs, from 2 to 8.
    pub len: usize,
    /// How many levels the rows pass on the way in, and on the way out.
    pub entries: usize,
    pub exits: usize,
}

impl Group {
    const LEVELS: usize = 3;
}

impl Network {
    /// How many pairs go through their layers side by side. Any that are left go singly.
    pub const ABREAST: usize = 3;

    /// The layers that a pair of rows goes through alone: one for each bit of a column's number, and
    /// one that picks the row.
    pub const fn pair_layers(width: usize) -> usize {
        (64 * width).ilog2() as usize + 1
    }

    /// The network that moves bit i to `targets[i]`, on vectors of `width` words.
    pub fn new(targets: &[usize], width: usize) -> Self {
        let (pairs, layers) = (targets.len().div_ceil(128 * width), Self::pair_layers(width));
        let (settings, groups) = (Settings::new(targets, pairs, width), groups(pairs));

        // Each switch, as its side, its layer, and its number in that layer.
        let mut switches = Vec::new();
        list_pair_layers(&mut switches, Side::Entry, pairs, 0..layers);
        for (group, row) in groups.iter().flat_map(|group| [(group, 0), (group, 1)]) {
            let entries = (0..group.entries).map(|up| (Side::Entry, up));
            for (side, up) in entries.chain((0..group.exits).rev().map(|up| (Side::Exit, up))) {
                let level = group.level + up;
                for i in (0..group.len).filter(|&i| i >> up & 1 == 0 && i + (1 << up) < group.len) {
                    let pair = group.first + (i << group.level);
                    let number = pair >> (level + 1) << level | pair & ((1 << level) - 1);
                    switches.push((side, layers + level, 2 * number + row));
                }
            }
        }
        list_pair_layers(&mut switches, Side::Exit, pairs, (0..layers).rev());

        let mut controls = Buffer::new(switches.len() * width);
        for (control, (side, layer, number)) in controls.chunks_exact_mut(width).zip(switches) {
            control.copy_from_slice(&settings.layer(side, layer)[number * width..][..width]);
        }
        Self { pairs, groups, controls }
    }
}

fn list_pair_layers(
    switches: &mut Vec<(Side, usize, usize)>,
    side: Side,
    pairs: usize,
    layers: impl Iterator<Item = usize> + Clone,
) {
    let mut first = 0;
    while first < pairs {
        let end = first + if pairs - first < Network::ABREAST { 1 } else { Network::ABREAST };
        switches.extend(layers.clone().flat_map(|l| (first..end).map(move |pair| (side, l, pair))));
        first = end;
    }
}

/// The highest levels make the centre, where the way in and the way out share one pass.
fn groups(pairs: usize) -> Vec<Group> {
    let depth = |len: usize| len.next_power_of_two().ilog2() as usize;
    // The groups of a pass over the levels from `level` to `end`, on the way in.
    let pass = move |level: usize, end: usize| {
        (0..pairs).filter_map(move |first| {
            let offset = first % (1 << end);
            let len = (pairs - first).min((1 << end) - offset).div_ceil(1 << level);
            let group = Group { first, level, len, entries: depth(len), exits: 0 };
            (offset < 1 << level && len > 1).then_some(group)
        })
    };
    let centre = depth(pairs).saturating_sub(Group::LEVELS);
    let outer = (0..centre).step_by(Group::LEVELS);
    let inward: Vec<_> = outer.flat_map(|l| pass(l, centre.min(l + Group::LEVELS))).collect();
    let turning =
        pass(centre, depth(pairs)).map(|group| Group { exits: group.entries - 1, ..group });
    let outward =
        inward.iter().rev().map(|&group| Group { entries: 0, exits: group.entries, ..group });
    inward.iter().copied().chain(turning).chain(outward).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{frobenius::scatter, kernels};
    use pqinv_cpu::Engine;
    use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};

    /// Past 64 pairs, the middle has two passes on each side of its centre.
    #[test]
    fn any_permutation_is_routed_at_every_size() {
        let rng = &mut StdRng::seed_from_u64(1);
        for kernels in Engine::every().into_iter().map(kernels::of) {
            for pairs in (1..=34).chain([63, 64, 65, 81]) {
                let words = 2 * pairs * kernels.width();
                let mut targets: Vec<usize> = (0..64 * words).collect();
                targets.shuffle(rng);
                let [mut a, mut c, mut expected] = [words; 3].map(Buffer::new);
                rng.fill(&mut a[..]);
                kernels.permute(&Network::new(&targets, kernels.width()), &mut c, &a);
                scatter(&mut expected, &a, targets.into_iter());
                assert_eq!(*c, *expected, "{pairs} pairs of {} words", kernels.width());
            }
        }
    }
}

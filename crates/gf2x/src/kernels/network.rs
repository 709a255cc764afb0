//! Runs a Beneš network, which [`crate::network`] describes.

use crate::network::{Group, Network};
use pqinv_cpu::bits::Vector;

/// `c` = the bits of `a`, permuted.
#[inline(always)]
pub(super) fn permute<V: Vector>(t: V::Token, network: &Network, c: &mut [u64], a: &[u64]) {
    let ((c, padding), a) = (V::view_mut(t, c).split_at_mut(2 * network.pairs), V::view(t, a));
    padding.fill(a[0].cleared());
    let (pairs, controls) = (c.as_chunks_mut().0, &mut V::view(t, &network.controls));

    pair_layers::<V, true>(pairs, a.as_chunks().0, controls);
    for group in &network.groups {
        match group.len {
            2 => middle::<V, 2>(pairs, group, controls),
            3 => middle::<V, 3>(pairs, group, controls),
            4 => middle::<V, 4>(pairs, group, controls),
            5 => middle::<V, 5>(pairs, group, controls),
            6 => middle::<V, 6>(pairs, group, controls),
            7 => middle::<V, 7>(pairs, group, controls),
            _ => middle::<V, 8>(pairs, group, controls),
        }
    }
    pair_layers::<V, false>(pairs, &[], controls);
}

#[inline(always)]
fn middle<V: Vector, const N: usize>(pairs: &mut [[V; 2]], group: &Group, controls: &mut &[V]) {
    let pairs = &mut pairs[group.first..];
    for row in [0, 1] {
        let mut rows = [pairs[0][row]; N];
        for i in 1..N {
            rows[i] = pairs[i << group.level][row];
        }
        level::<V, N, 0>(&mut rows, group.entries, controls);
        level::<V, N, 1>(&mut rows, group.entries, controls);
        level::<V, N, 2>(&mut rows, group.entries, controls);
        level::<V, N, 2>(&mut rows, group.exits, controls);
        level::<V, N, 1>(&mut rows, group.exits, controls);
        level::<V, N, 0>(&mut rows, group.exits, controls);
        for i in 0..N {
            pairs[i << group.level][row] = rows[i];
        }
    }
}

/// Level `L` of a group, if that has so many `levels`.
#[inline(always)]
fn level<V: Vector, const N: usize, const L: usize>(
    rows: &mut [V; N],
    levels: usize,
    controls: &mut &[V],
) {
    if 1 << L < N && L < levels {
        let count = (0..N).filter(|i| i >> L & 1 == 1).count();
        for (k, &control) in take(controls, count).iter().enumerate() {
            let i = k + (k >> L << L);
            [rows[i], rows[i + (1 << L)]] = switch([rows[i], rows[i + (1 << L)]], control);
        }
    }
}

/// The first layers, from `input`, or the last, in place. Each layer waits for the one before, so
/// several pairs go side by side.
#[inline(always)]
fn pair_layers<V: Vector, const ENTRY: bool>(
    pairs: &mut [[V; 2]],
    input: &[[V; 2]],
    controls: &mut &[V],
) {
    const ABREAST: usize = Network::ABREAST;
    let (groups, others) = pairs.as_chunks_mut::<ABREAST>();
    for (i, group) in groups.iter_mut().enumerate() {
        let from = if ENTRY { input.as_chunks().0[i] } else { *group };
        *group = side_by_side::<V, ENTRY, ABREAST>(from, controls);
    }
    for (i, pair) in (ABREAST * groups.len()..).zip(others) {
        let from = if ENTRY { input[i] } else { *pair };
        [*pair] = side_by_side::<V, ENTRY, 1>([from], controls);
    }
}

#[inline(always)]
fn side_by_side<V: Vector, const ENTRY: bool, const N: usize>(
    mut pairs: [[V; 2]; N],
    controls: &mut &[V],
) -> [[V; 2]; N] {
    let layers = Network::pair_layers(V::WORDS);
    let controls = take(controls, N * layers).as_chunks::<N>().0;
    // As a loop this is too long for the compiler to unroll, and each move would be a jump.
    macro_rules! steps {
        ($($step:literal)*) => {$(
            if let Some(controls) = controls.get($step) {
                let layer = if ENTRY { $step } else { layers - 1 - $step };
                for (pair, &control) in pairs.iter_mut().zip(controls) {
                    let [a, b] = if ENTRY { switch(*pair, control) } else { *pair };
                    let b = moved(b, layer, ENTRY);
                    *pair = if ENTRY { [a, b] } else { switch([a, b], control) };
                }
            }
        )*};
    }
    steps!(0 1 2 3 4 5 6 7 8 9);
    pairs
}

#[inline(always)]
fn take<'a, V>(controls: &mut &'a [V], count: usize) -> &'a [V] {
    let taken;
    (taken, *controls) = controls.split_at(count);
    taken
}

#[inline(always)]
fn switch<V: Vector>([a, b]: [V; 2], control: V) -> [V; 2] {
    [control.select(b, a), control.select(a, b)]
}

/// A row after a layer's move, forward or back.
#[inline(always)]
fn moved<V: Vector>(row: V, layer: usize, forward: bool) -> V {
    match layer {
        ..6 => row.funnel(row, if forward { 64 - (1 << layer) } else { 1 << layer }),
        6 => row.pick(row, |j| j ^ 1),
        7 if V::WORDS > 2 => row.pick(row, |j| j ^ 2),
        8 if V::WORDS > 4 => row.pick(row, |j| j ^ 4),
        _ => row,
    }
}

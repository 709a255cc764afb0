//! Runs a Beneš network, which [`crate::routing`] describes and sets.

use crate::routing::Network;
use pqinv_cpu::bits::Vector;

/// `c` = the bits of `a`, permuted.
#[inline(always)]
pub(super) fn permute<V: Vector>(t: V::Token, network: &Network, c: &mut [u64], a: &[u64]) {
    let (len, layers) = (network.rows, Network::pair_layers(V::WORDS));
    let ((c, padding), a) = (V::view_mut(t, c).split_at_mut(len), V::view(t, a));
    padding.fill(a[0].cleared());
    let (entry, controls) = V::view(t, &network.controls).split_at(len / 2 * layers);
    let (exit, middle) = controls.split_at(len / 2 * layers);

    pair_layers::<V, true>(c.as_chunks_mut().0, a.as_chunks().0, entry);
    for (&[i, j], &control) in network.wiring.iter().zip(middle) {
        let (i, j) = (i as usize, j as usize);
        [c[i], c[j]] = switch([c[i], c[j]], control);
    }
    pair_layers::<V, false>(c.as_chunks_mut().0, &[], exit);
}

/// The first layers, from `input`, or the last, in place. Each layer waits for the one before, so
/// several pairs go side by side.
#[inline(always)]
fn pair_layers<V: Vector, const ENTRY: bool>(
    pairs: &mut [[V; 2]],
    input: &[[V; 2]],
    controls: &[V],
) {
    let layers = Network::pair_layers(V::WORDS);
    let (groups, others) = pairs.as_chunks_mut::<3>();
    for (i, group) in groups.iter_mut().enumerate() {
        let from = if ENTRY { input.as_chunks().0[i] } else { *group };
        *group = side_by_side::<V, ENTRY, 3>(from, &controls[3 * i * layers..]);
    }
    for (i, pair) in (3 * groups.len()..).zip(others) {
        let from = if ENTRY { input[i] } else { *pair };
        [*pair] = side_by_side::<V, ENTRY, 1>([from], &controls[i * layers..]);
    }
}

#[inline(always)]
fn side_by_side<V: Vector, const ENTRY: bool, const N: usize>(
    mut pairs: [[V; 2]; N],
    controls: &[V],
) -> [[V; 2]; N] {
    let layers = Network::pair_layers(V::WORDS);
    let controls = &controls[..N * layers];
    for step in 0..layers {
        let layer = if ENTRY { step } else { layers - 1 - step };
        for i in 0..N {
            let control = controls[i * layers + layer];
            let [a, b] = if ENTRY { switch(pairs[i], control) } else { pairs[i] };
            let b = moved(b, layer, ENTRY);
            pairs[i] = if ENTRY { [a, b] } else { switch([a, b], control) };
        }
    }
    pairs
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

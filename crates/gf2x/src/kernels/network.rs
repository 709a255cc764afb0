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

    macro_rules! each_layer {
        ($step:ident($pair:expr, $controls:expr): $($layer:literal)*) => {{
            let mut pair = $pair;
            $(pair = $step::<V, $layer>(pair, $controls);)*
            pair
        }};
    }
    let (pairs, _) = c.as_chunks_mut();
    for ((c, a), controls) in pairs.iter_mut().zip(a.as_chunks().0).zip(entry.chunks_exact(layers))
    {
        *c = switch(each_layer!(enter(*a, controls): 0 1 2 3 4 5 6 7 8), controls[layers - 1]);
    }
    for (&[i, j], &control) in network.wiring.iter().zip(middle) {
        [c[i as usize], c[j as usize]] = switch([c[i as usize], c[j as usize]], control);
    }
    for (c, controls) in c.as_chunks_mut().0.iter_mut().zip(exit.chunks_exact(layers)) {
        *c = each_layer!(leave(switch(*c, controls[layers - 1]), controls): 8 7 6 5 4 3 2 1 0);
    }
}

#[inline(always)]
fn switch<V: Vector>([a, b]: [V; 2], control: V) -> [V; 2] {
    [control.select(b, a), control.select(a, b)]
}

#[inline(always)]
fn enter<V: Vector, const LAYER: usize>(pair: [V; 2], controls: &[V]) -> [V; 2] {
    if 1 << LAYER >= 64 * V::WORDS {
        return pair;
    }
    let [a, b] = switch(pair, controls[LAYER]);
    [
        a,
        if LAYER < 6 {
            b.funnel(b, 64 - (1 << LAYER))
        } else {
            b.pick(b, |j| j ^ (1 << LAYER >> 6))
        },
    ]
}

#[inline(always)]
fn leave<V: Vector, const LAYER: usize>([a, b]: [V; 2], controls: &[V]) -> [V; 2] {
    if 1 << LAYER >= 64 * V::WORDS {
        return [a, b];
    }
    let b = if LAYER < 6 { b.funnel(b, 1 << LAYER) } else { b.pick(b, |j| j ^ (1 << LAYER >> 6)) };
    switch([a, b], controls[LAYER])
}

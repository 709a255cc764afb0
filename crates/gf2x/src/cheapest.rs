//! The plan of `auto` at an odd r: of all that apply, the one that costs the fewest word products.
//!
//! Every back end spends its time in proportion to those, so one choice serves them all.

use crate::frobenius::Order;
use crate::kernels::Shape;
use crate::plan::{Chain, short_chain};
use crate::power::{Base, Power};
use crate::subfield::Subfield;
use alloc::boxed::Box;

/// As measured, in word products: for each word, a permutation and the changes of basis around a
/// symmetric product; and an inversion in a subfield.
const PERMUTATION: u64 = 5;
const CONVERSION: u64 = 10;
const SUBFIELD: u64 = 1500;

pub(crate) fn power(r: usize, order: &Order) -> Power {
    let (whole, half) = (Shape::new(r), Shape::new(r / 2));
    let step = |shape: Shape, each_word| shape.word_products + each_word * shape.padded() as u64;
    let cost = |(chain, degree): &(Chain, usize)| {
        let (more_steps, subfield) = if *degree > 1 { (2, SUBFIELD) } else { (0, 0) };
        let steps = chain.steps.len() as u64 + more_steps;
        2 * whole.word_products + steps * step(half, PERMUTATION + CONVERSION) + subfield
    };
    let direct = short_chain(order.all - 1);
    let direct_cost = direct.steps.len() as u64 * step(whole, PERMUTATION);
    match on_the_norm(r, order).min_by_key(cost).filter(|best| cost(best) < direct_cost) {
        Some((chain, degree)) => Power::new(r, chain, norm_over(r, degree)),
        None => Power::new(r, direct, Base::Input),
    }
}

/// Each chain that can invert the norm, with the degree of the subfield that it leads to, or 1.
pub(crate) fn on_the_norm(r: usize, order: &Order) -> impl Iterator<Item = (Chain, usize)> {
    let m = order.symmetric;
    let subfields = Subfield::DEGREES.filter(move |&d| m == r / 2 && m.is_multiple_of(d));
    [1].into_iter()
        .chain(subfields)
        .filter(move |&d| d < m)
        .map(move |d| (short_chain(m / d - 1), d))
}

pub(crate) fn norm_over(r: usize, degree: usize) -> Base {
    if degree == 1 { Base::Norm } else { Base::NormOver(Box::new(Subfield::new(r, degree))) }
}

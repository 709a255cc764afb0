//! Many walks at once: they fill lanes, threads take groups of lanes, and one inversion ends all.

use crate::batch::{Batch, pack, per_lane, unpack};
use crate::cache::cached;
use crate::chain::{Packed, Plain, Route, Stack};
use crate::field::{Field, Value};
use crate::montgomery::{Curve, Point};
use crate::table::Table;
use crate::{Basis, Curves, Degree, Element, Fault, Scalar, Subgroup};
use alloc::{sync::Arc, vec::Vec};
use core::ops::Range;
use pqinv_cpu::Mask;
use zeroize::{Zeroize, Zeroizing};

/// A set of walks of degree ℓ^e.
#[derive(Clone, Copy)]
pub struct Walks<'a> {
    /// ℓ.
    pub degree: Degree,
    /// The first curve and the kernel of each walk.
    pub start: Start<'a>,
    /// The x-coordinates of points that every walk carries along.
    pub carry: &'a [Element],
    /// What is wanted of the last curve.
    pub finish: Finish,
}

/// Where walks start. A kernel of even order must not lie above (0, 0).
#[derive(Clone, Copy)]
pub enum Start<'a> {
    /// Subgroups in the standard basis.
    Standard(&'a [Subgroup]),
    /// Subgroups in one valid, public basis, for which a table is built.
    Shared(&'a Basis, &'a [Subgroup]),
    /// P + \[m\]Q, each in a basis of its own.
    Bases(&'a [(&'a Basis, &'a Scalar)]),

    /// Each curve's coefficient, and the x-coordinate of a generator.
    Generators(&'a [[Element; 2]]),
}

/// What is made affine at the end of a walk, besides the carried points. Each costs an inversion.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    /// The j-invariant.
    Invariant,
    /// The coefficient A.
    Curve,
    /// Both.
    Both,
    /// The j-invariants of the first curve and of the last.
    Ends,
}

/// The end of a walk.
#[derive(Clone, Zeroize)]
pub struct Arrival {
    /// Whether the first curve was smooth and the kernel had order exactly ℓ^e.
    pub valid: Mask,
    smooth: Mask,
    /// The last curve's j-invariant; zero unless it was asked for.
    pub j: Element,
    /// The last curve's coefficient; zero unless it was asked for.
    pub curve: Element,
    /// The first curve's j-invariant; zero unless it was asked for.
    pub first_j: Element,
    /// The images of the carried points.
    pub images: Vec<Element>,
}

impl Arrival {
    /// Why a walk from public values was not valid.
    pub fn check_vartime(&self) -> Result<(), Fault> {
        let fault = if self.smooth.declassify() { Fault::WrongOrder } else { Fault::Singular };
        self.valid.declassify().then_some(()).ok_or(fault)
    }
}

impl Finish {
    /// Which of an [`Arrival`]'s `j`, `curve` and `first_j` are wanted.
    fn wanted(self) -> [bool; 3] {
        [self != Self::Curve, matches!(self, Self::Curve | Self::Both), self == Self::Ends]
    }
}

impl Start<'_> {
    fn len(&self) -> usize {
        match self {
            Self::Standard(subgroups) | Self::Shared(_, subgroups) => subgroups.len(),
            Self::Bases(bases) => bases.len(),
            Self::Generators(generators) => generators.len(),
        }
    }
}

/// A walk's end while it is still projective: the masks and the fractions of its [`Arrival`].
type Pending = ([Mask; 2], Zeroizing<Vec<[Value; 2]>>);

pub(crate) fn walk<F: Field>(
    batch: &Batch<'_, F>,
    sets: &[Walks<'_>],
) -> Vec<Zeroizing<Vec<Arrival>>> {
    let engine = batch.cx.engine;
    let tables = engine.map(sets, |set| {
        let table = |basis: &Basis| Arc::new(Table::new(batch, set.degree, basis));
        match set.start {
            Start::Shared(basis, [_, ..]) => Some(table(basis)),
            Start::Standard([_, ..]) => {
                Some(cached(batch, set.degree, || table(&batch.standard_basis(set.degree))).clone())
            }
            _ => None,
        }
    });
    let groups = sets.iter().zip(&tables).flat_map(|(set, table)| {
        let len = set.start.len();
        (0..len).step_by(F::LANES).map(move |i| (set, table, i..len.min(i + F::LANES)))
    });
    let pending = engine.map(groups.collect::<Vec<_>>(), |(set, table, range)| {
        let tabulated = match set.start {
            Start::Standard(subgroups) | Start::Shared(_, subgroups) => {
                table.as_deref().map(|table| (table, subgroups))
            }
            _ => None,
        };
        Group { batch, set, tabulated, range }.walk()
    });

    let pending: Vec<Pending> = pending.into_iter().flatten().collect();
    let mut fractions = Zeroizing::new(Vec::with_capacity(pending.iter().map(|p| p.1.len()).sum()));
    pending.iter().for_each(|p| fractions.extend_from_slice(&p.1));
    let values = batch.divide(&fractions);

    let zero = batch.single.store();
    let (mut values, mut pending) = (values.iter().map(Value::store), pending.iter());
    let mut arrivals = |set: &Walks<'_>| {
        let arrival = |&([valid, smooth], _): &Pending| {
            let mut next = |wanted: bool| wanted.then(|| values.next()).flatten().unwrap_or(zero);
            let [j, curve, first_j] = set.finish.wanted().map(&mut next);
            Arrival {
                valid,
                smooth,
                j,
                curve,
                first_j,
                images: set.carry.iter().map(|_| next(true)).collect(),
            }
        };
        Zeroizing::new(pending.by_ref().take(set.start.len()).map(arrival).collect())
    };
    sets.iter().map(&mut arrivals).collect()
}

/// The walks of a set that share one vector.
struct Group<'a, F: Field> {
    batch: &'a Batch<'a, F>,
    set: &'a Walks<'a>,
    /// The set's table and subgroups, if it starts from a fixed basis.
    tabulated: Option<(&'a Table<F>, &'a [Subgroup])>,
    range: Range<usize>,
}

impl<F: Field> Group<'_, F> {
    fn walk(&self) -> Vec<Pending> {
        let (lanes, single) = (&self.batch.lanes, &self.batch.single);
        let (torsion, carried) = (self.batch.torsion(self.set.degree), self.set.carry.len());
        let alone = self.range.len() == 1 && F::LANES > 1;
        let routes =
            cached(self.batch, torsion.degree, || [1, F::LANES].map(|n| Route::new(torsion, n)));
        let route = &routes[usize::from(alone)];
        let heights = match self.tabulated {
            Some(_) => Table::<F>::heights(route, carried),
            None => alloc::vec![route.steps],
        };
        let capacity = carried + heights.len() + route.strategy.depth();
        let multiples = |wanted: Vec<Vec<(usize, usize)>>| {
            let from = |(table, all): (&Table<F>, &[Subgroup])| {
                table.multiples(route, &all[self.range.clone()], &wanted)
            };
            self.tabulated.map(from).unwrap_or_default()
        };
        if alone {
            // The lanes hold the heights of the one walk.
            let vectors = multiples(
                heights
                    .chunks(F::LANES)
                    .map(|some| some.iter().map(|&h| (0, h)).collect())
                    .collect(),
            );
            let points =
                vectors.iter().flat_map(|p| unpack([&p.x, &p.z]).into_iter().take(F::LANES));
            let points = Zeroizing::new(
                points.take(heights.len()).map(|[x, z]| Point { x, z }).collect::<Vec<_>>(),
            );
            self.walk_on(
                single,
                route,
                &heights,
                &points,
                &mut Packed::with_capacity(*lanes, capacity),
            )
        } else {
            let points = multiples(
                heights.iter().map(|&h| (0..self.range.len()).map(|i| (i, h)).collect()).collect(),
            );
            self.walk_on(lanes, route, &heights, &points, &mut Plain::with_capacity(capacity))
        }
    }

    /// Walks on the lanes of `G`; `tabulated` has the table's points, if there is one.
    fn walk_on<G: Field>(
        &self,
        lanes: &G,
        route: &Route,
        heights: &[usize],
        tabulated: &[Point<G>],
        stack: &mut dyn Stack<G>,
    ) -> Vec<Pending> {
        let (batch, set, degree) = (self.batch, self.set, self.set.degree);
        let spread = |element: &Element| lanes.spread(&batch.load(element));
        set.carry.iter().rev().for_each(|x| stack.push(&Point::affine(spread(x))));

        tabulated.iter().for_each(|point| stack.push(point));
        let first = match set.start {
            Start::Standard(_) => Curve::affine(&spread(&crate::frame::starting_curve(batch))),
            Start::Shared(basis, _) => Curve::affine(&spread(&basis.curve)),
            Start::Bases(bases) => {
                let bases = &bases[self.range.clone()];
                let curve = Curve::affine(&pack(lanes, bases, |b| batch.load(&b.0.curve)));
                let point =
                    |i: usize| Point::affine(pack(lanes, bases, |b| batch.load(&b.0.points[i])));
                let (points, multipliers) = ([0, 1, 2].map(point), per_lane(bases, |b| *b.1));
                stack.push(&curve.ladder_three_point(points, &multipliers, &route.torsion));
                curve
            }
            Start::Generators(generators) => {
                let part =
                    |i: usize| pack(lanes, &generators[self.range.clone()], |g| batch.load(&g[i]));
                stack.push(&Point::affine(part(1)));
                Curve::affine(&part(0))
            }
        };

        let (last, lowest) = route.walk(first, stack, heights, set.carry.len());
        let smooth = first.is_smooth();
        let valid = smooth & first.has_prime_order(&lowest, degree) & !lowest.x.is_zero();

        let room = || Zeroizing::new(Vec::with_capacity(2 + set.carry.len()));
        let mut pending: Vec<_> =
            (0..self.range.len()).map(|i| ([valid.lane(i), smooth.lane(i)], room())).collect();
        let mut record = |[numerator, denominator]: [G; 2]| {
            let fractions = unpack([&numerator, &denominator]);
            pending.iter_mut().zip(fractions).for_each(|(walk, fraction)| walk.1.push(fraction));
        };
        let ends = [last.j_invariant(), last.coefficient(), first.j_invariant()];
        ends.into_iter().zip(set.finish.wanted()).filter(|end| end.1).for_each(|end| record(end.0));
        for _ in set.carry {
            let image = stack.top();
            stack.pop();
            record([image.x, image.z]);
        }
        pending
    }
}

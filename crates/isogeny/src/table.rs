//! Fixed-base tables: P + \[m\]Q and its multiples by additions alone.
//!
//! Row j holds small multiples of \[B^j\]Q, for a radix B = ℓ^w. The same rows, shifted, give
//! \[B^s\](P + \[m\]Q), so a walk can start from several heights without doubling down to them.
//!
//! The additions are on the Edwards model −x² + y² = 1 + dx²y², whose formula fails only where a
//! sum or difference is at infinity, at a point of order 2 or 4. Sums that involve P have a higher
//! order, and the model is chosen so that no multiple of Q is such a point.

use crate::batch::{Batch, lane_mask, per_lane};
use crate::chain::Route;
use crate::field::{Factor, Field, MAX_LANES, Value, holds};
use crate::montgomery::{Curve, Point};
use crate::{Basis, Degree, Subgroup, Torsion};
use alloc::vec::Vec;
use pqinv_cpu::Mask;
use zeroize::Zeroizing;

/// (X : Y : Z : T), with T = XY/Z.
#[derive(Clone, Copy)]
struct Edwards<F: Field> {
    x: F,
    y: F,
    z: F,
    t: F,
}

/// A point that is ready to be added: (y + x)/2, (y − x)/2 and dxy.
type Addend<F> = [F; 3];

impl<F: Field> Edwards<F> {
    fn map<G: Field>(&self, f: impl Fn(&F) -> G) -> Edwards<G> {
        Edwards { x: f(&self.x), y: f(&self.y), z: f(&self.z), t: f(&self.t) }
    }

    /// Its addend, times Z.
    fn addend(&self, d: &F) -> Addend<F> {
        [self.y.add(&self.x).half(), self.y.sub(&self.x).half(), self.t.mul(d)]
    }

    /// The sum, where `z` is our Z times the addend's. 7M.
    fn add_over(&self, [sum, difference, dxy]: &Addend<F>, z: &F) -> Self {
        let a = self.y.minus(&self.x).mul(difference);
        let b = self.y.plus(&self.x).mul(sum);
        let c = self.t.mul(dxy);
        let (e, f, g, h) = (b.minus(&a), z.minus(&c), z.plus(&c), b.plus(&a));
        Self { x: e.mul(&f), y: g.mul(&h), z: f.mul(&g), t: e.mul(&h) }
    }

    fn add(&self, other: &Self, d: &F) -> Self {
        self.add_over(&other.addend(d), &self.z.mul(&other.z))
    }

    /// 4M + 4S.
    fn double(&self) -> Self {
        let (xx, yy, zz) = (self.x.square(), self.y.square(), self.z.square());
        let (g, h) = (yy.sub(&xx), yy.add(&xx));
        let (e, f) = (self.x.plus(&self.y).square().minus(&h), zz.double().minus(&g));
        Self { x: e.mul(&f), y: g.mul(&h), z: f.mul(&g), t: e.mul(&h) }
    }

    /// \[ℓ^count\] times the point.
    fn multiply(&self, degree: Degree, count: usize, d: &F) -> Self {
        (0..count).fold(*self, |p, _| match degree {
            Degree::Two => p.double(),
            Degree::Three => p.double().add(&p, d),
        })
    }
}

pub(crate) struct Table<F: Field> {
    torsion: Torsion,
    /// Whether the model is that of (−A, −x).
    mirrored: bool,
    /// For each row j, \[B^j\]P and \[B^j\]Q in every lane.
    bases: Vec<[Edwards<F>; 2]>,
    /// For each row and each part of an addend: the multiples of Q across the lanes, and at degree
    /// 3 those of P after them. A kernel of even order is never swapped.
    rows: Vec<[F::Row; 3]>,
}

/// w, the number of factors ℓ in the radix.
fn window(degree: Degree) -> usize {
    match degree {
        Degree::Two => 6,
        Degree::Three => 3,
    }
}

fn radix(degree: Degree) -> usize {
    degree.value().pow(window(degree) as u32)
}

/// The vectors that the multiples 1 to B/2 of one point fill.
fn vectors<F: Field>(degree: Degree) -> usize {
    (radix(degree) / 2).div_ceil(F::LANES)
}

impl<F: Field> Table<F> {
    /// The table of a valid, public basis.
    pub fn new(batch: &Batch<'_, F>, degree: Degree, basis: &Basis) -> Self {
        let torsion = batch.torsion(degree);
        let (mirrored, d, [mut p, q]) = edwards_model(batch, &torsion, basis);
        let spread = |value: &Value| batch.lanes.spread(value);
        let lane = |point: &Edwards<F>, lane: usize| {
            point.map(|part| {
                F::lookup(&F::row(core::slice::from_ref(part)), &[lane as u8; MAX_LANES])
            })
        };
        // The first vector of a row of Q, and of P if it has rows.
        let mut firsts: Vec<Edwards<F>> = ([q, p].iter().take(degree.value() - 1))
            .map(|base| {
                let multiples = core::iter::successors(Some(*base), |m| Some(m.add(base, &d)));
                let multiples: Vec<_> = multiples.take(F::LANES).collect();
                let pack = |part: fn(&Edwards<_>) -> Value| batch.pack(&multiples, part);
                Edwards { x: pack(|m| m.x), y: pack(|m| m.y), z: pack(|m| m.z), t: pack(|m| m.t) }
            })
            .collect();
        let (wide_d, count) = (spread(&d), torsion.exponent.div_ceil(window(degree)));
        let (mut bases, mut entries) = (Vec::new(), Vec::new());
        for _ in 0..count {
            bases.push([p.map(spread), lane(&firsts[0], 0)]);
            p = p.multiply(degree, window(degree), &d);
            for first in &mut firsts {
                let step = lane(first, F::LANES - 1);
                let addend = step.addend(&wide_d);
                entries.push(*first);
                for _ in 1..vectors::<F>(degree) {
                    let last = &entries[entries.len() - 1];
                    entries.push(last.add_over(&addend, &last.z.mul(&step.z)));
                }
                *first = first.multiply(degree, window(degree), &wide_d);
            }
        }
        let addends = normalise(batch, &entries, &wide_d);
        let row = |row: &[Addend<F>]| {
            [0, 1, 2].map(|i| F::row(&row.iter().map(|a| a[i]).collect::<Vec<_>>()))
        };
        Self {
            torsion,
            mirrored,
            bases,
            rows: addends.chunks(addends.len() / count).map(row).collect(),
        }
    }

    /// The heights from which `route` is cheapest, when `scale` of its costs make one of ours.
    pub fn heights(route: &Route, scale: usize) -> Vec<usize> {
        let (e, w) = (route.torsion.exponent, window(route.torsion.degree));
        let count = e.div_ceil(w);
        // A multiple of order 4 or less could meet a point at infinity.
        let offered = (0..count).rev().filter(|row| *row == 0 || e - row * w > 2).map(|row| {
            (route.steps - row * w / route.stride, (count - row) * Route::TABLE_ADDITION * scale)
        });
        route.strategy.starts(&offered.collect::<Vec<_>>())
    }

    /// Gives `take` the multiple of each lane's generator at each of [`Self::heights`].
    pub fn multiples(
        &self,
        route: &Route,
        subgroups: &[Subgroup],
        heights: &[usize],
        take: &mut dyn FnMut(&Point<F>),
    ) {
        let degree = self.torsion.degree;
        let digits = self.recode(subgroups);
        let swapped = lane_mask(per_lane(subgroups, |subgroup| subgroup.swapped.word() as u8));
        let zero = self.bases[0][0].x.zero();
        let half = zero.one().half();
        for height in heights {
            let shift = (route.steps - height) * route.stride / window(degree);
            let [p, q] = &self.bases[shift];
            let pick = |p, q| F::select(swapped, q, p);
            let (x, y) = (pick(&p.x, &q.x), pick(&p.y, &q.y));
            let mut sum = Edwards { x, y, z: pick(&p.z, &q.z), t: pick(&p.t, &q.t) };
            for (row, [index, negative, none]) in self.rows[shift..].iter().zip(digits.iter()) {
                let (negative, none) = (lane_mask(*negative), lane_mask(*none));
                let part = |i: usize, neutral| F::select(none, neutral, &F::lookup(&row[i], index));
                let mut addend = [part(0, &half), part(1, &half), part(2, &zero)];
                let [plus, minus, dxy] = &mut addend;
                F::swap(negative, plus, minus);
                *dxy = F::select(negative, &dxy.neg(), dxy);
                sum = sum.add_over(&addend, &sum.z);
            }
            let z = if self.mirrored { sum.y.sub(&sum.z) } else { sum.z.sub(&sum.y) };
            take(&Point { x: sum.z.add(&sum.y), z });
        }
    }

    /// For each row, the signed digit of each lane: its entry, its sign, and whether it is zero.
    fn recode(&self, subgroups: &[Subgroup]) -> Zeroizing<Vec<[[u8; MAX_LANES]; 3]>> {
        let degree = self.torsion.degree;
        let (radix, other_half) = (radix(degree) as u64, (vectors::<F>(degree) * F::LANES) as u64);
        let mut rows = Zeroizing::new(alloc::vec![[[0; MAX_LANES]; 3]; self.rows.len()]);
        for (lane, subgroup) in subgroups.iter().enumerate() {
            let mut negative = Mask::FALSE;
            for (row, digit) in rows.iter_mut().zip(subgroup.multiplier.digits(radix as usize)) {
                let digit = digit + (negative.word() & 1);
                negative = Mask::less(radix / 2, digit);
                let size = negative.select(radix - digit, digit);
                let none = Mask::is_zero(size);
                let entry =
                    none.select(0, size.wrapping_sub(1)) + subgroup.swapped.select(other_half, 0);
                for (column, value) in row.iter_mut().zip([entry, negative.word(), none.word()]) {
                    column[lane] = value as u8;
                }
            }
        }
        rows
    }
}

/// Whether the model is mirrored, its d, and P and Q on it.
type Model = (bool, Value, [Edwards<Value>; 2]);

fn edwards_model<F: Field>(batch: &Batch<'_, F>, torsion: &Torsion, basis: &Basis) -> Model {
    let (mut a, mut xs) =
        (batch.load(&basis.curve), basis.points.each_ref().map(|x| batch.load(x)));
    let one = a.one();
    // Q lies above (0, 0), so its multiple of order 4 has x = ±1, and x = −1 maps to infinity.
    let mirrored = torsion.degree == Degree::Two && {
        let t =
            Curve::affine(&a).multiply(&Point::affine(xs[1]), Degree::Two, torsion.exponent - 2);
        holds(t.x.add(&t.z).is_zero())
    };
    if mirrored {
        (a, xs) = (a.neg(), xs.map(|x| x.neg()));
    }
    let curve = Curve::affine(&a);
    let [u, v, w] = xs.map(|x| [x.sub(&one), x.add(&one)]);
    let values = batch.divide(&[[curve.minus.neg(), curve.plus], u, v, w]);
    let (d, ys) = (values[0], &values[1..]);
    let square = |y: &Value| [y.square().sub(&one), y.square().mul(&d).add(&one)];
    let squares = batch.divide(&[square(&ys[0]), square(&ys[1])]);
    let [p, q] = [0, 1].map(|i| {
        let x = squares[i].root();
        Edwards { x, y: ys[i], z: one, t: x.mul(&ys[i]) }
    });
    // The roots have arbitrary signs: if ours make P + Q the known difference, turn Q round.
    let sum = p.add(&q, &d);
    let turned = Edwards { x: q.x.neg(), t: q.t.neg(), ..q };
    (mirrored, d, [p, if holds(sum.y.equals(&ys[2].mul(&sum.z))) { turned } else { q }])
}

/// Montgomery's trick down the vectors, and one batch across the lanes.
fn normalise<F: Field>(batch: &Batch<'_, F>, points: &[Edwards<F>], d: &F) -> Vec<Addend<F>> {
    let mut products = Vec::with_capacity(points.len());
    let total = points.iter().fold(batch.lanes.one(), |product, point| {
        products.push(product);
        product.mul(&point.z)
    });
    let lanes = &mut total.unpack()[..F::LANES];
    batch.invert(lanes);
    let mut inverse = batch.lanes.pack(lanes);
    for (product, point) in products.iter_mut().zip(points).rev() {
        (*product, inverse) = (inverse.mul(&*product), inverse.mul(&point.z));
    }
    let scaled = |(point, scale): (&Edwards<F>, &F)| point.addend(d).map(|part| part.mul(scale));
    points.iter().zip(&products).map(scaled).collect()
}

//! A chain of isogenies of degree ℓ^e, walked by a strategy.

use crate::field::{Field, LaneMask, MAX_LANES, Value};
use crate::isogeny::Isogeny;
use crate::montgomery::{Curve, Point};
use crate::strategy::Strategy;
use crate::{Degree, Torsion};
use alloc::vec::Vec;
use zeroize::Zeroizing;

/// The steps of a chain. They have degree 3, or degree 4 with one of degree 2 first if e is odd.
pub(crate) struct Route {
    pub torsion: Torsion,
    pub strategy: Strategy,
    pub steps: usize,
    /// How many factors ℓ one height stands for.
    pub stride: usize,
}

impl Route {
    /// The cost of one addition from a table. Costs count quarters of a product in Fp2.
    pub const TABLE_ADDITION: usize = 32;

    /// A route on which `shared` of the points in hand pass through a step for the price of one.
    pub fn new(torsion: Torsion, shared: usize) -> Self {
        let (stride, multiply, evaluate) = match torsion.degree {
            Degree::Two => (2, 46, 31),
            Degree::Three => (1, 48, 23),
        };
        let steps = torsion.exponent.div_ceil(stride);
        Self { torsion, strategy: Strategy::new(steps, multiply * shared, evaluate), steps, stride }
    }

    /// The degree of step `index`.
    fn degree_of(&self, index: usize) -> usize {
        match self.torsion.degree {
            Degree::Two if index == 0 && self.torsion.exponent % 2 == 1 => 2,
            Degree::Two => 4,
            Degree::Three => 3,
        }
    }

    /// Walks from `curve`. The top of `stack` holds multiples of the kernel's generator, of the
    /// given falling `heights`; the points beneath them are carried to the end. Returns the last
    /// curve, and the multiple of the generator that should have order ℓ.
    pub fn walk<F: Field>(
        &self,
        mut curve: Curve<F>,
        stack: &mut dyn Stack<F>,
        heights: &[usize],
    ) -> (Curve<F>, Point<F>) {
        // Each point is listed by the step at which it is used up.
        let mut ends = heights.to_vec();
        let mut lowest = Point::infinity(&curve.plus);
        for index in 0..self.steps {
            let mut height = ends.last().map_or(1, |end| end - index);
            let mut point = stack.top();
            if height == 1 {
                stack.pop();
                ends.pop();
            }
            while height > 1 {
                let lower = self.strategy.lower(height);
                point = curve.multiply(&point, self.torsion.degree, (height - lower) * self.stride);
                height = lower;
                if height > 1 {
                    stack.push(&point);
                    ends.push(index + height);
                }
            }
            let degree = self.degree_of(index);
            if index == 0 {
                lowest = if degree == 4 { curve.double(&point) } else { point };
            }
            let isogeny;
            (isogeny, curve) = match degree {
                2 => Isogeny::two(&point),
                3 => Isogeny::three(&point),
                _ => Isogeny::four(&point),
            };
            stack.apply(&isogeny);
        }
        (curve, lowest)
    }
}

/// The points in hand during a walk on the lanes of `F`.
pub(crate) trait Stack<F: Field> {
    fn push(&mut self, point: &Point<F>);
    fn top(&self) -> Point<F>;
    fn pop(&mut self);
    fn apply(&mut self, isogeny: &Isogeny<F>);
}

/// For walks that fill the lanes: each point is a vector with one walk in each lane.
pub(crate) struct Plain<F: Field>(Zeroizing<Vec<Point<F>>>);

impl<F: Field> Plain<F> {
    /// Room is made at once, since growing would leave secrets in the old allocation.
    pub fn with_capacity(capacity: usize) -> Self {
        Self(Zeroizing::new(Vec::with_capacity(capacity)))
    }
}

impl<F: Field> Stack<F> for Plain<F> {
    fn push(&mut self, point: &Point<F>) {
        self.0.push(*point);
    }

    fn top(&self) -> Point<F> {
        self.0[self.0.len() - 1]
    }

    fn pop(&mut self) {
        self.0.pop();
    }

    fn apply(&mut self, isogeny: &Isogeny<F>) {
        self.0.iter_mut().for_each(|point| isogeny.apply(point));
    }
}

/// For a walk by itself: it multiplies on one element, and its points share lanes.
pub(crate) struct Packed<F: Field> {
    lanes: F,
    vectors: Plain<F>,
    len: usize,
}

impl<F: Field> Packed<F> {
    pub fn with_capacity(lanes: F, capacity: usize) -> Self {
        Self { lanes, vectors: Plain::with_capacity(capacity.div_ceil(F::LANES)), len: 0 }
    }
}

impl<F: Field> Stack<Value> for Packed<F> {
    fn push(&mut self, point: &Point<Value>) {
        let new = Point { x: self.lanes.spread(&point.x), z: self.lanes.spread(&point.z) };
        match (self.len % F::LANES, self.vectors.0.last_mut()) {
            (lane @ 1..MAX_LANES, Some(top)) => {
                let lane = LaneMask::from_bits(1 << lane);
                top.x = F::select(lane, &new.x, &top.x);
                top.z = F::select(lane, &new.z, &top.z);
            }
            _ => self.vectors.push(&new),
        }
        self.len += 1;
    }

    fn top(&self) -> Point<Value> {
        let (top, lane) = (&self.vectors.0[(self.len - 1) / F::LANES], (self.len - 1) % F::LANES);
        Point { x: top.x.unpack()[lane], z: top.z.unpack()[lane] }
    }

    fn pop(&mut self) {
        self.len -= 1;
        self.vectors.0.truncate(self.len.div_ceil(F::LANES));
    }

    fn apply(&mut self, isogeny: &Isogeny<Value>) {
        self.vectors.apply(&isogeny.convert(|k| self.lanes.spread(k)));
    }
}

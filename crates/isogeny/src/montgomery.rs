//! x-only arithmetic on y² = x³ + Ax² + x, with one curve in each lane. M and S are in Fp2.

use crate::batch::{MAX_LANES, lane_mask};
use crate::{Degree, Scalar, Torsion};
use pqinv_field::fixed::{Fp2, Kernel, LaneMask};
use zeroize::Zeroize;

/// A point up to sign, as (X : Z).
#[derive(Clone, Copy, Zeroize)]
#[zeroize(bound = "")]
pub(crate) struct Point<K: Kernel> {
    pub x: Fp2<K>,
    pub z: Fp2<K>,
}

impl<K: Kernel> Point<K> {
    pub fn affine(x: Fp2<K>) -> Self {
        Self { x, z: Fp2::one(x.kernel()) }
    }

    pub fn infinity(kernel: K) -> Self {
        Self { x: Fp2::one(kernel), z: Fp2::zero(kernel) }
    }

    pub fn is_infinity(&self) -> LaneMask {
        self.z.is_zero()
    }

    pub fn equals(&self, other: &Self) -> LaneMask {
        self.x.mul(&other.z).equals(&other.x.mul(&self.z))
    }

    pub fn swap(mask: LaneMask, a: &mut Self, b: &mut Self) {
        Fp2::swap(mask, &mut a.x, &mut b.x);
        Fp2::swap(mask, &mut a.z, &mut b.z);
    }

    /// The sum, with each coordinate still multiplied by the same one of the difference. 2M + 2S.
    pub fn add_unscaled(&self, other: &Self) -> Self {
        let u = self.x.minus(&self.z).mul(&other.x.plus(&other.z));
        let v = self.x.plus(&self.z).mul(&other.x.minus(&other.z));
        Self { x: u.plus(&v).square(), z: u.minus(&v).square() }
    }

    /// The sum, given a difference that is neither infinity nor (0, 0). 4M + 2S.
    pub fn add(&self, other: &Self, difference: &Self) -> Self {
        let sum = self.add_unscaled(other);
        Self { x: sum.x.mul(&difference.z), z: sum.z.mul(&difference.x) }
    }
}

/// A curve, as (A + 2 : A − 2 : 4).
#[derive(Clone, Copy)]
pub(crate) struct Curve<K: Kernel> {
    pub plus: Fp2<K>,
    pub minus: Fp2<K>,
    /// `None` stands for 1, which saves a product in each doubling.
    four: Option<Fp2<K>>,
}

impl<K: Kernel> Curve<K> {
    pub fn affine(a: &Fp2<K>) -> Self {
        let one = Fp2::one(a.kernel());
        let plus = a.half().add(&one).half();
        Self { plus, minus: plus.sub(&one), four: None }
    }

    pub fn from_plus_and_four(plus: Fp2<K>, four: Fp2<K>) -> Self {
        Self { plus, minus: plus.sub(&four), four: Some(four) }
    }

    pub fn from_plus_and_minus(plus: Fp2<K>, minus: Fp2<K>) -> Self {
        Self { plus, minus, four: Some(plus.sub(&minus)) }
    }

    pub fn is_smooth(&self) -> LaneMask {
        !(self.plus.is_zero() | self.minus.is_zero())
    }

    /// A, as a fraction.
    pub fn coefficient(&self) -> [Fp2<K>; 2] {
        [self.plus.add(&self.minus).double(), self.plus.sub(&self.minus)]
    }

    /// j = 256(A² − 3)³/(A² − 4), as a fraction.
    pub fn j_invariant(&self) -> [Fp2<K>; 2] {
        let [a, c] = self.coefficient().map(|part| part.square());
        let less_three = a.sub(&c.double()).sub(&c);
        let cube = less_three.square().mul(&less_three);
        [cube.mul(&Fp2::from_u64(a.kernel(), 256)), less_three.sub(&c).mul(&c.square())]
    }

    /// 4M + 2S.
    pub fn double(&self, p: &Point<K>) -> Point<K> {
        let (s, d) = (p.x.plus(&p.z).square(), p.x.minus(&p.z).square());
        let scaled;
        let t = match &self.four {
            Some(four) => {
                scaled = d.mul(four);
                &scaled
            }
            None => &d,
        };
        let xz = s.minus(&d);
        Point { x: t.mul(&s), z: xz.mul(&self.plus).plus(t).mul(&xz) }
    }

    /// 8M + 4S.
    pub fn triple(&self, p: &Point<K>) -> Point<K> {
        let (sum, difference) = (p.x.plus(&p.z), p.x.minus(&p.z));
        let (s, d) = (sum.square(), difference.square());
        let (plus_s, minus_d) = (self.plus.mul(&s), self.minus.mul(&d));
        let u = minus_d.mul(&d).sub(&plus_s.mul(&s));
        let w = sum.mul(&difference);
        let v = w.plus(&w).mul(&plus_s.minus(&minus_d));
        Point { x: u.plus(&v).square().mul(&p.x), z: u.minus(&v).square().mul(&p.z) }
    }

    /// \[ℓ^count\]p.
    pub fn multiply(&self, p: &Point<K>, degree: Degree, count: usize) -> Point<K> {
        let once = |p: &Point<K>| match degree {
            Degree::Two => self.double(p),
            Degree::Three => self.triple(p),
        };
        // Two at a time, since each turn of the loop copies the point.
        let mut p = if count % 2 == 1 { once(p) } else { *p };
        for _ in 0..count / 2 {
            p = once(&once(&p));
        }
        p
    }

    /// Whether p has order exactly ℓ.
    pub fn has_prime_order(&self, p: &Point<K>, degree: Degree) -> LaneMask {
        !p.is_infinity() & self.multiply(p, degree, 1).is_infinity()
    }

    /// P + \[m\]Q from P, Q and P − Q, with one m for each lane.
    pub fn ladder_three_point(
        &self,
        [mut sum, mut power, mut rest]: [Point<K>; 3],
        multipliers: &[Scalar; MAX_LANES],
        torsion: &Torsion,
    ) -> Point<K> {
        // Between steps, power = [2^i]Q, sum = P + [m mod 2^i]Q and rest = sum − power.
        for i in 0..torsion.scalar_bits() {
            let bit = bits_at(multipliers, i);
            Point::swap(bit, &mut sum, &mut rest);
            rest = rest.add(&power, &sum);
            Point::swap(bit, &mut sum, &mut rest);
            power = self.double(&power);
        }
        sum
    }

    /// \[m\]p, with one m for each lane.
    pub fn ladder(
        &self,
        p: &Point<K>,
        multipliers: &[Scalar; MAX_LANES],
        torsion: &Torsion,
    ) -> Point<K> {
        let (mut low, mut high) = (Point::infinity(p.x.kernel()), *p);
        for i in (0..torsion.scalar_bits()).rev() {
            let bit = bits_at(multipliers, i);
            Point::swap(bit, &mut low, &mut high);
            (low, high) = (self.double(&low), low.add(&high, p));
            Point::swap(bit, &mut low, &mut high);
        }
        low
    }
}

fn bits_at(scalars: &[Scalar; MAX_LANES], position: usize) -> LaneMask {
    lane_mask(core::array::from_fn(|lane| scalars[lane].bit(position)))
}

/// x³ + Ax² + x.
pub(crate) fn y_squared<K: Kernel>(a: &Fp2<K>, x: &Fp2<K>) -> Fp2<K> {
    x.plus(a).mul(x).plus(&Fp2::one(x.kernel())).mul(x)
}

/// P − Q, from the affine points P and Q.
pub(crate) fn difference<K: Kernel>(
    a: &Fp2<K>,
    [x1, y1]: &[Fp2<K>; 2],
    [x2, y2]: &[Fp2<K>; 2],
) -> Point<K> {
    let z = x1.minus(x2).square();
    Point { x: y1.plus(y2).square().sub(&a.add(x1).plus(x2).mul(&z)), z }
}

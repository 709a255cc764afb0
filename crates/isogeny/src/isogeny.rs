//! One step of a walk: an isogeny of degree 2, 3 or 4, in the models that SIKE's answers fix.
//!
//! A kernel of even order must not lie above (0, 0). After one step none does, since (0, 0) then
//! generates the way back.

use crate::field::{Factor, Field};
use crate::montgomery::{Curve, Point};

/// The constants that map a point. With the kernel at (X : Z), each starts with X − Z and X + Z.
pub(crate) enum Isogeny<F: Field> {
    Two([F; 2]),
    Three([F; 2]),
    Four([F; 3]),
}

impl<F: Field> Isogeny<F> {
    /// For a kernel at x = k, the new A is 2 − 4k². 2S.
    pub fn two(Point { x, z }: &Point<F>) -> (Self, Curve<F>) {
        let zz = z.square();
        (Self::Two([x.sub(z), x.add(z)]), Curve::from_plus_and_four(zz.sub(&x.square()), zz))
    }

    /// The new A + 2 and A − 2 are in the ratio (1 − k)(1 + 3k)³ : (1 + k)(1 − 3k)³. 2M + 3S.
    pub fn three(Point { x, z }: &Point<F>) -> (Self, Curve<F>) {
        let (difference, sum) = (x.sub(z), x.add(z));
        let (d, s, q) = (difference.square(), sum.square(), x.plus(x).square());
        let plus = q.add(&s).double().minus(&d).mul(&s.minus(&q));
        let minus = q.add(&d).double().minus(&s).mul(&d.minus(&q));
        (Self::Three([difference, sum]), Curve::from_plus_and_minus(plus, minus))
    }

    /// The new A is 4k⁴ − 2. 4S.
    pub fn four(Point { x, z }: &Point<F>) -> (Self, Curve<F>) {
        let zz = z.square();
        let curve = Curve::from_plus_and_four(x.square().square(), zz.square());
        (Self::Four([x.sub(z), x.add(z), zz.double().double()]), curve)
    }

    /// Replaces a point by its image: 4M, 4M + 2S and 6M + 2S.
    pub fn apply(&self, p: &mut Point<F>) {
        let (Self::Two([k1, k2]) | Self::Three([k1, k2]) | Self::Four([k1, k2, _])) = self;
        let (sum, difference) = (p.x.plus(&p.z), p.x.minus(&p.z));
        let (u, v) = (sum.mul(k1), difference.mul(k2));
        match self {
            Self::Two(_) => {
                p.x = v.plus(&u).mul(&p.x);
                p.z = v.minus(&u).mul(&p.z);
            }
            Self::Three(_) => {
                p.x = u.plus(&v).square().mul(&p.x);
                p.z = u.minus(&v).square().mul(&p.z);
            }
            Self::Four([.., k3]) => {
                let t = sum.mul(&difference).mul(k3);
                let (s, d) = (u.plus(&v).square(), u.minus(&v).square());
                p.x = t.plus(&s).mul(&s);
                p.z = d.minus(&t).mul(&d);
            }
        }
    }

    /// The same isogeny on other lanes.
    pub fn convert<G: Field>(&self, convert: impl Fn(&F) -> G) -> Isogeny<G> {
        match self {
            Self::Two(k) => Isogeny::Two(k.each_ref().map(convert)),
            Self::Three(k) => Isogeny::Three(k.each_ref().map(convert)),
            Self::Four(k) => Isogeny::Four(k.each_ref().map(convert)),
        }
    }
}

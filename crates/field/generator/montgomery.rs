//! Montgomery arithmetic on lanes, for either kind of multiplier.
//!
//! A *limb* is what the multiplier takes; a *column* is a 64-bit integer that collects products.

use super::graph::{Graph, Range, Value};
use num_bigint::BigInt;

/// How many columns advance together, so that none waits for its last product.
const BLOCK: usize = 5;

/// How a kernel cuts up its numbers and its work.
#[derive(Clone, Copy)]
pub struct Layout {
    /// Bits in a limb.
    pub width: u32,
    pub limbs: usize,
    /// Montgomery's R is 2^(width·rounds).
    pub rounds: usize,
    /// Levels of Karatsuba's method inside a product.
    pub karatsuba: u32,
    /// Whether a product in Fp2 is one routine. Shared steps take less of the instruction cache.
    pub fused: bool,
}

pub struct Field {
    pub p: BigInt,
    pub layout: Layout,
}

impl std::ops::Deref for Field {
    type Target = Layout;

    fn deref(&self) -> &Layout {
        &self.layout
    }
}

impl Field {
    /// The limbs of a number; the last takes all that is left.
    pub fn digits<U: Unit>(&self, number: &BigInt) -> Vec<i128> {
        let (mut rest, mut digits) = (number.clone(), Vec::new());
        let offset = if U::SIGNED { 1i64 << (self.width - 1) } else { 0 };
        for _ in 1..self.limbs {
            let high = (&rest + offset) >> self.width;
            digits.push(rest - (&high << self.width));
            rest = high;
        }
        digits.push(rest);
        digits.iter().map(|digit| digit.try_into().unwrap()).collect()
    }

    /// The top limb of p, rounded down.
    pub fn top(&self) -> i128 {
        (&self.p >> (self.width as usize * (self.limbs - 1))).try_into().unwrap()
    }

    /// How many low limbs of p + 1 are zero.
    pub fn zeros(&self) -> usize {
        ((&self.p + 1u8).trailing_zeros().unwrap() / u64::from(self.width)) as usize
    }

    /// The limbs of a factor that multiplies by 2^power, for a power that may be negative.
    pub fn scaling<U: Unit>(&self, power: i64) -> Vec<u64> {
        let power = power + i64::from(self.width) * self.rounds as i64;
        let mut factor = (BigInt::from(1) << power) % &self.p;
        if U::SIGNED && factor > &self.p / 2 {
            factor -= &self.p;
        }
        self.digits::<U>(&factor).into_iter().map(U::encode).collect()
    }
}

/// A kind of multiplier, and the limbs that suit it.
pub trait Unit: Sized {
    const NAME: &str;
    const LANES: usize;
    const REGISTERS: usize;
    /// How many instructions the scheduler may look ahead.
    const WINDOW: usize;
    /// Whether limbs are signed doubles, and not unsigned integers.
    const SIGNED: bool;

    fn encode(limb: i128) -> u64;
    /// The range of the low limbs of a reduced element, and that of its top limb.
    fn element(f: &Field) -> [Range; 2];
    /// The sum of two limbs.
    fn add(g: &mut Graph, a: Value, b: Value) -> Value;
    /// The difference of two numbers modulo p, without carries.
    fn subtract(g: &mut Graph, f: &Field, a: &[Value], b: &[Value]) -> Vec<Value>;
    /// Whether a limb is too large to enter a product.
    fn too_wide(f: &Field, limb: Range) -> bool;
    /// The same number, with low limbs like those of a reduced element.
    fn tidy(g: &mut Graph, f: &Field, limbs: Vec<Value>) -> Vec<Value>;
    /// A reduced element, from a sum or a difference of two.
    fn shrink(g: &mut Graph, f: &Field, limbs: Vec<Value>) -> Vec<Value>;
    /// `start` plus a sum of products, as what stays in this column and what goes to the next.
    fn column(g: &mut Graph, f: &Field, start: Option<Value>, pairs: &[[Value; 2]]) -> [Value; 2];
    /// Column + carry as a limb and a carry. A signed limb is smallest if it is `centred`.
    fn split(
        g: &mut Graph,
        f: &Field,
        column: Value,
        carry: Option<Value>,
        centred: bool,
    ) -> [Value; 2];
    /// A small column as a limb.
    fn to_limb(g: &mut Graph, column: Value) -> Value;
    /// A reduced element as a positive number in plain unsigned digits.
    fn to_digits(g: &mut Graph, f: &Field, limbs: Vec<Value>) -> Vec<Value>;

    fn constant(g: &mut Graph, limb: i128) -> Value {
        Value::new(g.bits(Self::encode(limb)), Range::exactly(limb))
    }
}

/// Limb by limb, for an `a` that is at least as long as `b`.
pub fn add<U: Unit>(g: &mut Graph, a: &[Value], b: &[Value]) -> Vec<Value> {
    a.iter().enumerate().map(|(i, &a)| b.get(i).map_or(a, |&b| U::add(g, a, b))).collect()
}

/// Turns columns into as many limbs.
pub fn carry_through<U: Unit>(g: &mut Graph, f: &Field, mut columns: Vec<Value>) -> Vec<Value> {
    let (top, mut carry) = (columns.pop(), None);
    for column in &mut columns {
        let [limb, high] = U::split(g, f, *column, carry, true);
        (*column, carry) = (limb, Some(high));
    }
    let top = g.sum([top, carry]).unwrap();
    columns.push(U::to_limb(g, top));
    columns
}

/// The pairs whose product belongs to column `k`.
fn pairs(a: &[Value], b: &[Value], k: usize) -> Vec<[Value; 2]> {
    a.iter().enumerate().filter_map(|(i, &a)| Some([a, *b.get(k.checked_sub(i)?)?])).collect()
}

/// The 2n columns of the product of two numbers of n limbs.
pub fn product<U: Unit>(
    g: &mut Graph,
    f: &Field,
    [a, b]: [&[Value]; 2],
    karatsuba: u32,
) -> Vec<Value> {
    if karatsuba == 0 {
        let (mut columns, mut below) = (Vec::new(), None);
        for k in 0..2 * a.len() - 1 {
            g.rank.block += usize::from(k % BLOCK == 0);
            let [low, high] = U::column(g, f, below, &pairs(a, b, k));
            columns.push(low);
            below = Some(high);
        }
        columns.extend(below);
        return columns;
    }
    let half = a.len().div_ceil(2);
    let [(a0, a1), (b0, b1)] = [a.split_at(half), b.split_at(half)];
    let mut columns = product::<U>(g, f, [a0, b0], karatsuba - 1);
    columns.extend(product::<U>(g, f, [a1, b1], karatsuba - 1));
    let sums = [add::<U>(g, a0, a1), add::<U>(g, b0, b1)];
    let middle = product::<U>(g, f, [&sums[0], &sums[1]], karatsuba - 1);
    // The two middle quarters share one difference.
    for i in 0..half {
        let shared = g.sub(columns[half + i], columns[2 * half + i]);
        let second = g.sub(shared, columns[i]);
        let third = columns.get(3 * half + i).map_or(shared, |&high| g.add(shared, high));
        columns[half + i] = g.add(middle[i], second);
        columns[2 * half + i] = g.sub(middle[half + i], third);
    }
    columns
}

/// The 2n columns of a square: twice the products of two different limbs, and the limbs' squares.
pub fn square<U: Unit>(g: &mut Graph, f: &Field, a: &[Value]) -> Vec<Value> {
    let (mut columns, mut below, mut diagonal) = (Vec::new(), None, None);
    for k in 0..2 * a.len() {
        g.rank.block += usize::from(k % BLOCK == 0);
        let (all, mut column) = (pairs(a, a, k), below.take());
        if all.len() > 1 {
            let [low, high] = U::column(g, f, column, &all[..all.len() / 2]);
            (column, below) = (Some(low), Some(high));
        }
        column = column.map(|column| g.shift_left(column, 1));
        if k % 2 == 0 {
            let [low, high] = U::column(g, f, column, &[[a[k / 2]; 2]]);
            (column, diagonal) = (Some(low), Some(high));
        } else {
            column = g.sum([column, diagonal]);
        }
        columns.extend(column);
    }
    columns
}

/// (x − y)/R modulo p, from columns.
///
/// As p ≡ −1 modulo 2^width, each low limb m is cancelled by adding mp, that is, by dropping it and
/// adding m(p + 1). The low limbs of p + 1 are zero, so that m is not needed for some columns yet.
pub fn reduce<U: Unit>(g: &mut Graph, f: &Field, x: &[Value], y: &[Value]) -> Vec<Value> {
    let digits = f.digits::<U>(&(&f.p + 1));
    let q: Vec<_> = digits[f.zeros()..].iter().map(|&digit| U::constant(g, digit)).collect();
    let (mut limbs, mut below, mut carry) = (Vec::new(), None, None);
    // A fused routine runs two reductions side by side.
    let block = if f.fused { BLOCK / 2 } else { BLOCK };
    for k in 0..f.rounds + f.limbs {
        g.rank.block += usize::from(k % block == f.zeros() % block);
        let mut column = x.get(k).map(|&x| y.get(k).map_or(x, |&y| g.sub(x, y)));
        if !U::SIGNED && k >= f.rounds {
            // One more p makes up for a negative x − y.
            let digit = digits[k - f.rounds] - i128::from(k == f.rounds);
            column = column.map(|column| g.add_constant(column, digit));
        }
        let m = &limbs[..k.min(f.rounds)];
        let terms = k.checked_sub(f.zeros()).map(|k| pairs(m, &q, k)).unwrap_or_default();
        let from_below = below.take();
        if !terms.is_empty() {
            let [low, high] = U::column(g, f, column, &terms);
            (column, below) = (Some(low), Some(high));
        }
        let column = g.sum([column, from_below]).unwrap();
        if k + 1 < f.rounds + f.limbs {
            // The last m decides how large the result is.
            let [limb, high] = U::split(g, f, column, carry, k + 1 >= f.rounds);
            limbs.push(limb);
            carry = Some(high);
        } else {
            let top = g.sum([Some(column), carry]).unwrap();
            limbs.push(U::to_limb(g, top));
        }
    }
    limbs.split_off(f.rounds)
}

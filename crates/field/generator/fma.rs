//! Four lanes of signed limbs, held in doubles. Columns of products are 64-bit integers.
//!
//! The arithmetic is exact when rounding is to nearest, which each entry point makes sure of.

use super::graph::{Graph, Id, Node, Range, Value};
use super::instruction::Op;
use super::montgomery::{Field, Unit};

pub struct Fma;

/// Between 2^52 and 2^53 doubles are the integers, and their bits count up in step. So for x within
/// 2^51 of zero, `MAGIC` + x is rounded to an integer, and its bits are that integer and a bias.
pub const MAGIC: f64 = (3u64 << 51) as f64;

fn two_to(power: u32) -> f64 {
    (1u64 << power) as f64
}

fn exact(id: Id, range: Range) -> Value {
    assert!(range.magnitude() <= 1 << 53, "a double could lose a bit");
    Value::new(id, range)
}

fn fma(g: &mut Graph, a: Id, b: Id, addend: Id) -> Id {
    g.push(Node::Multiply(Op::Fma231, [a, b, addend]))
}

/// How many of these products, from the first, one [`chain`] with this `unit` can take.
fn capacity(pairs: &[[Value; 2]], unit: u32) -> usize {
    let (mut high, mut low) = (0, 0);
    let fits = |[a, b]: &&[Value; 2]| {
        low += 1 << (unit - 1);
        high += (a.range * b.range).magnitude();
        low <= 1 << 51 && high + low <= 1 << (51 + unit)
    };
    pairs.iter().take_while(fits).count()
}

/// A sum of products as low + high·2^unit.
///
/// `high` starts at `MAGIC`·2^unit, so that each product is rounded to a multiple of 2^unit as it
/// is added. A subtraction shows what was added, and a second FMA gives the exact remainder.
fn chain(g: &mut Graph, pairs: &[[Value; 2]], unit: u32) -> [Value; 2] {
    let start = MAGIC * two_to(unit);
    let (mut high, mut low) = (g.bits(start.to_bits()), None);
    let (mut high_range, mut low_range) = (Range(0, 0), Range(0, 0));
    for [a, b] in pairs {
        g.rank.row.0 = Some(b.id);
        // The first remainder brings `MAGIC` with it, for free.
        let before = if low.is_some() { high } else { g.bits((start + MAGIC).to_bits()) };
        high = fma(g, a.id, b.id, high);
        let added = g.binary(Op::FloatSub, before, high);
        let remainder = fma(g, a.id, b.id, added);
        low = Some(low.map_or(remainder, |low| g.binary(Op::FloatAdd, low, remainder)));
        high_range = high_range + (a.range * b.range).round(unit);
        low_range = low_range + Range::around_zero(1 << (unit - 1));
    }
    g.rank.row.0 = None;
    assert!(high_range.hull(low_range).magnitude() <= 1 << 51);
    [
        Value { id: low.unwrap(), range: low_range, bias: MAGIC.to_bits() },
        Value { id: high, range: high_range, bias: start.to_bits() },
    ]
}

/// Splits column + carry into its low `width` bits, as an integer with a bias, and the carry out.
/// If `offset` is given, the low part lies in [−offset, 2^width − offset).
fn cut(
    g: &mut Graph,
    width: u32,
    mut column: Value,
    carry: Option<Value>,
    offset: Option<u64>,
) -> [Value; 2] {
    // AVX2 shifts only unsigned numbers, so the bias must keep the sum from wrapping.
    let (range, bias) = carry.map_or((Range(0, 0), 0), |carry| (carry.range, carry.bias));
    let (range, bias) = (range + column.range, bias.wrapping_add(column.bias));
    if offset.is_some() || !(range + Range::exactly(bias.into())).within(Range(0, u64::MAX.into()))
    {
        let change = ((1 << 63) + offset.unwrap_or(0)).wrapping_sub(bias);
        column.id = g.with(Op::Add, column.id, change);
        column.bias = column.bias.wrapping_add(change);
    }
    let (sum, mask) = (g.sum([Some(column), carry]).unwrap(), (1 << width) - 1);
    let offset = Range::exactly((sum.bias & mask).into());
    let high = g.push(Node::Shift(Op::ShiftRight, sum.id, width));
    let low = g.with(Op::And, sum.id, mask);
    [
        Value { id: low, range: Range(0, mask.into()) - offset, bias: sum.bias & mask },
        Value { id: high, range: (sum.range + offset).floor(width), bias: sum.bias >> width },
    ]
}

impl Unit for Fma {
    const NAME: &str = "Fma";
    const LANES: usize = 4;
    const REGISTERS: usize = 16;
    // Ranks keep the chains apart, and there are no registers to spare for more.
    const WINDOW: usize = 1;
    const SIGNED: bool = true;

    fn encode(limb: i128) -> u64 {
        assert!(limb.abs() <= 1 << 53);
        (limb as f64).to_bits()
    }

    fn element(f: &Field) -> [Range; 2] {
        // The slack is for the carry that `tidy` adds to a limb after it has trimmed it.
        [(1 << (f.width - 1)) + 4, f.top() * 5 / 8].map(Range::around_zero)
    }

    fn add(g: &mut Graph, a: Value, b: Value) -> Value {
        exact(g.binary(Op::FloatAdd, a.id, b.id), a.range + b.range)
    }

    fn subtract(g: &mut Graph, _: &Field, a: &[Value], b: &[Value]) -> Vec<Value> {
        let limb =
            |(a, b): (&Value, &Value)| exact(g.binary(Op::FloatSub, a.id, b.id), a.range - b.range);
        a.iter().zip(b).map(limb).collect()
    }

    fn too_wide(_: &Field, _: Range) -> bool {
        false
    }

    fn tidy(g: &mut Graph, f: &Field, mut limbs: Vec<Value>) -> Vec<Value> {
        // No limb waits for its neighbour: each is trimmed, and then takes the carry from below.
        let rounder = (MAGIC * two_to(f.width)).to_bits();
        let scale = g.bits(two_to(f.width).recip().to_bits());
        let mut below: Option<(Id, Range)> = None;
        for (i, limb) in limbs.iter_mut().enumerate() {
            let carry = below.take();
            if i + 1 < f.limbs {
                let rounded = g.with(Op::FloatAdd, limb.id, rounder);
                let excess = g.with(Op::FloatSub, rounded, rounder);
                below = Some((excess, limb.range.round(f.width)));
                let trimmed = g.binary(Op::FloatSub, limb.id, excess);
                *limb = exact(trimmed, Range::around_zero(1 << (f.width - 1)));
            }
            if let Some((excess, range)) = carry {
                *limb = exact(fma(g, excess, scale, limb.id), limb.range + range);
            }
        }
        limbs
    }

    fn shrink(g: &mut Graph, f: &Field, mut limbs: Vec<Value>) -> Vec<Value> {
        // q is the top limb over that of p, to the nearest integer; −qp is q − q(p + 1).
        let (top, digits) = (f.limbs - 1, f.digits::<Self>(&(&f.p + 1)));
        let (inverse, magic) = ((digits[top] as f64).recip().to_bits(), MAGIC.to_bits());
        let [inverse, rounder] = [g.bits(inverse), g.bits(magic)];
        let rounded = fma(g, limbs[top].id, inverse, rounder);
        let most = (2 * limbs[top].range.magnitude() + digits[top] + 2) / (2 * digits[top]);
        let q = exact(g.with(Op::FloatSub, rounded, magic), Range::around_zero(most));
        limbs[0] = Self::add(g, limbs[0], q);
        for (limb, digit) in limbs.iter_mut().zip(&digits).filter(|(_, digit)| **digit != 0) {
            let factor = g.bits(Self::encode(-digit));
            let range = limb.range - q.range * Range::exactly(*digit);
            *limb = exact(fma(g, q.id, factor, limb.id), range);
        }
        // Intervals cannot see that q follows the top limb. The inverse is off by a 2^53rd at most.
        limbs[top].range = Range::around_zero(digits[top] / 2 + 2);
        Self::tidy(g, f, limbs)
    }

    fn column(g: &mut Graph, f: &Field, start: Option<Value>, pairs: &[[Value; 2]]) -> [Value; 2] {
        // A larger unit holds larger products, but fewer of them, and costs a shift.
        let chains = |unit: u32| {
            let (mut rest, mut chains) = (pairs, Vec::new());
            while !rest.is_empty() {
                let count = std::num::NonZero::new(capacity(rest, unit))?;
                chains.push(rest.split_off(..count.get())?);
            }
            Some((unit, chains))
        };
        let (unit, chains) = (f.width..=51)
            .filter_map(chains)
            .min_by_key(|(_, chains)| chains.len())
            .expect("a product is too large for any unit");
        let parts: Vec<_> = chains.into_iter().map(|pairs| chain(g, pairs, unit)).collect();
        let low = g.sum([start].into_iter().chain(parts.iter().map(|part| Some(part[0]))));
        let high = g.sum(parts.iter().map(|part| Some(part[1]))).unwrap();
        [low.unwrap(), g.shift_left(high, unit - f.width)]
    }

    fn split(
        g: &mut Graph,
        f: &Field,
        column: Value,
        carry: Option<Value>,
        centred: bool,
    ) -> [Value; 2] {
        let [low, carry] = cut(g, f.width, column, carry, centred.then_some(1 << (f.width - 1)));
        let shifted = g.with(Op::Or, low.id, MAGIC.to_bits());
        [exact(g.with(Op::FloatSub, shifted, MAGIC.to_bits() + low.bias), low.range), carry]
    }

    fn to_limb(g: &mut Graph, column: Value) -> Value {
        assert!(column.range.magnitude() <= 1 << 51);
        let shifted = g.with(Op::Add, column.id, MAGIC.to_bits().wrapping_sub(column.bias));
        exact(g.with(Op::FloatSub, shifted, MAGIC.to_bits()), column.range)
    }

    fn to_digits(g: &mut Graph, f: &Field, limbs: Vec<Value>) -> Vec<Value> {
        let (mut digits, mut carry) = (Vec::new(), None);
        // With p added the value is positive.
        for (limb, digit) in limbs.iter().zip(f.digits::<Self>(&f.p)) {
            let range = limb.range + Range::exactly(digit);
            assert!(range.magnitude() <= 1 << 51);
            let id = g.with(Op::FloatAdd, limb.id, (MAGIC + digit as f64).to_bits());
            let column = Value { id, range, bias: MAGIC.to_bits() };
            if digits.len() + 1 < f.limbs {
                let [low, high] = cut(g, f.width, column, carry, Some(0));
                digits.push(low);
                carry = Some(high);
            } else {
                let top = g.sum([Some(column), carry]).unwrap();
                digits.push(Value::new(g.with(Op::Sub, top.id, top.bias), top.range));
            }
        }
        digits
    }
}

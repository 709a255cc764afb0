//! Eight lanes of unsigned limbs, multiplied 52 bits at a time.

use super::graph::{Graph, Node, Range, Value};
use super::instruction::Op;
use super::montgomery::{Field, Unit, carry_through};

pub struct Ifma;

/// What the multiplier reads of an operand, and the size of each half of a product.
const FACTOR: Range = Range(0, (1 << 52) - 1);

/// `sum` plus one half of a product.
fn multiply(g: &mut Graph, op: Op, [a, b]: [Value; 2], sum: Option<Value>) -> Value {
    assert!(a.range.within(FACTOR) && b.range.within(FACTOR), "a factor could lose a bit");
    let sum = sum.unwrap_or_else(|| Value::new(g.push(Node::Zero), Range(0, 0)));
    let half = if op == Op::MulLow { FACTOR } else { (a.range * b.range).floor(52) };
    Value::new(g.push(Node::Multiply(op, [a.id, b.id, sum.id])), sum.range + half)
}

impl Unit for Ifma {
    const NAME: &str = "Ifma";
    const LANES: usize = 8;
    const REGISTERS: usize = 32;
    const WINDOW: usize = 80;
    const SIGNED: bool = false;

    fn encode(limb: i128) -> u64 {
        limb as u64
    }

    fn element(f: &Field) -> [Range; 2] {
        [Range(0, (1 << f.width) - 1), Range(0, f.top() * 23 / 8)]
    }

    fn add(g: &mut Graph, a: Value, b: Value) -> Value {
        g.add(a, b)
    }

    fn subtract(g: &mut Graph, f: &Field, a: &[Value], b: &[Value]) -> Vec<Value> {
        // A multiple of p, in which each limb has borrowed from the next, keeps every limb positive.
        let mut digits = f.digits::<Self>(&(&f.p * (b[f.limbs - 1].range.1 / f.top() + 1)));
        for i in 0..f.limbs - 1 {
            while digits[i] < b[i].range.1 {
                digits[i] += 1 << f.width;
                digits[i + 1] -= 1;
            }
        }
        let limb = |i: usize| {
            let raised = g.add_constant(a[i], digits[i]);
            g.sub(raised, b[i])
        };
        (0..f.limbs).map(limb).collect()
    }

    fn too_wide(f: &Field, limb: Range) -> bool {
        limb.1 << f.karatsuba > FACTOR.1
    }

    fn tidy(g: &mut Graph, f: &Field, limbs: Vec<Value>) -> Vec<Value> {
        carry_through::<Self>(g, f, limbs)
    }

    fn shrink(g: &mut Graph, f: &Field, mut limbs: Vec<Value>) -> Vec<Value> {
        // q is the top limb over that of p, never too large; −qp is q − q(p + 1).
        let (top, inverse) = (limbs[f.limbs - 1], (1 << 52) / (f.top() + 1));
        let factor = Self::constant(g, inverse);
        let q = multiply(g, Op::MulHigh, [top, factor], None);
        limbs[0] = g.add(limbs[0], q);
        let mut below = None;
        for (i, digit) in f.digits::<Self>(&(&f.p + 1)).into_iter().enumerate().skip(f.zeros()) {
            let pair = [q, Self::constant(g, digit)];
            let [low, high] = Self::column(g, f, below, &[pair]);
            limbs[i] = g.sub(limbs[i], low);
            below = Some(high);
        }
        assert!(below.unwrap().range.1 == 0 && limbs.len() == f.limbs);
        // Intervals cannot see that q follows the top limb. As no limb was negative, qp is at most
        // the value; and q falls short by less than 2, because the inverse is this precise.
        assert!(top.range.0 >= 0 && inverse > 2 * (q.range.1 + 2));
        let mut limbs = Self::tidy(g, f, limbs);
        limbs[f.limbs - 1].range = Range(0, 2 * f.top());
        limbs
    }

    fn column(g: &mut Graph, f: &Field, start: Option<Value>, pairs: &[[Value; 2]]) -> [Value; 2] {
        let (mut low, mut high) = (start, None);
        for &pair in pairs {
            high = Some(multiply(g, Op::MulHigh, pair, high));
            low = Some(multiply(g, Op::MulLow, pair, low));
        }
        [low.unwrap(), g.shift_left(high.unwrap(), 52 - f.width)]
    }

    fn split(g: &mut Graph, f: &Field, column: Value, carry: Option<Value>, _: bool) -> [Value; 2] {
        let (sum, mask) = (g.sum([Some(column), carry]).unwrap(), (1 << f.width) - 1);
        let high = g.push(Node::Shift(Op::ShiftSigned, sum.id, f.width));
        [
            Value::new(g.with(Op::And, sum.id, mask), Range(0, mask.into())),
            Value::new(high, sum.range.floor(f.width)),
        ]
    }

    fn to_limb(_: &mut Graph, column: Value) -> Value {
        column
    }

    fn to_digits(_: &mut Graph, _: &Field, limbs: Vec<Value>) -> Vec<Value> {
        limbs
    }
}

//! The operations of a lane kernel, as sequences of steps, and the proof that their bounds close.

use super::allocate::allocate;
use super::graph::{Graph, Range, Value};
use super::instruction::{Instruction, Place, Space};
use super::montgomery::{Field, Unit, add, carry_through, product, reduce, square};
use super::schedule::schedule;
use std::collections::HashMap;

/// A function of two numbers, or of only the first.
#[derive(Clone, Copy, Debug)]
enum Step {
    /// From elements to an element.
    Add,
    Sub,
    /// From elements to a lazy sum.
    Plus,
    Minus,
    /// From lazy sums to a factor.
    InnerPlus,
    InnerMinus,
    /// From factors to columns.
    Product,
    /// From columns, or from the difference of two sets of them, to an element.
    Reduce,
    ReduceDifference,
    /// From an element to an element.
    Square,
    /// From the digits of a number below 2p to a factor.
    FromDigits,
    /// From an element to the digits of a number below 4p.
    ToDigits,
}

impl Step {
    fn apply<U: Unit>(self, g: &mut Graph, f: &Field, x: &[Value], y: &[Value]) -> Vec<Value> {
        let limbs = match self {
            Self::Add | Self::Plus | Self::InnerPlus => add::<U>(g, x, y),
            Self::Sub | Self::Minus | Self::InnerMinus => U::subtract(g, f, x, y),
            Self::Product => product::<U>(g, f, [x, y], f.karatsuba),
            Self::Reduce => reduce::<U>(g, f, x, &[]),
            Self::ReduceDifference => reduce::<U>(g, f, x, y),
            Self::Square => {
                let columns = square::<U>(g, f, x);
                reduce::<U>(g, f, &columns, &[])
            }
            Self::FromDigits => carry_through::<U>(g, f, x.to_vec()),
            Self::ToDigits => U::to_digits(g, f, x.to_vec()),
        };
        let wide = || limbs.iter().any(|limb| U::too_wide(f, limb.range));
        match self {
            Self::Add | Self::Sub => U::shrink(g, f, limbs),
            Self::Plus | Self::Minus => U::tidy(g, f, limbs),
            Self::InnerPlus | Self::InnerMinus if wide() => U::tidy(g, f, limbs),
            _ => limbs,
        }
    }
}

/// A step or a routine, and the places of its result and its two operands.
type Call<T> = (T, [Place; 3]);

/// The range and the bias of each limb or column of a number.
pub type Bounds = Vec<(Range, u64)>;

pub struct Routine {
    pub name: String,
    pub code: Vec<Instruction>,
}

/// An operation that Rust calls.
pub struct Entry {
    pub name: &'static str,
    /// 1 in Fp, and 2 in Fp2.
    pub parts: usize,
    /// Routines go by name.
    pub calls: Vec<Call<String>>,
}

pub struct Kernel {
    pub field: Field,
    pub graph: Graph,
    pub routines: Vec<Routine>,
    pub entries: Vec<Entry>,
    pub element: Bounds,
    pub sum: Bounds,
}

fn bounds([low, top]: [Range; 2], limbs: usize) -> Bounds {
    (1..=limbs).map(|i| (if i < limbs { low } else { top }, 0)).collect()
}

fn bounds_of(values: &[Value]) -> Bounds {
    values.iter().map(|value| (value.range, value.bias)).collect()
}

fn hull(all: &[&Bounds]) -> Bounds {
    let limb = |i: usize| all.iter().map(|bounds| bounds[i].0).reduce(Range::hull).unwrap();
    (0..all[0].len()).map(|i| (limb(i), 0)).collect()
}

fn check(name: &str, found: &Bounds, allowed: &Bounds) {
    for (i, (found, allowed)) in found.iter().zip(allowed.iter().cycle()).enumerate() {
        let fits = found.0.within(allowed.0) && found.1 == allowed.1;
        assert!(fits, "limb {i} of {name} is in {found:?}, and should be in {allowed:?}");
    }
}

impl Kernel {
    /// Builds every routine for the widest operands that it can meet, and checks that what comes
    /// out of an operation may go into the next.
    pub fn new<U: Unit>(field: Field) -> Self {
        let (n, top, digit) = (field.limbs, field.top(), Range(0, (1 << field.width) - 1));
        let element = bounds(U::element(&field), n);
        let (graph, routines, entries) = Default::default();
        let mut kernel =
            Self { field, graph, routines, entries, element: element.clone(), sum: Vec::new() };
        let mut build = |step, operands: &Bounds| kernel.routine::<U>(step, operands);

        let sum = hull(&[&element, &build(Step::Plus, &element), &build(Step::Minus, &element)]);
        let imported = build(Step::FromDigits, &bounds([digit, Range(0, 2 * top + 1)], n));
        let inner = [build(Step::InnerPlus, &sum), build(Step::InnerMinus, &sum)];
        let columns = build(Step::Product, &hull(&[&sum, &imported, &inner[0], &inner[1]]));
        check("a product", &build(Step::Reduce, &columns), &element);
        check("a difference of products", &build(Step::ReduceDifference, &columns), &element);
        check("a square", &build(Step::Square, &element), &element);
        check("a sum", &build(Step::Add, &element), &element);
        check("a difference", &build(Step::Sub, &element), &element);
        let exported = bounds([digit, Range(0, 4 * top - 1)], n);
        check("an export", &build(Step::ToDigits, &element), &exported);

        kernel.sum = sum;
        kernel.define::<U>();
        let calls = || kernel.entries.iter().flat_map(|entry| &entry.calls);
        kernel.routines.retain(|routine| calls().any(|(name, _)| *name == routine.name));
        kernel
    }

    /// Lists the operations.
    fn define<U: Unit>(&mut self) {
        use Step::*;
        let n = self.field.limbs as u16;
        let parts = |space| [Place(space, 0), Place(space, n)];
        let [[re, im], [a0, a1], [b0, b1]] = [Space::Output, Space::Left, Space::Right].map(parts);
        let [s, t, u, x, y, z] = [0, 1, 2, 3, 5, 7].map(|i| Place(Space::Scratch, i * n));
        // Limbs enter and leave in the Montgomery form of the one-element kernel.
        let r = i64::from(self.field.width) * self.field.rounds as i64;
        let change = r - self.field.p.bits().next_multiple_of(64) as i64;
        let [half, import, export] =
            [-1, change, -change].map(|power| self.graph.table(&self.field.scaling::<U>(power)));
        let mul = |out, a, b| [(Product, [x, a, b]), (Reduce, [out, x, x])];

        self.entry("ADD", 1, &[(Add, [re, a0, b0])]);
        self.entry("SUB", 1, &[(Sub, [re, a0, b0])]);
        self.entry("MUL", 1, &mul(re, a0, b0));
        self.entry("SQUARE", 1, &[(Square, [re, a0, a0])]);
        self.entry("HALF", 1, &mul(re, a0, half));
        self.entry("IMPORT", 1, &[&[(FromDigits, [s, a0, a0])], &mul(re, s, import)[..]].concat());
        self.entry("EXPORT", 1, &[&mul(s, a0, export)[..], &[(ToDigits, [re, s, s])]].concat());
        for (name, step) in [("ADD2", Add), ("SUB2", Sub), ("PLUS", Plus), ("MINUS", Minus)] {
            self.entry(name, 2, &[(step, [re, a0, b0]), (step, [im, a1, b1])]);
        }
        // Gauss's three products: each part is a difference of two, so their biases cancel.
        let mul2 = [
            (InnerPlus, [s, a0, a1]),
            (InnerPlus, [t, b0, b1]),
            (InnerMinus, [u, b0, b1]),
            (Product, [x, s, b0]),
            (Product, [y, a1, t]),
            (Product, [z, a0, u]),
            (ReduceDifference, [re, x, y]),
            (ReduceDifference, [im, x, z]),
        ];
        let square2 = [
            (InnerPlus, [s, a0, a0]),
            (InnerPlus, [t, a0, a1]),
            (InnerMinus, [u, a0, a1]),
            (Product, [x, t, u]),
            (Product, [y, s, a1]),
            (Reduce, [re, x, x]),
            (Reduce, [im, y, y]),
        ];
        for (name, steps) in [("MUL2", &mul2[..]), ("SQUARE2", &square2)] {
            if self.field.fused {
                self.fused::<U>(name, steps);
            } else {
                self.entry(name, 2, steps);
            }
        }
    }

    fn entry(&mut self, name: &'static str, parts: usize, steps: &[Call<Step>]) {
        let calls = steps.iter().map(|(step, places)| (format!("{step:?}"), *places)).collect();
        self.entries.push(Entry { name, parts, calls });
    }

    fn inputs(&mut self, Place(space, start): Place, bounds: &Bounds) -> Vec<Value> {
        let input =
            |(i, &(range, bias))| Value { id: self.graph.input(Place(space, i)), range, bias };
        (start..).zip(bounds).map(input).collect()
    }

    /// Makes a routine of one step, and returns the bounds of its result.
    fn routine<U: Unit>(&mut self, step: Step, operands: &Bounds) -> Bounds {
        let [x, y] = [Space::Left, Space::Right].map(|side| self.inputs(Place(side, 0), operands));
        let result = step.apply::<U>(&mut self.graph, &self.field, &x, &y);
        self.finish::<U>(format!("{step:?}"), &result)
    }

    /// Makes an operation on lazy sums out of one routine that does all its steps.
    fn fused<U: Unit>(&mut self, name: &'static str, steps: &[Call<Step>]) {
        let (sum, mut known) = (self.sum.clone(), HashMap::<_, Vec<Value>>::new());
        let mut reductions = None;
        for &(step, [out, x, y]) in steps {
            if let Step::Reduce | Step::ReduceDifference = step {
                // The two reductions share their blocks, so that each fills the other's pauses.
                self.graph.rank = *reductions.get_or_insert(self.graph.rank);
            }
            let [x, y] =
                [x, y].map(|at| known.get(&at).cloned().unwrap_or_else(|| self.inputs(at, &sum)));
            known.insert(out, step.apply::<U>(&mut self.graph, &self.field, &x, &y));
        }
        let parts = [0, self.field.limbs as u16].map(|at| &known[&Place(Space::Output, at)][..]);
        check(name, &self.finish::<U>(name.into(), &parts.concat()), &self.element);
        let places = [Space::Output, Space::Left, Space::Right].map(|space| Place(space, 0));
        self.entries.push(Entry { name, parts: 2, calls: vec![(name.into(), places)] });
    }

    fn finish<U: Unit>(&mut self, name: String, result: &[Value]) -> Bounds {
        let nodes = std::mem::take(&mut self.graph.nodes);
        let outputs: Vec<_> = result.iter().map(|value| value.id).collect();
        let order = schedule(&nodes, std::mem::take(&mut self.graph.ranks), U::WINDOW);
        self.routines
            .push(Routine { name, code: allocate(&nodes, &order, &outputs, U::REGISTERS) });
        bounds_of(result)
    }
}

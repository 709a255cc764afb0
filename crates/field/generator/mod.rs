//! Writes each kernel as Rust source: naked functions, and instruction lists for the model.
//!
//! A lane kernel starts as formulas ([`montgomery`]) over one kind of multiplier ([`fma`],
//! [`ifma`]), which [`kernel`] strings together. They fill a [`graph`], in which every value has a
//! proved range, so that a kernel which could overflow does not build. [`schedule`] orders the
//! graph, [`allocate`] gives it registers, and [`emit`] prints it. [`adx`] stands apart.

mod adx;
mod allocate;
mod emit;
mod fma;
mod graph;
mod ifma;
#[path = "../src/fixed/lanes/instruction.rs"]
mod instruction;
mod kernel;
mod montgomery;
mod schedule;

use kernel::Kernel;
use montgomery::{Field, Layout, Unit};
use num_bigint::BigInt;
use std::{fs, io, path::Path};

/// p = 2^a·3^b − 1, and the layouts that measured fastest for it.
struct Prime {
    name: &'static str,
    a: usize,
    b: u32,
    fma: Layout,
    ifma: Layout,
}

const fn layout(width: u32, limbs: usize, rounds: usize, karatsuba: u32, fused: bool) -> Layout {
    Layout { width, limbs, rounds, karatsuba, fused }
}

#[rustfmt::skip]
const PRIMES: [Prime; 4] = [
    Prime { name: "P434", a: 216, b: 137, fma: layout(49, 9, 9, 1, true), ifma: layout(49, 9, 9, 1, true) },
    Prime { name: "P503", a: 250, b: 159, fma: layout(47, 11, 11, 2, false), ifma: layout(51, 10, 10, 1, false) },
    Prime { name: "P610", a: 305, b: 192, fma: layout(48, 13, 13, 2, false), ifma: layout(52, 12, 12, 0, false) },
    Prime { name: "P751", a: 372, b: 239, fma: layout(47, 16, 17, 3, false), ifma: layout(51, 15, 15, 1, false) },
];

fn lane_source<U: Unit>(name: &str, p: &BigInt, layout: Layout) -> String {
    emit::source::<U>(name, Kernel::new::<U>(Field { p: p.clone(), layout }))
}

/// Writes `adx.rs` and `lanes.rs`.
pub fn write(folder: &Path) -> io::Result<()> {
    let (mut single, mut lanes) = (String::new(), String::new());
    for Prime { name, a, b, fma, ifma } in PRIMES {
        let p = (BigInt::from(3).pow(b) << a) - 1;
        single += &format!("const _: () = assert!({name}::A == {a} && {name}::B == {b});\n");
        single += &adx::source(name, &p);
        lanes += &lane_source::<fma::Fma>(name, &p, fma);
        lanes += &lane_source::<ifma::Ifma>(name, &p, ifma);
    }
    fs::write(folder.join("adx.rs"), single)?;
    fs::write(folder.join("lanes.rs"), lanes)
}

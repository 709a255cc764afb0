//! What the command adds to the library. It needs `cargo build --release` at the root first.

use pqinv_gf2x::{Algorithm, Poly, Ring};
use race::{interleave, report, wanted};
use std::fmt::Write;
use std::process::{Command, Stdio};

const BINARY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/release/pqinv");
const LINES: usize = 2000;

pub fn race(ring: &Ring, name: &str) {
    let case = format!("{name} command");
    if !wanted(&case) {
        return;
    }
    if !std::fs::exists(BINARY).unwrap_or(false) {
        return println!("{case:52} not run: build the command with `cargo build --release`");
    }
    let (r, engine) = (ring.r(), ring.engine());
    let a = crate::unit(ring);
    let values: Vec<Poly> =
        std::iter::successors(Some(a.clone()), |b| Some(ring.mul(&a, b))).take(LINES).collect();
    let input = tempfile::NamedTempFile::new().expect("a temporary file");
    let run = |options: &[&str]| {
        let mut command = Command::new(BINARY);
        command.args(["invert", "poly", "--threads", "1", "--backend", engine.backend().name()]);
        command.args(["-r", &r.to_string()]).args(options).arg(input.path()).stdout(Stdio::null());
        assert!(command.status().expect("the command starts").success());
    };

    // Each side starts from nothing, so the library builds its tables too.
    let fresh = || Ring::new(r, engine).expect("r is in range");
    std::fs::write(&input, values.iter().map(hex_line).collect::<String>()).expect("room for 6 MB");
    let singly = || {
        let ring = fresh();
        values.iter().map(|a| ring.invert(a, Algorithm::Auto)).filter(Result::is_ok).count()
    };
    let [command, library] = interleave(|| run(&["-a", "auto"]), singly);
    report(
        &format!("{case}: {LINES} lines, each by itself"),
        [command, library.times(1.3)],
        Some(1.0),
    );
    let mut batch = values.clone();
    let [command, library] = interleave(|| run(&[]), || fresh().invert_batch(&mut batch));
    report(&format!("{case}: {LINES} lines, batched"), [command, library.times(1.3)], Some(1.0));

    std::fs::write(&input, hex_line(&a)).expect("room for a line");
    let [one, _] = interleave(|| run(&[]), || std::hint::black_box(r));
    let allowed = race::Timing { ns: 30e6, spread: 0.0 };
    report(&format!("{case}: one line, against 30 ms"), [one, allowed], Some(1.0));
}

fn hex_line(a: &Poly) -> String {
    let mut line = String::from("0x");
    a.to_bytes()
        .iter()
        .rev()
        .for_each(|byte| write!(line, "{byte:02x}").expect("a String takes any text"));
    line + "\n"
}

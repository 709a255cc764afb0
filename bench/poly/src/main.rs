//! Races pqinv's polynomial arithmetic against liboqs and NTL. Arguments pick cases by name.

mod command;
mod limit;
mod peers;

use peers::{Oqs, Padded, ntl_inverse, ntl_product};
use pqinv_cpu::Engine;
use pqinv_gf2x::{Algorithm, Poly, Ring};
use race::{heading, interleave, race, report, wanted};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use std::time::Instant;

/// Time may grow as r to this power.
const GROWTH: f64 = 1.7;

fn main() {
    let sizes = peers::oqs();
    for engine in race::engines() {
        let ring = |r| Ring::new(r, engine).expect("r is in range");
        let name = |r| format!("{} r={r}", engine.backend());
        heading("Against liboqs");
        sizes.iter().for_each(|&peer| against_oqs(&ring(peer.r), &name(peer.r), peer));
        heading("Against liboqs at its nearest size, scaled by r^1.7");
        for r in [10499, 17669, 27067, 57637] {
            let nearest = sizes.iter().min_by_key(|peer| peer.r.abs_diff(r)).expect("three sizes");
            on_the_curve(&ring(r), &name(r), *nearest);
        }
        heading("Against NTL, which takes variable time");
        sizes.iter().for_each(|peer| against_ntl(&ring(peer.r), &name(peer.r)));
        heading("A batch of 64, against 3.5 products an element");
        sizes.iter().for_each(|peer| batch(&ring(peer.r), &name(peer.r)));
        heading("A product, against its multiply instructions alone");
        sizes.iter().for_each(|peer| limit::race(&ring(peer.r), &name(peer.r)));
        heading("Growth, against our time at 40973 scaled by r^1.7");
        [131_059, 409_709, 1_048_573]
            .into_iter()
            .for_each(|r| growth(&ring(40973), &ring(r), &name(r)));
        heading("The command, against 1.3 times the library");
        command::race(&ring(12323), &name(12323));
        println!("\nA new ring and its first inverse");
        [(40973, 60.0), (1_048_573, 5000.0)]
            .into_iter()
            .for_each(|(r, most)| first_use(r, engine, most));
    }
}

fn random(ring: &Ring, rng: &mut StdRng) -> Poly {
    ring.from_exponents_vartime((0..ring.r()).filter(|_| rng.random()))
}

fn unit(ring: &Ring) -> Poly {
    let mut rng = StdRng::seed_from_u64(ring.r() as u64);
    let mut candidates = std::iter::repeat_with(|| random(ring, &mut rng));
    candidates.find(|a| ring.invert(a, Algorithm::Byi).is_ok()).expect("an endless supply")
}

/// Our side allocates and wipes its memory in every call, as liboqs wipes its own.
fn against_oqs(ring: &Ring, name: &str, peer: Oqs) {
    let a = unit(ring);
    let (input, mut output) = (Padded::new(&a.to_bytes()), Padded::new(&[]));
    for &algorithm in Algorithm::ALL {
        let target = match algorithm {
            Algorithm::Auto => 4.0,
            Algorithm::Byi => 1.0,
            _ => 2.0,
        };
        let ours = || ring.invert(&a, algorithm);
        race(&format!("{name} {algorithm}"), Some(target), ours, || {
            (peer.invert)(&mut output, &input)
        });
    }
    race(
        &format!("{name} product"),
        None,
        || ring.mul(&a, &a),
        || (peer.multiply)(&mut output, &input, &input),
    );
}

fn on_the_curve(ring: &Ring, name: &str, peer: Oqs) {
    let case = format!("{name} curve");
    if wanted(&case) {
        let (a, input, mut output) = (unit(ring), Padded::new(&[1]), Padded::new(&[]));
        let [ours, theirs] =
            interleave(|| ring.invert(&a, Algorithm::Auto), || (peer.invert)(&mut output, &input));
        report(
            &case,
            [ours, theirs.times((ring.r() as f64 / peer.r as f64).powf(GROWTH))],
            Some(3.0),
        );
    }
}

fn against_ntl(ring: &Ring, name: &str) {
    let (r, a) = (ring.r(), unit(ring));
    let bytes = a.to_bytes();
    race(
        &format!("{name} NTL inverse"),
        Some(3.0),
        || ring.invert(&a, Algorithm::Auto),
        || ntl_inverse(r, &bytes),
    );
    let other = bytes.iter().map(|byte| byte >> 1).collect::<Vec<_>>();
    race(
        &format!("{name} NTL product"),
        None,
        || ring.mul(&a, &a),
        || ntl_product(r, &bytes, &other),
    );
}

/// The products that set the target reuse their memory, which makes the target harder.
fn batch(ring: &Ring, name: &str) {
    let case = format!("{name} batch");
    if wanted(&case) {
        let (a, mut c, mut scratch) = (unit(ring), ring.zero(), ring.scratch());
        let mut values = vec![a.clone(); 64];
        let [all, product] = interleave(
            || ring.invert_batch(&mut values),
            || ring.mul_into(&mut c, &a, &a, &mut scratch),
        );
        let case = format!("{case}: {:.2} products each", all.ns / 64.0 / product.ns);
        report(&case, [all.times(1.0 / 64.0), product.times(3.5)], Some(1.0));
    }
}

fn growth(small: &Ring, large: &Ring, name: &str) {
    let case = format!("{name} growth");
    if wanted(&case) {
        let (a, b) = (unit(large), unit(small));
        let [ours, base] =
            interleave(|| large.invert(&a, Algorithm::Auto), || small.invert(&b, Algorithm::Auto));
        let scale = large.r() as f64 / small.r() as f64;
        let case = format!("{case}: r^{:.2}", (ours.ns / base.ns).log(scale));
        report(&case, [ours, base.times(scale.powf(GROWTH))], Some(1.0));
    }
}

fn first_use(r: usize, engine: Engine, most_ms: f64) {
    let case = format!("{} r={r} ready", engine.backend());
    if wanted(&case) {
        let start = Instant::now();
        let ring = Ring::new(r, engine).expect("r is in range");
        ring.invert(&ring.one(), Algorithm::Auto).expect("1 is a unit");
        let ms = start.elapsed().as_secs_f64() * 1e3;
        let verdict = if ms < most_ms { "met" } else { "MISSED" };
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown");
        println!(
            "{case:52} {ms:7.1} ms; under {most_ms} ms {verdict}; peak memory {}",
            peak.trim()
        );
    }
}

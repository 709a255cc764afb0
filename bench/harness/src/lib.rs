//! Times pqinv and a peer in turns, so that both see the same clock speed and the same neighbours.

use pqinv_cpu::{Backend, Engine};
use std::hint::black_box;
use std::time::{Duration, Instant};

/// The time of one call.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// The median, in nanoseconds.
    pub ns: f64,
    /// Half the interquartile range, as a share of the median.
    pub spread: f64,
}

impl Timing {
    /// The time of `count` calls, or with a fraction, of one item of a batch.
    pub fn times(self, count: f64) -> Self {
        Self { ns: self.ns * count, ..self }
    }

    fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let quartile = |k: usize| samples[(samples.len() - 1) * k / 4];
        Self { ns: quartile(2), spread: (quartile(3) - quartile(1)) / quartile(2) / 2.0 }
    }
}

impl std::fmt::Display for Timing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
        let (size, unit) = units.into_iter().find(|unit| self.ns >= unit.0).unwrap_or((1.0, "ns"));
        write!(f, "{:7.2} {unit:2} ±{:4.1}%", self.ns / size, self.spread * 100.0)
    }
}

/// Times two jobs in turns: at least 7 samples of each, and as many as fit in half a second.
pub fn interleave<A, B>(mut ours: impl FnMut() -> A, mut peer: impl FnMut() -> B) -> [Timing; 2] {
    let (our_calls, peer_calls) = (calibrate(&mut ours), calibrate(&mut peer));
    let (start, mut samples) = (Instant::now(), [Vec::new(), Vec::new()]);
    while samples[0].len() < 7 || start.elapsed() < Duration::from_millis(500) {
        samples[0].push(sample(&mut ours, our_calls));
        samples[1].push(sample(&mut peer, peer_calls));
    }
    samples.map(Timing::of)
}

/// How many calls fill a sample of two milliseconds. It also warms the job up.
fn calibrate<T>(job: &mut impl FnMut() -> T) -> u32 {
    let mut calls = 1;
    while sample(job, calls) * f64::from(calls) < 2e6 {
        calls *= 2;
    }
    calls
}

fn sample<T>(job: &mut impl FnMut() -> T, calls: u32) -> f64 {
    let start = Instant::now();
    (0..calls).for_each(|_| drop(black_box(job())));
    start.elapsed().as_nanos() as f64 / f64::from(calls)
}

/// Whether the command line asks for this case: with no argument, every case runs; otherwise those
/// whose name holds every argument.
pub fn wanted(case: &str) -> bool {
    std::env::args().skip(1).all(|word| case.contains(&word))
}

/// One single-threaded engine for each accelerated back end of this CPU, or the portable one.
pub fn engines() -> Vec<Engine> {
    let mut backends = Backend::available();
    if backends.len() > 1 {
        backends.retain(|&backend| backend != Backend::Portable);
    }
    let engine = Engine::new().with_threads(1);
    backends.into_iter().filter_map(|backend| engine.with_backend(backend).ok()).collect()
}

/// Starts a table.
pub fn heading(title: &str) {
    println!("\n{title:52} {:>17} {:>17} {:>8}  target", "pqinv", "peer", "ratio");
}

/// Prints one row. `target` is the least ratio of the peer's time to ours that counts as met.
pub fn report(case: &str, [ours, peer]: [Timing; 2], target: Option<f64>) {
    let ratio = peer.ns / ours.ns;
    let verdict =
        |target| format!("{target:.2}× {}", if ratio >= target { "met" } else { "MISSED" });
    println!("{case:52} {ours} {peer} {ratio:7.2}×  {}", target.map(verdict).unwrap_or_default());
}

/// Times and reports one case, if it is [`wanted`].
pub fn race<A, B>(
    case: &str,
    target: Option<f64>,
    ours: impl FnMut() -> A,
    peer: impl FnMut() -> B,
) {
    if wanted(case) {
        report(case, interleave(ours, peer), target);
    }
}

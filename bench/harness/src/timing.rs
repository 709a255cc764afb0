//! Times two jobs in turns, so that both see the same clock speed and the same neighbours.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::hint::black_box;
use std::time::{Duration, Instant};

/// The least time of a sample, and of all the samples of a case.
const SAMPLE: Duration = Duration::from_millis(1);
const CASE: Duration = Duration::from_millis(200);

/// The time of one call.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// The median, in nanoseconds.
    pub ns: f64,
    /// Half the interquartile range, as a share of the median.
    pub spread: f64,
}

impl Timing {
    /// Sums up samples, which are in nanoseconds.
    pub fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let quartile = |k: usize| samples[(samples.len() - 1) * k / 4];
        Self { ns: quartile(2), spread: (quartile(3) - quartile(1)) / quartile(2) / 2.0 }
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
        let (size, unit) = units.into_iter().find(|unit| self.ns >= unit.0).unwrap_or((1.0, "ns"));
        f.pad(&format!("{:.2} {unit:2} ±{:4.1}%", self.ns / size, self.spread * 100.0))
    }
}

/// At least `least` samples of each job, in nanoseconds a call.
pub(crate) fn in_turns<const N: usize>(
    least: usize,
    mut jobs: [&mut dyn FnMut(u32); N],
) -> [Vec<f64>; N] {
    // A first call may build tables, so it does not set the size of a sample. It counts as one only
    // where a turn is too long to waste; the median then drops it if it was slow.
    let first = jobs.each_mut().map(|job| time(*job, 1));
    let long = first.iter().sum::<Duration>() > CASE;
    let mut samples = first.map(|time| Vec::from_iter(long.then_some(time.as_nanos() as f64)));
    let mut calls = [1; N];
    for ((job, calls), first) in jobs.iter_mut().zip(&mut calls).zip(first) {
        while (!long || first < SAMPLE) && time(*job, *calls) < SAMPLE {
            *calls *= 2;
        }
    }
    let start = Instant::now();
    while samples[0].len() < least || !long && start.elapsed() < CASE {
        for ((job, calls), samples) in jobs.iter_mut().zip(calls).zip(&mut samples) {
            samples.push(time(*job, calls).as_nanos() as f64 / f64::from(calls));
        }
    }
    samples
}

/// A job that runs as often as it is told, with no indirect call between its turns.
pub(crate) fn repeated<T>(mut job: impl FnMut() -> T) -> impl FnMut(u32) {
    move |calls| (0..calls).for_each(|_| drop(black_box(job())))
}

fn time(job: &mut dyn FnMut(u32), calls: u32) -> Duration {
    let start = Instant::now();
    job(calls);
    start.elapsed()
}

#[test]
fn an_outlier_moves_neither_the_median_nor_the_spread() {
    let timing = Timing::of(vec![11.0, 900.0, 8.0, 10.0, 9.0]);
    assert_eq!(timing, Timing { ns: 10.0, spread: 0.1 });
}

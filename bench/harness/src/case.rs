//! One line of a race: what is compared, and what the result should be.

use crate::timing::{in_turns, repeated};
use crate::{Figure, Row, Timing};
use pqinv_cpu::{Backend, Engine};

/// A case that has yet to run. By default it is a [`Figure::Speed`] with no target.
#[must_use]
pub struct Case {
    row: Row,
    scale: [f64; 2],
    samples: usize,
}

impl Case {
    /// A case in which the back end plays no part.
    pub fn new(case: impl Into<String>, against: impl Into<String>) -> Self {
        let row = Row {
            cpu: crate::machine::cpu(),
            backend: String::new(),
            case: case.into(),
            against: against.into(),
            ours: None,
            peer: None,
            figure: Figure::Speed,
            value: f64::NAN,
            target: None,
            aim: None,
        };
        Self { row, scale: [1.0; 2], samples: 5 }
    }

    /// Names the back end.
    pub fn on(mut self, engine: Engine) -> Self {
        self.row.backend = engine.backend().name().into();
        self
    }

    pub fn figure(mut self, figure: Figure) -> Self {
        self.row.figure = figure;
        self
    }

    pub fn target(mut self, target: impl Into<Option<f64>>) -> Self {
        self.row.target = target.into();
        self
    }

    /// The target on `avx2` and on `avx512`. Other back ends have none.
    pub fn targets(self, targets: [f64; 2]) -> Self {
        let target = self.of_backend(targets);
        self.target(target)
    }

    pub fn aim(mut self, aim: impl Into<Option<f64>>) -> Self {
        self.row.aim = aim.into();
        self
    }

    /// Like [`Self::targets`].
    pub fn aims(self, aims: [f64; 2]) -> Self {
        let aim = self.of_backend(aims);
        self.aim(aim)
    }

    /// Says that one call of ours does `count` items. The row shows the time of one.
    pub fn ours_does(mut self, count: usize) -> Self {
        self.scale[0] /= count as f64;
        self
    }

    /// Multiplies the peer's time, where one call is not the work that ours is set against.
    pub fn peer_times(mut self, factor: f64) -> Self {
        self.scale[1] *= factor;
        self
    }

    /// The least number of samples of each side. Quick jobs get more.
    pub fn samples(mut self, samples: usize) -> Self {
        self.samples = samples;
        self
    }

    /// Whether every word of the command line is part of the back end, the case or the peer.
    pub fn wanted(&self) -> bool {
        let name = format!("{} {} {}", self.row.backend, self.row.case, self.row.against);
        std::env::args().skip(1).all(|word| name.contains(&word))
    }

    /// Times both sides in turns and reports, if the case is wanted.
    pub fn race<A, B>(self, ours: impl FnMut() -> A, peer: impl FnMut() -> B) {
        if self.wanted() {
            let [ours, peer] = in_turns(self.samples, [&mut repeated(ours), &mut repeated(peer)]);
            self.report(ours, Some(peer));
        }
    }

    /// Like [`Self::race`], for a target in milliseconds.
    pub fn alone<A>(self, ours: impl FnMut() -> A) {
        if self.wanted() {
            let [ours] = in_turns(self.samples, [&mut repeated(ours)]);
            self.report(ours, None);
        }
    }

    /// Reports samples in nanoseconds.
    pub fn report(self, ours: Vec<f64>, peer: Option<Vec<f64>>) {
        self.result(ours, peer).publish();
    }

    /// Reports this process's peak memory during `job`, with all that it held before.
    pub fn peak_memory<A>(self, job: impl FnOnce() -> A) {
        if self.wanted() {
            let value = crate::machine::peak_mebibytes(job).expect("Linux's /proc");
            Row { figure: Figure::Mebibytes, value, ..self.row }.publish();
        }
    }

    fn result(self, ours: Vec<f64>, peer: Option<Vec<f64>>) -> Row {
        let timing = |samples: Vec<f64>, side: usize| {
            Timing::of(samples.into_iter().map(|ns| ns * self.scale[side]).collect())
        };
        let (ours, peer) = (timing(ours, 0), peer.map(|peer| timing(peer, 1)));
        let (figure, value) = match (self.row.figure, peer) {
            (_, None) => (Figure::Milliseconds, ours.ns / 1e6),
            (Figure::Cost, Some(peer)) => (Figure::Cost, ours.ns / peer.ns),
            (figure, Some(peer)) => (figure, peer.ns / ours.ns),
        };
        Row { ours: Some(ours), peer, figure, value, ..self.row }
    }

    fn of_backend(&self, [avx2, avx512]: [f64; 2]) -> Option<f64> {
        match self.row.backend.parse() {
            Ok(Backend::Avx2) => Some(avx2),
            Ok(Backend::Avx512) => Some(avx512),
            _ => None,
        }
    }
}

#[test]
fn each_figure_is_judged_the_right_way_up() {
    for (figure, target, peer, expected) in [
        (Figure::Speed, 3.0, Some(4e6), "4.00× ≥ 3.0× met"),
        (Figure::Speed, 3.0, Some(2e6), "2.00× ≥ 3.0× MISSED"),
        (Figure::Share, 0.7, Some(6e5), "60% ≥ 70% MISSED"),
        (Figure::Cost, 1.3, Some(5e5), "2.00× ≤ 1.3× MISSED"),
        (Figure::Cost, 1.3, Some(1e6), "1.00× ≤ 1.3× met"),
        (Figure::Speed, 30.0, None, "1 ms ≤ 30 ms met"),
    ] {
        let case = Case::new("", "").figure(figure).target(target).ours_does(8).peer_times(4.0);
        let row = case.result(vec![8e6], peer.map(|ns| vec![ns / 4.0])).to_string();
        assert!(row.split_whitespace().collect::<Vec<_>>().join(" ").ends_with(expected), "{row}");
    }
}

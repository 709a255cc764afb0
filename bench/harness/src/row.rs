//! A row of the table: printed, and added as a line of JSON to the file that `RACE_ROWS` names.

use crate::Timing;
use serde::{Deserialize, Serialize};
use std::io::Write;
use std::{env, fmt, fs::File};

/// What a row's figure is, and so whether more or less of it is better.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Figure {
    /// The peer's time over ours.
    Speed,
    /// The same, where the peer is the multiply instructions alone.
    Share,
    /// Our time over the peer's.
    Cost,
    /// Our time, with no peer.
    Milliseconds,
    /// Our peak memory, with no peer.
    Mebibytes,
}

impl Figure {
    fn meets(self, value: f64, goal: f64) -> bool {
        if let Self::Speed | Self::Share = self { value >= goal } else { value <= goal }
    }

    fn show(self, value: f64, decimals: usize) -> String {
        match self {
            Self::Speed | Self::Cost => format!("{value:.decimals$}×"),
            Self::Share => format!("{:.0}%", 100.0 * value),
            Self::Milliseconds => format!("{value:.0} ms"),
            Self::Mebibytes => format!("{value:.0} MiB"),
        }
    }
}

/// The result of one case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    pub cpu: String,
    /// Empty where the back end plays no part.
    pub backend: String,
    pub case: String,
    pub against: String,
    pub ours: Option<Timing>,
    pub peer: Option<Timing>,
    pub figure: Figure,
    pub value: f64,
    /// What the figure must reach.
    pub target: Option<f64>,
    /// What we would like it to reach.
    pub aim: Option<f64>,
}

impl Row {
    pub(crate) fn publish(&self) {
        println!("{self}");
        if let Some(path) = env::var_os("RACE_ROWS") {
            let file = File::options().create(true).append(true).open(path);
            let json = serde_json::to_string(self).expect("a row is plain data");
            file.and_then(|mut file| writeln!(file, "{json}")).expect("RACE_ROWS is writable");
        }
    }

    fn verdict(&self, goal: Option<f64>) -> String {
        let Some(goal) = goal else { return String::new() };
        let sign = if self.figure.meets(1.0, 0.0) { '≥' } else { '≤' };
        let word = if self.figure.meets(self.value, goal) { "met" } else { "MISSED" };
        format!("{sign} {} {word}", self.figure.show(goal, 1))
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [ours, peer] =
            [self.ours, self.peer].map(|side| side.map(|t| t.to_string()).unwrap_or_default());
        let [target, aim] = [self.target, self.aim].map(|goal| self.verdict(goal));
        let value = self.figure.show(self.value, 2);
        let cells = [&self.backend, &self.case, &self.against, &ours, &peer, &value, &target, &aim];
        f.write_str(&line(cells.map(String::as_str)))
    }
}

fn line([backend, case, against, ours, peer, value, target, aim]: [&str; 8]) -> String {
    let line = format!(
        "{backend:8} {case:41} {against:26} {ours:>16} {peer:>17} {value:>8}  {target:15} {aim}"
    );
    line.trim_end().into()
}

/// Names a race and the CPU, and heads the columns.
pub fn heading(race: &str) {
    println!("\n{race}, on {}", crate::machine::cpu());
    println!("{}", line(["back end", "case", "peer", "ours", "peer's", "ratio", "target", "aim"]));
}

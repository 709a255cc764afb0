//! A progress bar for work that lasts over a second, on a terminal only.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::{IsTerminal, stderr};
use std::time::{Duration, Instant};

const DELAY: Duration = Duration::from_secs(1);

pub struct Progress {
    bar: ProgressBar,
    /// When the bar appears, if it ever does.
    due: Option<Instant>,
}

impl Progress {
    /// A bar of `total` steps.
    pub fn new(label: &str, total: u64) -> Self {
        Self::styled(label, Some(total), "{msg} {wide_bar} {pos}/{len}, {eta} left")
    }

    /// A bar that counts bytes, of which the total may be unknown.
    pub fn bytes(label: &str, total: Option<u64>) -> Self {
        let known = "{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left";
        Self::styled(label, total, total.map_or("{msg} {spinner} {bytes}", |_| known))
    }

    /// A count of steps whose total is unknown.
    pub fn counter(label: &str) -> Self {
        Self::styled(label, None, "{spinner} {msg} {pos}, {elapsed}")
    }

    /// A bar that never appears.
    pub fn hidden() -> Self {
        Self { bar: ProgressBar::hidden(), due: None }
    }

    fn styled(label: &str, total: Option<u64>, template: &str) -> Self {
        if !stderr().is_terminal() {
            return Self::hidden();
        }
        let style = ProgressStyle::with_template(template).expect("the templates are well formed");
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden());
        let bar = bar.with_style(style).with_message(label.to_owned());
        Self { bar, due: Some(Instant::now() + DELAY) }
    }

    pub fn advance(&self, steps: u64) {
        if let Some(due) = self.due {
            if self.bar.is_hidden() && Instant::now() >= due {
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            self.bar.inc(steps);
        }
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

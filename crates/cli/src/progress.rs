//! A progress bar for work that lasts over a second, on a terminal only.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

const DELAY: Duration = Duration::from_secs(1);
const FRAME: Duration = Duration::from_millis(100);

pub struct Progress {
    bar: ProgressBar,
    /// The thread that draws the bar until the sender is dropped.
    ticker: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    /// A bar of `total` steps.
    pub fn new(label: &str, total: u64) -> Self {
        Self::styled(label, Some(total), "{spinner} {msg} {wide_bar} {pos}/{len}, {elapsed}")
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
        Self { bar: ProgressBar::hidden(), ticker: None }
    }

    fn styled(label: &str, total: Option<u64>, template: &str) -> Self {
        if !stderr().is_terminal() {
            return Self::hidden();
        }
        let style = ProgressStyle::with_template(template).expect("the templates are well formed");
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden());
        let bar = bar.with_style(style).with_message(label.to_owned());
        let (stop, stopped) = mpsc::channel();
        let shown = bar.clone();
        // On a thread of its own, so that the bar appears during one long step too.
        let show = move || {
            let mut wait = DELAY;
            while stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                // A pipe that has sent nothing may be asking its own question on this terminal.
                if shown.is_hidden() && (total.is_some() || shown.position() > 0) {
                    shown.set_draw_target(ProgressDrawTarget::stderr());
                }
                shown.tick();
                wait = FRAME;
            }
        };
        Self { bar, ticker: thread::Builder::new().spawn(show).ok().map(|thread| (stop, thread)) }
    }

    pub fn advance(&self, steps: u64) {
        if self.ticker.is_some() {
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
        if let Some((stop, thread)) = self.ticker.take() {
            drop(stop);
            let _ = thread.join();
        }
        self.bar.finish_and_clear();
    }
}

//! Signals that wait until files are in order.
//!
//! A mask would cover one thread only, and a handler that stayed in place would undo `nohup`.

use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ, c_int, sigaction};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

const SIGNALS: [c_int; 5] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ];
static ARRIVED: [AtomicBool; SIGNALS.len()] = [const { AtomicBool::new(false) }; _];

/// While it lives, a signal that would end the process is noted. Dropping it delivers the signal.
pub struct Held {
    before: [sigaction; SIGNALS.len()],
    _alone: MutexGuard<'static, ()>,
}

pub fn hold() -> Held {
    static HOLDER: Mutex<()> = Mutex::new(());
    let _alone = HOLDER.lock().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: zeros are a valid `sigaction`, and the handler only stores to an atomic.
    let before = SIGNALS.map(|signal| unsafe {
        let [mut action, mut before]: [sigaction; 2] = std::mem::zeroed();
        action.sa_sigaction = note as extern "C" fn(c_int) as usize;
        action.sa_flags = libc::SA_RESTART;
        sigaction(signal, &action, &mut before);
        before
    });
    Held { before, _alone }
}

extern "C" fn note(signal: c_int) {
    if let Some(index) = SIGNALS.iter().position(|&held| held == signal) {
        ARRIVED[index].store(true, Ordering::SeqCst);
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        for ((signal, before), arrived) in SIGNALS.into_iter().zip(&self.before).zip(&ARRIVED) {
            // SAFETY: this puts back the action that the system gave out.
            unsafe {
                sigaction(signal, before, std::ptr::null_mut());
                if arrived.swap(false, Ordering::SeqCst) {
                    libc::raise(signal);
                }
            }
        }
    }
}

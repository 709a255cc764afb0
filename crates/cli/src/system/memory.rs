//! Life under `ulimit -v`, where address space that threads merely reserve counts as used.

use pqinv::Engine;
use rustix::process::{Resource, getrlimit};

const STACK: u64 = 2 << 20;

/// Keeps the threads of a large machine from taking the room that the work needs.
pub fn fit(engine: Engine) -> Engine {
    let Some(cap) = getrlimit(Resource::As).current else { return engine };
    #[cfg(target_env = "gnu")]
    // SAFETY: it only sets a number. Each arena after the first reserves 64 MiB.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, (cap >> 29).clamp(1, 1 << 10) as i32);
    }
    // The pool has a thread for every core, however few of them work.
    let stacks = STACK * Engine::new().threads() as u64;
    if stacks > cap / 4 { engine.with_threads(1) } else { engine }
}

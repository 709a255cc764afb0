//! The lanes of doubles meet no subnormal, and give the same results in any mode of the caller's.
#![allow(unsafe_code)]

use super::must_fail;
use crate::Verdict;
use crate::jobs::{Job, planted};
use crate::probe::{SECRET_LEN, random_secret};
use std::arch::asm;

/// MXCSR as a program starts: rounding to nearest, with every exception masked and no flag set.
const DEFAULT: u32 = 0x1f80;
const FLUSH_SUBNORMALS: u32 = 0x8040;
const INEXACT: u32 = 0x20;

pub fn check(jobs: &[Job]) -> Verdict {
    jobs.iter()
        .try_for_each(|job| every_mode(job).map_err(|why| format!("{}: {why}", job.name)))?;
    must_fail(&[planted::subnormal(), planted::rounding()], |job| every_mode(job).is_err())?;
    Ok(format!("{} jobs in 8 modes", jobs.len()))
}

fn every_mode(job: &Job) -> Result<(), String> {
    // Zeros give the smallest limbs.
    for secret in [random_secret("first"), vec![0; SECRET_LEN]] {
        let expected = job.run(&secret).digest;
        let modes =
            (0..4).flat_map(|it| [0, FLUSH_SUBNORMALS].map(|flush| DEFAULT | it << 13 | flush));
        for mode in modes {
            let mut digest = 0;
            // The CPU sets a flag for any subnormal operand or result, and never clears it.
            let after = under(mode, &mut || digest = job.run(&secret).digest) & !INEXACT;
            if after != mode {
                return Err(format!("MXCSR went from {mode:#x} to {after:#x}"));
            }
            if digest != expected {
                return Err(format!("the results change under MXCSR {mode:#x}"));
            }
        }
    }
    Ok(())
}

/// Runs `body` with MXCSR set to `mode`, and returns what the register holds afterwards.
#[inline(never)]
fn under(mode: u32, body: &mut dyn FnMut()) -> u32 {
    let (mut saved, mut after) = (0u32, 0u32);
    // SAFETY: the pointers are valid, and the register is restored. Rust assumes the default mode,
    // but a C caller may have set another, which is the case under test.
    unsafe {
        asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &mut saved, in(reg) &mode);
        body();
        asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &mut after, in(reg) &saved);
    }
    after
}

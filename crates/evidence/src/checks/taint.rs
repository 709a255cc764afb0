//! Runs jobs under valgrind, which reports each branch and address that depends on a secret.
#![allow(unsafe_code)]

use super::{must_fail, setup::Setup};
use crate::jobs::{Group, Job, planted};
use crate::probe::{Results, random_secret};
use crate::{Verdict, memcheck};
use pqinv_cpu::{Engine, Features};

pub fn check(setup: Setup, group: Group) -> Verdict {
    let jobs = group.jobs(engine(setup)?);
    let mut secret = random_secret("first");
    memcheck::taint(&mut secret);
    let errors = |job: &Job| -> (usize, Results) {
        let before = memcheck::errors();
        let results = job.run(&secret);
        (memcheck::errors() - before, results)
    };

    let (mut faults, mut tainted) = (Vec::new(), 0);
    for job in &jobs {
        match errors(job) {
            (count @ 1.., _) => faults.push(format!("{}: {count} errors", job.name)),
            (_, results) if results.tainted < results.secret.max(1) => {
                faults.push(format!("{}: a result has lost its taint", job.name));
            }
            (_, results) => tainted += results.tainted,
        }
    }
    if !faults.is_empty() {
        return Err(faults.join("\n"));
    }
    must_fail(&[planted::branch(), planted::address()], |job| errors(job).0 > 0)?;
    Ok(format!("{} jobs, {tainted} tainted results", jobs.len()))
}

fn engine(setup: Setup) -> Result<Engine, String> {
    if !memcheck::is_running() {
        return Err("this is not valgrind".into());
    }
    match setup {
        #[cfg(feature = "model")]
        Setup::Model(backend) => Ok(Engine::model(backend)),
        Setup::Real(_) if (Features::detect() | Features::ADX).contains(setup.features()) => {
            // SAFETY: valgrind runs all that it reports, and ADX as well.
            Ok(unsafe { pqinv_cpu::engine_assuming(setup.features()) })
        }
        _ => Err(format!("valgrind cannot run {setup} in this build")),
    }
}

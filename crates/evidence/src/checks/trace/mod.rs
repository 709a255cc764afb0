//! Compares what the real CPU does with different secrets: each branch, each address, and the
//! operands of each division.
//!
//! Single steps would take hours for a signature, so the program's own machine code is copied, block
//! by block, with instructions added that keep checksums. A value that one run declassifies is
//! given to the later runs in place of theirs, since code may rightly branch on it.
#![allow(unsafe_code)]

mod heap;
mod machine;
mod translate;

use super::{must_fail, setup};
use crate::Verdict;
use crate::jobs::{Job, planted};
use crate::probe::{SECRET_LEN, random_secret};
use machine::{Tape, UNMET};
use pqinv_cpu::Features;
use std::process::Command;
use translate::Site;

/// Compares a random secret with all zeros, and if `thorough` also with all ones and another.
pub fn check(jobs: &[Job], thorough: bool) -> Verdict {
    let mut secrets = vec![random_secret("first"), vec![0; SECRET_LEN]];
    if thorough {
        secrets.extend([vec![0xff; SECRET_LEN], random_secret("second")]);
    }
    let mut met = Features::NONE;
    for job in jobs {
        met = met
            | compare(job, &secrets).map_err(|leak| format!("{}: {}", job.name, leak.explain()))?;
    }
    let plants = [planted::branch(), planted::address(), planted::division()];
    must_fail(&plants, |job| matches!(compare(job, &secrets), Err(Fault::Differs(_))))?;
    Ok(format!("{} jobs, {} secrets, ran {}", jobs.len(), secrets.len(), setup::name(met)))
}

/// A job's checksum of results, and which special instructions it ran.
pub fn observe(job: &Job, secret: &[u8]) -> (u64, Features) {
    let digest = job.run(secret).digest;
    (digest, features(&machine::run(&mut Tape::default(), &mut || _ = job.run(secret))))
}

enum Fault {
    /// The sites that differ, in the order in which they were first met.
    Differs(Vec<Site>),
    Other(&'static str),
}

fn compare(job: &Job, secrets: &[Vec<u8>]) -> Result<Features, Fault> {
    // A rehearsal builds the tables that are kept for the life of the process.
    let expected = job.run(&secrets[0]);
    let (mut tape, mut secret, mut first) = (Tape::default(), vec![0; SECRET_LEN], Vec::new());
    for (i, next) in secrets.iter().enumerate() {
        // Every run has the same addresses, that of the secret among them.
        secret.copy_from_slice(next);
        let (mut digest, changed) = (0, tape.changed);
        let sums = machine::run(&mut tape, &mut || digest = job.run(&secret).digest);
        tape.rewind();
        if i == 0 {
            if digest != expected.digest {
                return Err(Fault::Other("tracing changed the results"));
            }
            first = sums;
            continue;
        }
        let before = first.iter().map(|site| site.1).chain(std::iter::repeat(UNMET));
        let differing = sums.iter().zip(before).filter(|((_, sum), before)| sum != before);
        let sites: Vec<_> = differing.map(|((site, _), _)| *site).collect();
        if !sites.is_empty() {
            return Err(Fault::Differs(sites));
        }
        // Until it was declassified, a public key or a signature too depended on the secret.
        if digest == expected.digest || tape.changed - changed < expected.public_len / 2 {
            return Err(Fault::Other("the secret did not reach the results"));
        }
    }
    Ok(features(&first))
}

fn features(sums: &[(Site, u32)]) -> Features {
    let met = sums.iter().filter(|(_, sum)| *sum != UNMET);
    met.fold(Features::NONE, |all, (site, _)| all | site.features)
}

impl Fault {
    fn explain(&self) -> String {
        let sites = match self {
            Self::Differs(sites) => sites,
            Self::Other(cause) => return (*cause).into(),
        };
        let lines =
            sites.iter().take(12).map(|site| format!("\n  {} at {}", site.what, place(site.ip)));
        format!("{} sites depend on the secret{}", sites.len(), lines.collect::<String>())
    }
}

/// An address as `objdump` has it, and the name of its function.
fn place(ip: u64) -> String {
    unsafe extern "C" {
        /// The linker's name for the first byte of the program.
        static __ehdr_start: u8;
    }
    let offset = format!("{:#x}", ip.wrapping_sub(&raw const __ehdr_start as u64));
    let found = std::env::current_exe().and_then(|program| {
        Command::new("addr2line").arg("-fCe").arg(program).arg(&offset).output()
    });
    let found = found.map(|output| output.stdout).unwrap_or_default();
    format!("{offset}, in {}", String::from_utf8_lossy(&found).lines().next().unwrap_or("??"))
}

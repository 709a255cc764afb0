//! Makes rows of the samples of a race in another language, which come as lines of JSON.

use pqinv_cpu::{Backend, Engine};
use race::Case;
use std::error::Error;

#[derive(serde::Deserialize)]
struct Samples {
    backend: Option<String>,
    case: String,
    against: String,
    target: Option<f64>,
    /// In nanoseconds.
    ours: Vec<f64>,
    peer: Option<Vec<f64>>,
}

fn main() -> Result<(), Box<dyn Error>> {
    race::heading(&std::env::args().nth(1).ok_or("usage: tabulate TITLE < SAMPLES")?);
    for line in std::io::stdin().lines() {
        let Samples { backend, case, against, target, ours, peer } = serde_json::from_str(&line?)?;
        let mut case = Case::new(case, against).target(target);
        if let Some(backend) = backend {
            case = case.on(Engine::new().with_backend(backend.parse::<Backend>()?)?);
        }
        case.report(ours, peer);
    }
    Ok(())
}

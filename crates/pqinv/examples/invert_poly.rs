//! Inverts a polynomial at BIKE's smallest size by every algorithm, and shows what each one costs.

use pqinv::Engine;
use pqinv::ring::{Algorithm, Form, Ring};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let ring = Ring::new(12323, Engine::new())?;
    let a = Form::Text.parse(&ring, "x^9000 + x^71 + 1")?;
    for &algorithm in Algorithm::ALL {
        let inverse = ring.invert(&a, algorithm)?;
        assert_eq!(ring.mul(&a, &inverse)?, ring.one());
        let counts = ring.plan(algorithm)?.count();
        println!("{algorithm:4} takes {} word products", counts.word_multiplications);
    }
    Ok(())
}

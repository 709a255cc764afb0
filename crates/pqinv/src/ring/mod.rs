//! Arithmetic and inversion in F2\[x\]/(x^r − 1), in constant time.
//!
//! ```
//! use pqinv::Engine;
//! use pqinv::ring::{Algorithm, Form, Ring};
//!
//! let ring = Ring::new(11, Engine::new())?;
//! let a = Form::Text.parse(&ring, "x^3 + x + 1")?;
//! let inverse = ring.invert(&a, Algorithm::Auto)?;
//! assert_eq!(Form::Text.format(&inverse), "x^10 + x^8 + x^7 + x^6 + x^3 + x + 1");
//! assert_eq!(ring.mul(&a, &inverse), ring.one());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod expression;
mod form;
mod numbers;

pub use error::ParseError;
pub use form::Form;
#[doc(inline)]
pub use pqinv_gf2x::{Algorithm, Counts, Error, Poly, Scratch};

/// A ring to compute in.
///
/// ```
/// use pqinv::{Engine, ring::Ring};
///
/// let ring = Ring::new(12323, Engine::new())?;
/// let mut batch = [ring.from_exponents_vartime([0, 5, 900]), ring.zero(), ring.one()];
/// assert_eq!(ring.invert_batch(&mut batch), [1]); // only 0 has no inverse
/// assert_eq!(batch[2], ring.one());
/// # Ok::<(), pqinv::ring::Error>(())
/// ```
///
#[doc(inline)]
pub use pqinv_gf2x::Ring;

/// What [`Ring::plan`] and [`Ring::plan_with`] return.
///
/// ```
/// use pqinv::{Engine, ring::Algorithm, ring::Ring};
///
/// let counts = Ring::new(12323, Engine::new())?.plan(Algorithm::Sac)?.count();
/// assert_eq!((counts.multiplications, counts.squarings), (Some(16), Some(12369)));
/// # Ok::<(), pqinv::ring::Error>(())
/// ```
///
#[doc(inline)]
pub use pqinv_gf2x::Plan;

/// What [`Ring::plan_with`] takes.
///
/// ```
/// use pqinv::{Engine, ring::Decomposition, ring::Ring};
///
/// let ring = Ring::new(11, Engine::new())?;
/// let plan = ring.plan_with(&Decomposition::Cea { a: 3, b: 3 })?;
/// assert_eq!(plan.invert(&ring.from_exponents_vartime([1]))?, ring.from_exponents_vartime([10]));
/// # Ok::<(), pqinv::ring::Error>(())
/// ```
///
#[doc(inline)]
pub use pqinv_gf2x::Decomposition;

//! What every race shares: a [`Case`] times two sides in turns, and prints a [`Row`] of one table.

mod case;
mod machine;
mod row;
mod timing;

pub use case::Case;
pub use machine::{command, engines};
pub use row::{Figure, Row, heading};
pub use timing::Timing;

//! What the targets share: turning the fuzzer's bytes into choices, and references for text and PEM.

mod choices;
pub mod pem;
pub mod text;

pub use choices::Choices;

//! Arithmetic and inversion in F2\[x\]/(x^r − 1), in constant time.
//!
//! A [`Ring`] inverts by Bernstein and Yang's divsteps or by a power. Each way of taking the power
//! is a planner that returns an addition chain, and one executor runs every chain.
#![no_std]

extern crate alloc;

mod algorithm;
mod batch;
mod cheapest;
mod counts;
mod divsteps;
mod error;
mod explain;
mod frobenius;
mod invert;
mod kernels;
mod network;
mod plan;
mod poly;
mod power;
mod ring;
mod routing;
pub mod sparse;
mod subfield;

pub use algorithm::Algorithm;
pub use counts::Counts;
pub use error::Error;
pub use invert::Plan;
pub use plan::Decomposition;
pub use poly::Poly;
pub use pqinv_cpu::bits::Buffer;
pub use ring::{Ring, Scratch};

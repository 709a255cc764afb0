//! Protocol logic, on bytes.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod bike;

//! What only the C library offers. All of the command's `unsafe` is here.
#![allow(unsafe_code)]

#[cfg(target_os = "linux")]
pub mod memory;
#[cfg(unix)]
pub mod signals;

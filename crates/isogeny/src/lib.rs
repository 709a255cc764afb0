//! Montgomery curves and isogeny walks.
#![no_std]
#![forbid(unsafe_code)]

//! Arithmetic and inversion in F2[x]/(x^r − 1).
#![no_std]

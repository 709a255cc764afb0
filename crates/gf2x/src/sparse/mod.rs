//! Kernels for sparse polynomials.

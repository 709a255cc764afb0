//! Vector primitives for binary polynomials, each with a software model.

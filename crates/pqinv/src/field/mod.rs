//! Inversion modulo an odd integer.

//! BIKE 5.1.

//! Vector primitives for integer arithmetic, each with a software model.

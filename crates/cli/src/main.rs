//! The `pqinv` command.

fn main() {}

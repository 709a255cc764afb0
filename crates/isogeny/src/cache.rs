//! Public tables that depend on the prime and the back end alone, built on first use.

use crate::Degree;
use alloc::boxed::Box;
use core::any::Any;
use once_cell::race::OnceBox;
use pqinv_cpu::Engine;

/// A list that only grows. It has no lock, which a fork could copy while it is held.
struct Node {
    key: (Engine, Degree),
    table: Box<dyn Any + Send + Sync>,
    next: OnceBox<Node>,
}

/// The table of type `T` for this engine's back end and this degree.
pub(crate) fn cached<T: Any + Send + Sync>(
    engine: Engine,
    degree: Degree,
    build: impl Fn() -> T,
) -> &'static T {
    static FIRST: OnceBox<Node> = OnceBox::new();
    let key = (engine.with_threads(1), degree);
    let mut link = &FIRST;
    loop {
        let node = link
            .get_or_init(|| Box::new(Node { key, table: Box::new(build()), next: OnceBox::new() }));
        match node.table.downcast_ref() {
            Some(table) if node.key == key => return table,
            _ => link = &node.next,
        }
    }
}

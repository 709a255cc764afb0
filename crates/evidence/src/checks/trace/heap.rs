//! A heap of its own for traced code. It starts afresh for each run, so that equal runs get equal
//! addresses, and it lets the translator allocate while the traced code is in the middle of doing so.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

const SIZE: usize = 1 << 28;

#[repr(align(4096))]
struct Arena([u8; SIZE]);

static mut ARENA: Arena = Arena([0; SIZE]);

struct State {
    active: Cell<bool>,
    used: Cell<usize>,
    live: Cell<usize>,
    /// For each power of two, a list of free blocks of that size.
    free: [Cell<*mut u8>; 64],
}

thread_local! {
    static STATE: State = const {
        State {
            active: Cell::new(false),
            used: Cell::new(0),
            live: Cell::new(0),
            free: [const { Cell::new(std::ptr::null_mut()) }; 64],
        }
    };
}

/// Says whether this thread's allocations come from the arena. One thread alone may turn that on.
pub fn set_active(active: bool) {
    STATE.with(|state| state.active.set(active));
}

/// Empties the arena.
pub fn reset() {
    STATE.with(|state| {
        assert_eq!(state.live.get(), 0, "a traced run kept memory that its rehearsal did not");
        state.used.set(0);
        state.free.iter().for_each(|list| list.set(std::ptr::null_mut()));
    });
}

struct Heap;

#[global_allocator]
static HEAP: Heap = Heap;

fn block_size(layout: Layout) -> usize {
    layout.size().max(layout.align()).max(16).next_power_of_two()
}

fn start() -> *mut u8 {
    // SAFETY: only the address is taken.
    unsafe { (&raw mut ARENA.0).cast() }
}

// SAFETY: a block lies inside the arena, is aligned to its size or to a page, and is either live
// or on one free list.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        STATE.with(|state| {
            if !state.active.get() || layout.align() > align_of::<Arena>() {
                // SAFETY: the caller's promises are passed on.
                return unsafe { System.alloc(layout) };
            }
            let size = block_size(layout);
            let list = &state.free[size.ilog2() as usize];
            let mut block = list.get();
            if block.is_null() {
                let offset = state.used.get().next_multiple_of(size);
                if offset + size > SIZE {
                    return block;
                }
                state.used.set(offset + size);
                block = start().wrapping_add(offset);
            } else {
                // SAFETY: a free block holds the address of the next.
                list.set(unsafe { block.cast::<*mut u8>().read() });
            }
            state.live.set(state.live.get() + 1);
            block
        })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !(start()..start().wrapping_add(SIZE)).contains(&block) {
            // SAFETY: the block came from the system.
            return unsafe { System.dealloc(block, layout) };
        }
        STATE.with(|state| {
            let list = &state.free[block_size(layout).ilog2() as usize];
            // SAFETY: the block is ours again, aligned, and longer than an address.
            unsafe { block.cast::<*mut u8>().write(list.replace(block)) };
            state.live.set(state.live.get() - 1);
        });
    }
}

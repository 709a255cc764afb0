//! The least time that a kernel can take: that of its multiply instructions alone.

use std::arch::asm;

const TURNS: usize = 2_000;
/// Independent instructions in a turn; enough to hide their latency.
const CHAINS: usize = 12;
/// The multiply instructions in one call of a loop from [`bare`].
pub const INSTRUCTIONS: usize = TURNS * CHAINS;

macro_rules! turns {
    ($before:literal, $instruction:literal, $after:literal) => {
        // SAFETY: the loop touches only registers that the C convention gives up, and the caller
        // has a kernel that runs the same instruction.
        unsafe {
            asm!(
                $before,
                "2:",
                ".irp n,0,1,2,3,4,5,6,7,8,9,10,11", $instruction, ".endr",
                "dec ecx", "jnz 2b",
                $after,
                inout("rcx") TURNS => _, clobber_abi("C"), options(nomem, nostack),
            )
        }
    };
}

/// A loop of the multiply instruction of the kernel with so many lanes.
pub fn bare(lanes: usize) -> fn() {
    match lanes {
        1 => || turns!("", "mulx r8,r9,rsi", ""),
        4 => || turns!("vzeroall", "vfmadd231pd ymm\\n,ymm14,ymm15", "vzeroupper"),
        _ => || turns!("vzeroall", "vpmadd52luq zmm\\n,zmm14,zmm15", "vzeroupper"),
    }
}

//! The least time that a limb product can take: that of its multiply instructions alone.

use std::arch::asm;

const TURNS: u32 = 2_000;
/// Independent instructions in a turn; enough to hide their latency.
const CHAINS: u32 = 12;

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
                inout("ecx") TURNS => _, clobber_abi("C"), options(nomem, nostack),
            )
        }
    };
}

/// A loop of the multiply instruction of the kernel with so many lanes, and the limb products that
/// it amounts to in each lane. A limb product is one MULX, or two FMA, or two IFMA.
pub fn multiplies(lanes: usize) -> (fn(), f64) {
    let count = f64::from(TURNS * CHAINS);
    match lanes {
        1 => (|| turns!("", "mulx r8,r9,rsi", ""), count),
        4 => (|| turns!("vzeroall", "vfmadd231pd ymm\\n,ymm14,ymm15", "vzeroupper"), count / 2.0),
        _ => (|| turns!("vzeroall", "vpmadd52luq zmm\\n,zmm14,zmm15", "vzeroupper"), count / 2.0),
    }
}

//! The least time that a limb product can take: that of its multiply instructions alone.

use std::arch::asm;
use std::time::Instant;

const TURNS: u32 = 20_000;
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

/// One MULX, or two FMA, or two IFMA, in nanoseconds.
pub fn limb_product_ns(lanes: usize) -> f64 {
    let sample = |_| {
        let start = Instant::now();
        match lanes {
            1 => turns!("", "mulx r8,r9,rsi", ""),
            4 => turns!("vzeroall", "vfmadd231pd ymm\\n,ymm14,ymm15", "vzeroupper"),
            _ => turns!("vzeroall", "vpmadd52luq zmm\\n,zmm14,zmm15", "vzeroupper"),
        }
        start.elapsed().as_nanos() as f64 / f64::from(TURNS * CHAINS)
    };
    // The best sample, so that a busy moment cannot flatter the kernels.
    (0..500).map(sample).fold(f64::INFINITY, f64::min) * if lanes == 1 { 1.0 } else { 2.0 }
}

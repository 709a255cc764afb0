//! What a report says of the machine that it ran on.

use pqinv::Engine;

/// The processor's own name, or else its architecture.
pub fn cpu() -> String {
    brand().filter(|name| !name.is_empty()).unwrap_or_else(|| std::env::consts::ARCH.into())
}

#[cfg(target_arch = "x86_64")]
fn brand() -> Option<String> {
    use std::arch::x86_64::__cpuid;
    (__cpuid(0x8000_0000).eax >= 0x8000_0004).then(|| {
        let leaves = (0x8000_0002..=0x8000_0004).map(__cpuid);
        let words = leaves.flat_map(|leaf| [leaf.eax, leaf.ebx, leaf.ecx, leaf.edx]);
        let name: String = words.flat_map(u32::to_le_bytes).map(char::from).collect();
        name.trim_matches([' ', '\0']).into()
    })
}

#[cfg(not(target_arch = "x86_64"))]
fn brand() -> Option<String> {
    None
}

/// The time-stamp counter, which ticks at the processor's nominal clock rate.
pub fn cycles() -> Option<u64> {
    #[cfg(target_arch = "x86_64")]
    return Some(safe_arch::read_timestamp_counter());
    #[cfg(not(target_arch = "x86_64"))]
    None
}

pub fn describe(engine: Engine) -> String {
    let threads = engine.threads();
    let plural = if threads == 1 { "" } else { "s" };
    format!("{}, {} back end, {threads} thread{plural}", cpu(), engine.backend())
}

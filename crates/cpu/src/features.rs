//! Instruction sets, detected through CPUID so that `std` is not needed.

use core::ops::BitOr;

/// A set of instruction groups. Each is detected by itself: no one of them implies another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Features(u8);

impl Features {
    /// Nothing beyond the target's baseline.
    pub const NONE: Self = Self(0);
    /// AVX2, FMA, BMI1, BMI2, POPCNT and PCLMULQDQ.
    pub const AVX2: Self = Self(1);
    /// MULX, ADCX and ADOX.
    pub const ADX: Self = Self(2);
    /// VPCLMULQDQ.
    pub const VPCLMULQDQ: Self = Self(4);
    /// AVX-512 F, BW, DQ, VL, IFMA, VBMI, VBMI2 and VPOPCNTDQ, and GFNI.
    pub const AVX512: Self = Self(8);
    /// NEON with PMULL.
    pub const PMULL: Self = Self(16);

    /// What this CPU has and the operating system has switched on.
    pub fn detect() -> Self {
        detect().into_iter().filter(|found| found.1).fold(Self::NONE, |all, found| all | found.0)
    }

    /// Whether every group of `other` is in this set.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// This set, less the groups of `other`.
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOr for Features {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[cfg(target_arch = "x86_64")]
fn detect() -> [(Features, bool); 4] {
    cpufeatures::new!(avx2, "avx2", "fma", "bmi1", "bmi2", "popcnt", "pclmulqdq");
    cpufeatures::new!(adx, "adx", "bmi2");
    cpufeatures::new!(vpclmulqdq, "vpclmulqdq");
    cpufeatures::new!(avx512, "avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512ifma");
    cpufeatures::new!(avx512_bits, "avx512vbmi", "avx512vbmi2", "avx512vpopcntdq", "gfni");
    [
        (Features::AVX2, avx2::get()),
        (Features::ADX, adx::get()),
        (Features::VPCLMULQDQ, vpclmulqdq::get()),
        (Features::AVX512, avx512::get() && avx512_bits::get()),
    ]
}

#[cfg(target_arch = "aarch64")]
fn detect() -> [(Features, bool); 1] {
    // Rust's `aes` feature is FEAT_AES together with FEAT_PMULL.
    cpufeatures::new!(pmull, "aes");
    [(Features::PMULL, pmull::get())]
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn detect() -> [(Features, bool); 0] {
    []
}

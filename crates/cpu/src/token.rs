//! Proofs that instructions exist: a kernel that is handed one may run them.

use crate::{Engine, Features};

macro_rules! tokens {
    ($($(#[$doc:meta])* $name:ident = $features:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name(());

        impl $name {
            /// The token, if the CPU has these instructions and the engine's back end uses them.
            pub fn of(engine: Engine) -> Option<Self> {
                engine.allows($features).then_some(Self(()))
            }
        }
    )*};
}

tokens! {
    /// Target features `avx2,fma,bmi1,bmi2,popcnt,pclmulqdq`.
    Avx2 = Features::AVX2;
    /// Target features `adx,bmi2`.
    Adx = Features::ADX;
    /// Those of [`Avx2`], and `vpclmulqdq`.
    Vpclmul = Features::AVX2 | Features::VPCLMULQDQ;
    /// Those of [`Vpclmul`], `gfni`, and `avx512` f, bw, dq, vl, ifma, vbmi, vbmi2 and vpopcntdq.
    Avx512 = Features::AVX2 | Features::VPCLMULQDQ | Features::AVX512;
    /// Target features `neon,aes`.
    Pmull = Features::PMULL;
}

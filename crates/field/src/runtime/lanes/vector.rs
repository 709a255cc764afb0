//! The primitives that the lane kernel is written over.

/// A way to work on vectors of 64-bit words. A value is the proof that its instructions may run.
pub trait Vector: Copy {
    const LANES: usize;
    /// The bits in a limb.
    const WIDTH: usize;
    /// What [`Self::mul_add`] adds to `low` and to `high` besides the product, modulo 2^64.
    /// The first is a multiple of `2^WIDTH`.
    const BIAS: [u64; 2];

    type Word: Copy;

    /// Runs `body`, which must be always inlined, as a function that has the instructions.
    fn enter<R>(self, body: impl FnOnce() -> R) -> R;

    fn build(self, lane: impl Fn(usize) -> u64) -> Self::Word;
    fn visit(self, a: Self::Word, lane: impl FnMut(usize, u64));
    fn add(self, a: Self::Word, b: Self::Word) -> Self::Word;
    fn sub(self, a: Self::Word, b: Self::Word) -> Self::Word;
    fn and(self, a: Self::Word, b: Self::Word) -> Self::Word;
    fn or(self, a: Self::Word, b: Self::Word) -> Self::Word;
    /// `a << bits`, for fewer than 64 bits.
    fn shl(self, a: Self::Word, bits: usize) -> Self::Word;
    /// `a >> bits` without the sign, for fewer than 64 bits.
    fn shr(self, a: Self::Word, bits: usize) -> Self::Word;
    /// `a >> WIDTH`, with the sign.
    fn carry(self, a: Self::Word) -> Self::Word;
    /// `yes` in the lanes where `sign` is negative, and `no` in the others.
    fn select(self, sign: Self::Word, yes: Self::Word, no: Self::Word) -> Self::Word;

    /// A limb, below `2^WIDTH`, in the form that [`Self::mul_add`] takes.
    fn factor(self, limb: Self::Word) -> Self::Word;

    /// Splits `a·b` as `l + h·2^WIDTH` with `|l| < 2^WIDTH`, and adds the parts to `low` and `high`.
    fn mul_add(self, sums: [Self::Word; 2], a: Self::Word, b: Self::Word) -> [Self::Word; 2];

    #[inline(always)]
    fn splat(self, word: u64) -> Self::Word {
        self.build(
            #[inline(always)]
            |_| word,
        )
    }
}

/// The constants of an exact product in doubles, on limbs of 51 bits.
///
/// `h = fma(a, b, HIGH)` rounds the product to a multiple of 2^51, which lands in the mantissa.
/// Then `fma(a, b, HIGH + LOW − h)` is `LOW` plus what was rounded off. That is below 2^51 in size
/// whichever way the first step rounded, so it is exact and lands in the mantissa too. Every value
/// is an integer, so none is subnormal.
#[cfg(any(target_arch = "x86_64", feature = "model"))]
pub mod double {
    pub const WIDTH: usize = 51;
    pub const HIGH: f64 = (1u128 << (52 + WIDTH)) as f64;
    pub const LOW: f64 = (3u64 << 51) as f64;
    /// With a limb in its mantissa, this is itself plus the limb.
    pub const UNIT: f64 = (1u64 << 52) as f64;
    pub const BIAS: [u64; 2] = [LOW.to_bits(), HIGH.to_bits()];
}

/// Two vectors side by side, so that one works while the other waits for a result.
#[derive(Clone, Copy)]
pub struct Twice<V>(pub V);

macro_rules! on_both {
    ($($name:ident($($word:ident),* $(; $bits:ident)?);)*) => {$(
        #[inline(always)]
        fn $name(self, $($word: Self::Word),* $(, $bits: usize)?) -> Self::Word {
            [self.0.$name($($word[0]),* $(, $bits)?), self.0.$name($($word[1]),* $(, $bits)?)]
        }
    )*};
}

impl<V: Vector> Vector for Twice<V> {
    const LANES: usize = 2 * V::LANES;
    const WIDTH: usize = V::WIDTH;
    const BIAS: [u64; 2] = V::BIAS;

    type Word = [V::Word; 2];

    #[inline(always)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        self.0.enter(body)
    }

    #[inline(always)]
    fn build(self, lane: impl Fn(usize) -> u64) -> Self::Word {
        [self.0.build(&lane), self.0.build(|l| lane(V::LANES + l))]
    }

    #[inline(always)]
    fn visit(self, a: Self::Word, mut lane: impl FnMut(usize, u64)) {
        self.0.visit(a[0], &mut lane);
        self.0.visit(a[1], |l, word| lane(V::LANES + l, word));
    }

    on_both! {
        add(a, b); sub(a, b); and(a, b); or(a, b); shl(a; bits); shr(a; bits);
        carry(a); select(sign, yes, no); factor(limb);
    }

    #[inline(always)]
    fn mul_add(
        self,
        [low, high]: [Self::Word; 2],
        a: Self::Word,
        b: Self::Word,
    ) -> [Self::Word; 2] {
        let first = self.0.mul_add([low[0], high[0]], a[0], b[0]);
        let second = self.0.mul_add([low[1], high[1]], a[1], b[1]);
        [[first[0], second[0]], [first[1], second[1]]]
    }
}

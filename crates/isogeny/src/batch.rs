//! Spreads a list of jobs over lanes and threads, and shares their inversions.

use crate::{Context, Degree, Element, Method, Prime, Torsion};
use alloc::vec::Vec;
use pqinv_field::fixed::{Fp2, Kernel, Single};
use pqinv_field::inverter::invert_all;
use zeroize::{Zeroize, Zeroizing};

/// The most lanes that any kernel has.
pub(crate) const MAX_LANES: usize = 8;

/// The kernel for one element that goes with `K`.
pub(crate) type One<K> = Single<<K as Kernel>::Prime>;

/// One element of Fp2, outside the lanes.
pub(crate) type Value<K> = Fp2<One<K>>;

pub(crate) struct Batch<'a, K> {
    pub kernel: K,
    pub cx: Context<'a>,
    pub prime: Prime,
    pub method: Method,
}

impl<K: Kernel> Batch<'_, K> {
    pub fn torsion(&self, degree: Degree) -> Torsion {
        Torsion::of::<K::Prime>(degree)
    }

    pub fn load(&self, element: &Element) -> Value<K> {
        element.load(self.kernel.single())
    }

    /// One value of each job of a group, in lanes.
    pub fn pack<T>(&self, group: &[T], value: impl Fn(&T) -> Value<K>) -> Fp2<K> {
        pack(self.kernel, group, value)
    }

    /// Runs `work` on groups of as many jobs as there are lanes. It answers for every lane, and
    /// the answers of the lanes in use are returned.
    pub fn on_lanes<T: Sync, R: Send + Clone + Zeroize>(
        &self,
        jobs: &[T],
        work: impl Fn(&[T]) -> [R; MAX_LANES] + Sync,
    ) -> Zeroizing<Vec<R>> {
        let answer = |group: &[T]| Zeroizing::new(work(group)[..group.len()].to_vec());
        let mut all = Zeroizing::new(Vec::with_capacity(jobs.len()));
        for answers in self.cx.engine.map(jobs.chunks(K::LANES), answer) {
            all.extend_from_slice(&answers);
        }
        all
    }

    /// Inverts all the values as one batch. Zero stays zero.
    pub fn invert(&self, values: &mut [Value<K>]) {
        if values.is_empty() {
            return;
        }
        if let Some(tally) = self.cx.tally {
            tally.record(values.len());
        }
        invert_all(values, self.method, self.cx.batching);
    }

    /// The value of each `[numerator, denominator]`, or zero where the denominator is.
    pub fn divide(&self, fractions: &[[Value<K>; 2]]) -> Zeroizing<Vec<Value<K>>> {
        let mut values = Zeroizing::new(fractions.iter().map(|f| f[1]).collect::<Vec<_>>());
        self.invert(&mut values);
        for (value, [numerator, _]) in values.iter_mut().zip(fractions) {
            *value = value.mul(numerator);
        }
        values
    }
}

pub(crate) fn pack<K: Kernel, T>(kernel: K, group: &[T], value: impl Fn(&T) -> Value<K>) -> Fp2<K> {
    Fp2::pack(kernel, &Zeroizing::new(group.iter().map(value).collect::<Vec<_>>()))
}

/// For each lane, its value in each of `vectors`.
pub(crate) fn unpack<K: Kernel, const N: usize>(
    vectors: [&Fp2<K>; N],
) -> [[Value<K>; N]; MAX_LANES] {
    let columns = vectors.map(Fp2::unpack);
    core::array::from_fn(|lane| core::array::from_fn(|i| columns[i][lane]))
}

/// One thing for each lane; as in packing, the last job of the group fills the spare lanes.
pub(crate) fn per_lane<T, R>(group: &[T], thing: impl Fn(&T) -> R) -> [R; MAX_LANES] {
    core::array::from_fn(|lane| thing(&group[lane.min(group.len() - 1)]))
}

/// The mask whose lanes have these bits.
pub(crate) fn lane_mask(bits: [u8; MAX_LANES]) -> pqinv_field::fixed::LaneMask {
    let bits = bits.iter().enumerate().fold(0, |all, (lane, bit)| all | (bit & 1) << lane);
    pqinv_field::fixed::LaneMask::from_bits(bits)
}

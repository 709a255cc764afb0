//! Fp and Fp2 at the SIKE primes, below the public API: a walk at each prime would be too slow
//! where the lanes are emulated.

use super::Job;
use crate::probe::Probe;
use pqinv::Engine;
use pqinv::rand_core::Rng;
use pqinv_field::fixed::{self, Fp, Fp2, Kernel, LaneMask, MAX_LANES, Prime, Single, Task};
use pqinv_field::inverter::{Batching, Method, invert_all};

pub fn all(engine: Engine) -> Vec<Job> {
    use fixed::{P434, P503, P610, P751};
    vec![at::<P434>(engine), at::<P503>(engine), at::<P610>(engine), at::<P751>(engine)]
}

fn at<P: Prime>(engine: Engine) -> Job {
    let engine = engine.into();
    Job::new(format!("the kernels of {}", P::NAME), move |probe| {
        let single = Single::<P>::new(engine);
        let mut values = [(); 2 * MAX_LANES].map(|()| element(probe, single));
        Operations { probe, values: &values }.run(single);
        P::dispatch(engine, Operations { probe, values: &values });
        for (method, batching) in [
            (Method::Fermat, Batching::Batched),
            (Method::Divsteps, Batching::Single),
            (Method::Divsteps, Batching::PartialBatched),
        ] {
            invert_all(&mut values[..3], method, batching);
            show(probe, &values[0]);
        }
    })
}

fn element<P: Prime>(probe: &mut Probe<'_>, single: Single<P>) -> Fp2<Single<P>> {
    let [re, im] = [(); 2].map(|()| {
        let mut limbs = probe.words(P::MODULUS.len());
        limbs[P::MODULUS.len() - 1] >>= 64 * P::MODULUS.len() + 1 - P::BITS;
        Fp::from_limbs(single, &limbs)
    });
    Fp2::new(&re, &im)
}

fn show<P: Prime>(probe: &mut Probe<'_>, value: &Fp2<Single<P>>) {
    let mut limbs = vec![0; P::MODULUS.len()];
    for part in [value.re(), value.im()] {
        part.to_limbs(&mut limbs);
        probe.secret(&limbs);
    }
}

/// Every operation of a kernel, on secret values, masks and indices.
struct Operations<'a, 'b, P: Prime> {
    probe: &'a mut Probe<'b>,
    values: &'a [Fp2<Single<P>>],
}

impl<P: Prime> Task<P> for Operations<'_, '_, P> {
    type Output = ();

    fn run<K: Kernel<Prime = P>>(self, kernel: K) {
        let Self { probe, values } = self;
        let [mut x, mut y] = [0, MAX_LANES].map(|i| Fp2::pack(kernel, &values[i..][..K::LANES]));
        let (mask, index) = (LaneMask::from_bits(probe.next_u32() as u8), probe.next_u64());
        Fp2::swap(mask, &mut x, &mut y);
        // The same entry on any number of lanes.
        let index = index.to_le_bytes().map(|byte| byte % 2 * K::LANES as u8);
        let (re, im) = (x.re(), y.im());
        let results = [
            x.add(&y).sub(&x.half()).neg(),
            x.plus(&y).mul(&x.minus(&y)).mul(&y).conj(),
            x.square().scale(&y.norm()).mul_i(),
            x.plus(&y).square(),
            Fp2::new(&re.add(&im).square(), &re.sub(&im).mul(&re)),
            Fp2::select(x.equals(&y), &x, &y),
            Fp2::lookup(&[x, y], &index),
        ];
        results.iter().for_each(|result| show(probe, &result.unpack()[0]));
    }
}

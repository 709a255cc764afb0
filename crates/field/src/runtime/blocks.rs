//! One block of plain integers through a kernel: load, run one chain in each lane, join the
//! chains for a single inversion, and store.

use super::Job;
use crate::ring::{Base, Quadratic};
use crate::{Batching, batch};
use alloc::{vec, vec::Vec};
use zeroize::Zeroizing;

/// Inverts a block of reduced values, or leaves it and returns false if one has no inverse.
pub type Invert<'a> = dyn FnMut(&mut [u64]) -> bool + 'a;

/// Code that has work for an [`Invert`].
pub type User<'a> = dyn FnMut(&mut Invert<'_>) + 'a;

/// Montgomery arithmetic, in one lane or several.
pub trait Kernel: Base {
    const LANES: usize;

    /// Lane `l` takes the integer that starts at `values[l·stride]`, or past the end, 1.
    fn load(&self, values: &[u64], stride: usize) -> Self::Element;

    /// `out = load(values, stride)`. A kernel with large elements can save a copy here.
    fn load_into(&self, out: &mut Self::Element, values: &[u64], stride: usize) {
        *out = self.load(values, stride);
    }

    /// The reverse of `load`. Lanes past the end are dropped.
    fn store(&self, element: &Self::Element, values: &mut [u64], stride: usize);
}

/// Lends `user` a function that inverts blocks of up to `block` elements.
pub fn with_inverter<K: Kernel>(kernel: &K, job: &Job<'_>, block: usize, user: &mut User<'_>) {
    let blank = kernel.load(&[], 0);
    let len = (2 * block.div_ceil(K::LANES)) << usize::from(job.quadratic);
    let plain = Zeroizing::new(vec![0; K::LANES * job.modulus.len()]);
    let mut joiner = Joiner { kernel, job, plain };
    let mut room: Vec<K::Element> = vec![blank; len];
    user(&mut |values| invert_block(&mut joiner, values, &mut room).is_some());
    room.fill(blank);
    zeroize::optimization_barrier(&room[..]);
}

fn invert_block<K: Kernel>(
    joiner: &mut Joiner<'_, K>,
    values: &mut [u64],
    room: &mut [K::Element],
) -> Option<()> {
    let Joiner { kernel, job, .. } = *joiner;
    let (stride, degree) = (job.stride(), 1 << usize::from(job.quadratic));
    let group = K::LANES * stride;
    let (elements, scratch) = room.split_at_mut(values.len().div_ceil(group) * degree);
    for (parts, values) in elements.chunks_mut(degree).zip(values.chunks(group)) {
        for (i, part) in parts.iter_mut().enumerate() {
            kernel.load_into(part, &values[i * job.modulus.len()..], stride);
        }
    }

    let (extension, invert) = (Quadratic(kernel), |totals: &_| joiner.invert(totals, 1));
    if !job.quadratic {
        batch::batched(kernel, elements, scratch, invert)?;
    } else if job.batching == Batching::Batched {
        let (pairs, scratch) = (elements.as_chunks_mut().0, scratch.as_chunks_mut().0);
        batch::batched(&extension, pairs, scratch, |x| batch::partial(&extension, x, invert))?;
    } else {
        batch::partial_batched(&extension, elements.as_chunks_mut().0, scratch, invert)?;
    }

    for (parts, values) in elements.chunks(degree).zip(values.chunks_mut(group)) {
        for (i, part) in parts.iter().enumerate() {
            kernel.store(part, &mut values[i * job.modulus.len()..], stride);
        }
    }
    Some(())
}

struct Joiner<'a, K> {
    kernel: &'a K,
    job: &'a Job<'a>,
    /// One plain integer for each lane.
    plain: Zeroizing<Vec<u64>>,
}

impl<K: Kernel> Joiner<'_, K> {
    /// Inverts every lane with one inversion. Each lane holds the product of `joined` neighbouring
    /// chains; multiplying by the lane that far away doubles this, until all lanes are equal.
    fn invert(&mut self, totals: &K::Element, joined: usize) -> Option<K::Element> {
        let (kernel, len) = (self.kernel, self.job.modulus.len());
        kernel.store(totals, &mut self.plain, len);
        if joined == K::LANES {
            let total = &mut self.plain[..len];
            return self.job.invert_one(total).then(|| kernel.load(total, 0));
        }
        self.plain.rotate_left(joined * len);
        let others = kernel.load(&self.plain, len);
        let inverse = self.invert(&kernel.mul(totals, &others), 2 * joined)?;
        Some(kernel.mul(&inverse, &others))
    }
}

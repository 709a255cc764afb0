//! Runs an addition chain: the one executor of every algorithm that inverts by a power.
//!
//! With β(k) = a^(2^k − 1), each step is β(j + k) = β(j)^(2^k) · β(k). If n + 1 squarings fix a, its
//! inverse is β(n)².

use crate::counts::tally;
use crate::frobenius::{self, Basis};
use crate::kernels::{self, GUARD, Shape, Start};
use crate::network::Network;
use crate::plan::Chain;
use crate::subfield::Subfield;
use crate::{Counts, Ring, Scratch, poly};
use alloc::{boxed::Box, vec, vec::Vec};
use once_cell::race::OnceBox;

/// Up to this many squarings in a row are cheaper than a permutation.
const PLAIN_SQUARINGS: usize = 2;

/// The element that a chain runs on.
pub(crate) enum Base {
    /// The input itself.
    Input,
    /// Its norm b = a(x) · a(1/x), which is symmetric and so has half the length.
    Norm,
    /// The same, but in strides of d squarings: β(k) is b^((2^(dk) − 1)/(2^d − 1)). The chain ends in
    /// a c for which b · c lies in the subfield of degree d, and 1/b = c/(b · c).
    NormOver(Box<Subfield>),
}

/// A chain, made ready to run.
pub(crate) struct Power {
    pub chain: Chain,
    pub base: Base,
    basis: Basis,
    shape: Shape,
    /// For each step, the registers of β(j), β(k) and β(j + k). Register 0 keeps β(1).
    steps: Vec<[usize; 3]>,
    registers: usize,
    /// Each k whose k-fold square is a permutation, in rising order.
    folds: Vec<usize>,
    /// The networks of [`Self::targets`], for vectors of 2, 4 and 8 words.
    networks: [OnceBox<Vec<Network>>; 3],
}

impl Base {
    /// The squarings that each unit of the chain stands for.
    pub fn stride(&self) -> usize {
        if let Self::NormOver(subfield) = self { subfield.degree } else { 1 }
    }
}

/// How a run permutes bits.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Permute {
    /// By networks, which the first run builds.
    ByNetwork,
    /// Bit by bit, which is quicker for a single run.
    ByBit,
}

impl Power {
    pub fn new(r: usize, chain: Chain, base: Base) -> Self {
        let (mut held, mut steps) = (vec![1], Vec::new());
        for (i, &(j, k)) in chain.steps.iter().enumerate() {
            let find = |term| held.iter().position(|&held| held == term).expect("a valid chain");
            let needed = |term| chain.steps[i + 1..].iter().any(|&(j, k)| term == j || term == k);
            let free = held.iter().position(|&term| term != 1 && term != k && !needed(term));
            let target = free.unwrap_or(held.len());
            steps.push([find(j), find(k), target]);
            held.resize(held.len().max(target + 1), 0);
            held[target] = j + k;
        }
        let (basis, bits) =
            if let Base::Input = base { (Basis::Monomials, r) } else { (Basis::Symmetric, r / 2) };
        let squarings = chain.steps.iter().map(|step| step.1).chain([1]).map(|k| k * base.stride());
        let permuted = squarings.filter(|&k| k > PLAIN_SQUARINGS || basis == Basis::Symmetric);
        let mut folds: Vec<usize> = permuted.collect();
        folds.sort_unstable();
        folds.dedup();
        let (shape, registers) = (Shape::new(bits), held.len().max(2));
        Self { chain, base, basis, shape, steps, registers, folds, networks: Default::default() }
    }

    /// The networks for the ring's back end, built on first use.
    pub fn networks(&self, ring: &Ring) -> &[Network] {
        let width = ring.kernels.width();
        let count = self.folds.len() + usize::from(self.base.stride() > 1);
        let build = |i| Network::new(&self.targets(ring.r(), i), width);
        self.networks[width / 4].get_or_init(|| Box::new(ring.engine().map(0..count, build)))
    }

    /// Permutation i: one of the folds or, after them, the way back from a subfield.
    fn targets(&self, r: usize, i: usize) -> Vec<usize> {
        match self.folds.get(i) {
            Some(&k) => frobenius::targets(r, k as u64, self.basis).collect(),
            None => frobenius::logarithmic_order(r).collect(),
        }
    }

    /// Writes the inverse of `a` if it has one, and otherwise a polynomial of no use.
    pub fn run(
        &self,
        ring: &Ring,
        inverse: &mut [u64],
        a: &[u64],
        permute: Permute,
        scratch: &mut Scratch,
    ) -> Counts {
        let networks = (permute == Permute::ByNetwork).then(|| self.networks(ring));
        let for_norm = if self.basis == Basis::Symmetric {
            2 * ring.shape.padded() + ring.shape.double()
        } else {
            0
        };
        let for_chain = (self.registers + 1) * self.shape.padded();
        let for_kernels = kernels::scratch_len(ring.shape).max(kernels::scratch_len(self.shape));
        let (norm, rest) = scratch.words(for_norm + for_chain + for_kernels).split_at_mut(for_norm);
        let (registers, scratch) = rest.split_at_mut(for_chain);

        let mut run = Run { power: self, ring, networks, scratch, counts: Counts::default() };
        for count in [
            &mut run.counts.multiplications,
            &mut run.counts.permutations,
            &mut run.counts.word_squarings,
        ] {
            tally(count, 0);
        }
        if self.basis == Basis::Symmetric {
            run.through_norm(inverse, a, registers, norm);
        } else {
            registers[..a.len()].copy_from_slice(a);
            run.chain(inverse, registers);
        }
        run.counts
    }
}

struct Run<'a> {
    power: &'a Power,
    ring: &'a Ring,
    networks: Option<&'a [Network]>,
    scratch: &'a mut [u64],
    counts: Counts,
}

impl Run<'_> {
    /// Inverts register 0.
    fn chain(&mut self, inverse: &mut [u64], registers: &mut [u64]) {
        let Power { chain, base, basis, shape, steps, .. } = self.power;
        let (len, stride) = (shape.padded(), base.stride());
        let register = |i: usize| i * len..(i + 1) * len;
        let (registers, squared) = registers.split_at_mut(self.power.registers * len);
        for (&(_, k), &[source, factor, target]) in chain.steps.iter().zip(steps) {
            self.square_times(squared, &registers[register(source)], k * stride);
            let both = registers.get_disjoint_mut([register(factor), register(target)]);
            let [factor, target] = both.expect("a step keeps its factor");
            self.multiply(*basis, target, [squared, factor]);
        }
        let last = &registers[register(steps.last().map_or(0, |step| step[2]))];
        let Base::NormOver(subfield) = base else { return self.square_times(inverse, last, 1) };
        self.square_times(squared, last, stride);
        let (b, small) = registers[..2 * len].split_at_mut(len);
        self.multiply(*basis, small, [squared, b]);
        subfield.invert(self.ring.kernels, small, &mut self.counts);
        self.permute(b, small, self.power.folds.len());
        self.multiply(*basis, inverse, [squared, b]);
    }

    /// 1/a = ā/(a · ā), where ā = a(1/x). The norm a · ā is symmetric, so half its bits suffice.
    fn through_norm(
        &mut self,
        inverse: &mut [u64],
        a: &[u64],
        registers: &mut [u64],
        space: &mut [u64],
    ) {
        let (kernels, r, len) = (self.ring.kernels, self.ring.r(), a.len());
        let (n, half_len) = (r / 2, self.power.shape.padded());
        let (conjugate, space) = space.split_at_mut(len);
        let (norm_inverse, wide) = space.split_at_mut(len);

        wide[GUARD..][..len].copy_from_slice(a);
        kernels.extract(conjugate, r, wide, Start::Down(64 * GUARD + r));
        conjugate[0] |= a[0] & 1;
        tally(&mut self.counts.permutations, 1);
        self.multiply(Basis::Monomials, &mut wide[..len], [a, conjugate]);

        // The basis spans the even weights. Adding the all-ones polynomial moves a unit there and
        // back, and changes nothing modulo the other factors of x^r − 1.
        add_all_ones(wide, r);
        kernels.extract(&mut registers[..half_len], n, wide, Start::Up(n + 1));
        wide.fill(0);
        self.chain(&mut wide[len..][..half_len], registers);
        kernels.extract(norm_inverse, r, wide, Start::Up(64 * len - (n + 1)));
        kernels.extract(inverse, n + 1, wide, Start::Down(64 * len + n));
        poly::add(norm_inverse, inverse);
        add_all_ones(norm_inverse, r);

        self.multiply(Basis::Monomials, inverse, [conjugate, norm_inverse]);
    }

    fn multiply(&mut self, basis: Basis, c: &mut [u64], factors: [&[u64]; 2]) {
        let shape = if basis == Basis::Monomials { self.ring.shape } else { self.power.shape };
        match basis {
            Basis::Monomials => self.ring.kernels.multiply(shape, c, factors, self.scratch),
            Basis::Symmetric => {
                self.ring.kernels.multiply_symmetric(shape, c, factors, self.scratch)
            }
        }
        tally(&mut self.counts.multiplications, 1);
        self.counts.word_multiplications += shape.word_products;
    }

    fn square_times(&mut self, c: &mut [u64], a: &[u64], k: usize) {
        tally(&mut self.counts.squarings, k);
        if let Ok(i) = self.power.folds.binary_search(&k) {
            return self.permute(c, a, i);
        }
        c.copy_from_slice(a);
        for _ in 0..k {
            self.ring.kernels.square(self.ring.shape, c, self.scratch);
            tally(&mut self.counts.word_squarings, self.ring.shape.words());
        }
    }

    fn permute(&mut self, c: &mut [u64], a: &[u64], i: usize) {
        match self.networks {
            Some(networks) => self.ring.kernels.permute(&networks[i], c, a),
            None => frobenius::scatter(c, a, self.power.targets(self.ring.r(), i).into_iter()),
        }
        tally(&mut self.counts.permutations, 1);
    }
}

/// For an odd r.
fn add_all_ones(a: &mut [u64], r: usize) {
    a[..r / 64].iter_mut().for_each(|word| *word = !*word);
    a[r / 64] ^= (1 << (r % 64)) - 1;
}

//! Races each kernel's Fp2 product and square, and the two hot curve formulas, against Microsoft's
//! assembly. Times are for one lane. Arguments filter the cases, as in `p751 fma`.

mod limit;
mod peer;

use peer::Peer;
use pqinv_cpu::Engine;
use pqinv_field::fixed::{Fp, Fp2, Kernel, P434, P503, P610, P751, Prime, Single, Task};
use std::hint::black_box;

/// A doubling and a 4-isogeny evaluation, which are most of a signature: 10 products, 4 squares,
/// 5 sums and 5 differences.
#[inline(never)]
fn formulas<K: Kernel>([x, z]: &[Fp2<K>; 2], [a24, c24, k1, k2, k3]: &[Fp2<K>; 5]) -> [Fp2<K>; 2] {
    let (s, d) = (x.plus(z).square(), x.minus(z).square());
    let (t, u) = (c24.mul(&d), s.minus(&d));
    let (x, z) = (t.mul(&s), t.plus(&a24.mul(&u)).mul(&u));

    let (p, m) = (x.plus(&z), x.minus(&z));
    let (u, v, t) = (p.mul(k2), m.mul(k3), p.mul(&m).mul(k1));
    let (s, d) = (u.plus(&v).square(), u.minus(&v).square());
    [t.plus(&s).mul(&s), d.minus(&t).mul(&d)]
}

struct Cases;

impl<P: Prime + Peer> Task<P> for Cases {
    type Output = ();

    fn run<K: Kernel<Prime = P>>(self, kernel: K) {
        let (unit, target) = match K::LANES {
            1 => ("mulx", 1.2),
            4 => ("fma", 2.3),
            _ => ("ifma", 3.5),
        };
        let seed = Fp2::new(&Fp::from_u64(kernel, 3), &Fp::from_u64(kernel, 5));
        let element = |i: usize| (0..12 + i).fold(seed, |x, _| x.square().add(&seed));
        let (point, constants) =
            ([element(0), element(1)], std::array::from_fn(|i| element(2 + i)));
        let [x, y] = &point;
        let [a, b] = point.map(|x| peer::element(&x.unpack()[0]));
        let mut c = a;
        peer::check::<P>(&x.unpack()[0], &y.unpack()[0]);

        // The limb products of the schoolbook method, in a product of integers and in a reduction.
        // A kernel that uses Karatsuba's method does fewer, and so can pass 100%.
        let limbs = P::BITS.div_ceil(K::LIMB_BITS);
        let [product, reduction] = [limbs * limbs, limbs * (limbs - P::A / K::LIMB_BITS)];
        let case = |name,
                    products: usize,
                    reductions: usize,
                    target,
                    ours: &dyn Fn(),
                    peer: &mut dyn FnMut()| {
            let name = format!("{} {unit} {name}", P::NAME);
            if race::wanted(&name) {
                let [ours, peer] = race::interleave(ours, peer);
                let count = products * product + reductions * reduction;
                let share = 100.0 * count as f64 * limit::limb_product_ns(K::LANES) / ours.ns;
                let name = format!("{name:22} {share:3.0}% of the limit");
                race::report(&name, [ours.times(1.0 / K::LANES as f64), peer], target);
            }
        };
        let ours = || _ = black_box(&black_box(x).mul(y));
        case("product", 3, 2, Some(target), &ours, &mut || P::mul(&a, &b, &mut c));
        let ours = || _ = black_box(&black_box(x).square());
        case("square", 2, 2, None, &ours, &mut || P::square(&a, &mut c));
        let ours = || _ = black_box(&formulas(black_box(&point), &constants));
        case("formulas", 38, 28, Some(target), &ours, &mut || {
            (0..10).for_each(|_| P::mul(&a, &b, &mut c));
            (0..4).for_each(|_| P::square(&a, &mut c));
            (0..5).for_each(|_| P::plus(&a, &b, &mut c));
            (0..5).for_each(|_| P::minus(&a, &b, &mut c));
        });
    }
}

fn prime<P: Prime + Peer>() {
    Task::<P>::run(Cases, Single::<P>::new(Engine::new()));
    race::engines().into_iter().for_each(|engine| P::dispatch(engine, Cases));
}

fn main() {
    let needed = is_x86_feature_detected!("adx") && is_x86_feature_detected!("fma");
    assert!(needed, "this race needs an x86-64 CPU with ADX and FMA");
    race::heading("Fp2, for one lane; the peer is Microsoft's assembly");
    prime::<P434>();
    prime::<P503>();
    prime::<P610>();
    prime::<P751>();
}

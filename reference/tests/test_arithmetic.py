"""The arithmetic against brute force, in a field small enough for it."""

import pytest

from reference.basis import canonical_basis, require_supersingular
from reference.curve import Curve
from reference.encoding import index_bound
from reference.errors import Refused
from reference.field import Fp2
from reference.params import Params

TOY = Params("p71", a=3, b=2, yoo_rounds=0, isosig_lambda=0, isosig_rounds=0)
FIELD = [Fp2(TOY.p, real, imag) for real in range(TOY.p) for imag in range(TOY.p)]
ROOTS = {bytes(x * x): min(x, -x) for x in FIELD}


def test_square_roots():
    for x in FIELD:
        if bytes(x) in ROOTS:
            assert x.sqrt() == ROOTS[bytes(x)]
            assert (x.is_square(), x.is_non_square()) == (bool(x), False)
        else:
            assert x.is_non_square()
            with pytest.raises(Refused):
                x.sqrt()


def velu(curve, generator, order):
    """j of the quotient, by Vélu's sums over the whole kernel at once."""
    A = curve.A
    t = w = 0
    for k in range(1, order):
        x, y = curve.multiply(k, generator)
        slope = x * (3 * x + 2 * A) + 1
        t, w = slope + t, 2 * y * y + x * slope + w
    a4, a6 = -5 * t + 1, -4 * A * t - 7 * w
    c4 = 16 * A * A - 48 * a4
    c6 = -64 * A * A * A + 288 * A * a4 - 864 * a6
    return 1728 * c4 * c4 * c4 / (c4 * c4 * c4 - c6 * c6)


@pytest.mark.parametrize("ell", [2, 3])
def test_every_index_walks_to_velus_curve(ell):
    curve = Curve(Fp2(TOY.p, 6))
    require_supersingular(TOY, curve)
    basis = canonical_basis(TOY, curve, ell)
    for index in range(index_bound(TOY, ell)):
        x, z = basis.generator(index)
        expected = velu(curve, curve.point_at(x / z), TOY.order(ell))
        assert basis.quotient(index).j_invariant() == expected

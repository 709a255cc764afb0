"""The walk from E to E/⟨R⟩, in steps of degree 2 or 3."""

from __future__ import annotations

from .curve import XZ, Curve
from .errors import require
from .params import Params


def quotient(params: Params, curve: Curve, ell: int, kernel: XZ) -> Curve:
    """E/⟨R⟩. The order of R must be exactly N."""
    e = params.exponent(ell)
    require(curve.has_order(ell, e, kernel), f"a kernel does not have order {ell}^{e}")
    return _walk(curve, ell, e, kernel, [])[0]


def _walk(curve: Curve, ell: int, e: int, kernel: XZ, points: list[XZ]) -> tuple[Curve, list[XZ]]:
    """The quotient by a point of order ℓ^e, and the images of `points` on it.

    The first half of the walk carries the kernel along, and its image is the kernel of the second
    half. That takes about e·log e operations, where one step at a time would take e².
    """
    if e == 1:
        return _step(curve, ell, kernel, points)
    half = e // 2
    first = curve.times_power(ell, e - half, kernel)
    curve, (kernel, *points) = _walk(curve, ell, half, first, [kernel, *points])
    return _walk(curve, ell, e - half, kernel, points)


def _step(curve: Curve, ell: int, kernel: XZ, points: list[XZ]) -> tuple[Curve, list[XZ]]:
    """The same for a point of order ℓ."""
    A, k = curve.A, kernel.x / kernel.z
    if ell == 3:
        # x ↦ x(kx − 1)²/(x − k)²
        images = [XZ(x * (k * x - z).squared(), z * (x - k * z).squared()) for x, z in points]
        return Curve(k * (k * (A - 6 * k) + 6)), images
    if k:
        # x ↦ x(kx − 1)/(x − k)
        images = [XZ(x * (k * x - z), z * (x - k * z)) for x, z in points]
        return Curve(-4 * k.squared() + 2), images
    # The kernel is (0, 0): x ↦ (x² + Ax + 1)/(sx)
    s = (A.squared() - 4).sqrt()
    images = [XZ(x * (x + A * z) + z.squared(), s * x * z) for x, z in points]
    return Curve(-2 * A / s), images

"""The curve y² = x³ + Ax² + x, with whole points and with x alone."""

from __future__ import annotations

from typing import NamedTuple, Optional

from .errors import require
from .field import Fp2

# (x, y), or None for infinity. Only keys and the basis search need y.
Point = Optional[tuple[Fp2, Fp2]]


class XZ(NamedTuple):
    """A point up to its sign, as the fraction x/z. Infinity has z = 0."""

    x: Fp2
    z: Fp2

    @staticmethod
    def at(x: Fp2) -> XZ:
        return XZ(x, Fp2(x.p, 1))

    def is_infinity(self) -> bool:
        return not self.z

    def same_x(self, other: XZ) -> bool:
        return self.x * other.z == other.x * self.z

    def add(self, other: XZ, difference: XZ) -> XZ:
        """The sum of two points, given their difference, which is not infinity or (0, 0)."""
        u = (self.x - self.z) * (other.x + other.z)
        v = (self.x + self.z) * (other.x - other.z)
        return XZ(difference.z * (u + v).squared(), difference.x * (u - v).squared())


class Curve:
    """A smooth curve."""

    def __init__(self, A: Fp2) -> None:
        require(A != 2 and A != -2, "a curve is singular")
        self.A = A
        self.a24 = (A + 2) / 4

    def j_invariant(self) -> Fp2:
        t = self.A.squared() - 3
        return 256 * t * t * t / (t - 1)

    def is_canonical(self) -> bool:
        """Whether all six coefficients are in Fp2, and A is the least."""
        A = self.A
        discriminant = A.squared() - 4
        if not discriminant.is_square():
            return False
        root = discriminant.sqrt()
        coefficients = [A]
        for alpha in (-A + root) / 2, (-A - root) / 2:
            if not (alpha.squared() - 1).is_square():
                return False
            coefficients.append((3 * alpha + A) / (alpha.squared() - 1).sqrt())
        return min(min(c, -c) for c in coefficients) == A

    # Whole points.

    def y_squared(self, x: Fp2) -> Fp2:
        return x * (x * (x + self.A) + 1)

    def point_at(self, x: Fp2) -> Point:
        require(not self.y_squared(x).is_non_square(), "a point is not on its curve")
        return x, self.y_squared(x).sqrt()

    def add(self, P: Point, Q: Point) -> Point:
        if P is None or Q is None:
            return P or Q
        (x1, y1), (x2, y2) = P, Q
        if x1 != x2:
            slope = (y2 - y1) / (x2 - x1)
        elif y1 == -y2:
            return None
        else:
            slope = (x1 * (3 * x1 + 2 * self.A) + 1) / (2 * y1)
        x3 = slope.squared() - self.A - x1 - x2
        return x3, slope * (x1 - x3) - y1

    def subtract(self, P: Point, Q: Point) -> Point:
        return self.add(P, None if Q is None else (Q[0], -Q[1]))

    def multiply(self, k: int, P: Point) -> Point:
        result: Point = None
        for digit in f"{k:b}":
            result = self.add(result, result)
            if digit == "1":
                result = self.add(result, P)
        return result

    def drop_y(self, P: Point) -> XZ:
        p = self.A.p
        return XZ(Fp2(p, 1), Fp2(p, 0)) if P is None else XZ.at(P[0])

    # Points up to sign.

    def double(self, P: XZ) -> XZ:
        plus, minus = (P.x + P.z).squared(), (P.x - P.z).squared()
        four_xz = plus - minus
        return XZ(plus * minus, four_xz * (minus + self.a24 * four_xz))

    def triple(self, P: XZ) -> XZ:
        if not P.x or not P.z:
            return P  # (0, 0) and infinity are their own triples, and XZ.add excludes them.
        return self.double(P).add(P, difference=P)

    def times_power(self, ell: int, e: int, P: XZ) -> XZ:
        """[ℓ^e]P."""
        for _ in range(e):
            P = self.double(P) if ell == 2 else self.triple(P)
        return P

    def has_order(self, ell: int, e: int, P: XZ) -> bool:
        """Whether P has order exactly ℓ^e."""
        low = self.times_power(ell, e - 1, P)
        return not low.is_infinity() and self.times_power(ell, 1, low).is_infinity()

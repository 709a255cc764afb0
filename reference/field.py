"""The field Fp2 = Fp(i) with i² = −1, for a prime p that is 3 modulo 4."""

from __future__ import annotations

from .errors import require


def byte_length(bound: int) -> int:
    """The bytes that hold every integer below `bound`."""
    return ((bound - 1).bit_length() + 7) // 8


class Fp2:
    """An element. An int has `real` and `imag` too, so it may be the other operand."""

    __slots__ = ("imag", "p", "real")

    def __init__(self, p: int, real: int, imag: int = 0) -> None:
        self.p = p
        self.real = real % p
        self.imag = imag % p

    def __bytes__(self) -> bytes:
        half = byte_length(self.p)
        return self.real.to_bytes(half, "little") + self.imag.to_bytes(half, "little")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (Fp2, int)) and not self - other

    def __lt__(self, other: Fp2) -> bool:
        return (self.real, self.imag) < (other.real, other.imag)

    def __bool__(self) -> bool:
        return self.real != 0 or self.imag != 0

    def __neg__(self) -> Fp2:
        return Fp2(self.p, -self.real, -self.imag)

    def __add__(self, other: Fp2 | int) -> Fp2:
        return Fp2(self.p, self.real + other.real, self.imag + other.imag)

    def __sub__(self, other: Fp2 | int) -> Fp2:
        return Fp2(self.p, self.real - other.real, self.imag - other.imag)

    def __mul__(self, other: Fp2 | int) -> Fp2:
        a, b, c, d = self.real, self.imag, other.real, other.imag
        return Fp2(self.p, a * c - b * d, a * d + b * c)

    __rmul__ = __mul__

    def __truediv__(self, other: Fp2 | int) -> Fp2:
        c, d = other.real, other.imag
        scale = pow((c * c + d * d) % self.p, -1, self.p)
        return self * Fp2(self.p, c * scale, -d * scale)

    def squared(self) -> Fp2:
        a, b = self.real, self.imag
        return Fp2(self.p, (a + b) * (a - b), 2 * a * b)

    def norm(self) -> int:
        return (self.real**2 + self.imag**2) % self.p

    def is_square(self) -> bool:
        """Zero is neither a square nor a non-square."""
        return pow(self.norm(), (self.p - 1) // 2, self.p) == 1

    def is_non_square(self) -> bool:
        return bool(self) and not self.is_square()

    def sqrt(self) -> Fp2:
        """The lesser square root."""
        if not self:
            return self
        p = self.p
        # If (r + si)² is this element, then r² and −s² are (real ± √norm)/2.
        n = pow(self.norm(), (p + 1) // 4, p)
        t = ((self.real + n) % p or self.real - n) * (p + 1) // 2 % p
        r = pow(t, (p + 1) // 4, p)
        s = self.imag * pow(2 * r, -1, p)
        root = Fp2(p, r, s) if r * r % p == t else Fp2(p, s, r)
        require(root.squared() == self, "a square root is not in Fp2")
        return min(root, -root)

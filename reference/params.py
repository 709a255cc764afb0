"""The four parameter sets."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Params:
    name: str
    a: int
    b: int
    yoo_rounds: int
    isosig_lambda: int
    isosig_rounds: int

    @cached_property
    def p(self) -> int:
        return self.order(2) * self.order(3) - 1

    def exponent(self, ell: int) -> int:
        return self.a if ell == 2 else self.b

    def order(self, ell: int) -> int:
        """N, which is 2^a or 3^b."""
        return int(ell ** self.exponent(ell))


P434 = Params("p434", 216, 137, 144, 128, 219)
P503 = Params("p503", 250, 159, 166, 128, 219)
P610 = Params("p610", 305, 192, 202, 192, 329)
P751 = Params("p751", 372, 239, 248, 256, 438)

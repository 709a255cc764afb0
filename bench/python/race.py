"""Race the installed pqinv against gmpy2 and pow, conversions included, and time its import.

`bench/run python` makes a table of the samples that this prints. Arguments pick cases.
"""

from __future__ import annotations

import json
import random
import subprocess
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from time import perf_counter_ns

import gmpy2
import pqinv

ROUNDS = 9
Side = Callable[[], list[int]]


@dataclass
class Case:
    case: str
    against: str
    target: float | None = None
    backend: str | None = None

    def wanted(self) -> bool:
        name = f"{self.backend or ''} {self.case} {self.against}"
        return all(word in name for word in sys.argv[1:])

    def report(self, ours: list[float], peer: list[float] | None = None) -> None:
        print(json.dumps({**asdict(self), "ours": ours, "peer": peer}), flush=True)

    def race(self, *sides: Side) -> None:
        """Time our side and the peer's in turns, for one element."""
        if not self.wanted():
            return
        expected = sides[0]()
        times: list[list[float]] = [[] for _ in sides]
        for _ in range(ROUNDS):
            for side, samples in zip(sides, times):
                start = perf_counter_ns()
                answer = side()
                samples.append((perf_counter_ns() - start) / len(expected))
                if answer != expected:
                    sys.exit(f"{self.case}: the answers differ")
                del answer
        self.report(*times)


def batch(rng: random.Random) -> None:
    p = 2**255 - 19
    values = [rng.randrange(2**254, p) for _ in range(100_000)]
    # The peer's modulus is converted once, and its answers are not converted back.
    invert, modulus = gmpy2.invert, gmpy2.mpz(p)
    for backend in [b for b in pqinv.backends() if b != "portable"] or ["portable"]:
        ours = partial(pqinv.invert_many, values, p, engine=pqinv.Engine(backend, 1))
        case = Case("invert_many, 100,000 of 255 bits", "a gmpy2 loop", 5, backend)
        case.race(ours, lambda: [invert(a, modulus) for a in values])


def single(rng: random.Random) -> None:
    p = 2**372 * 3**239 - 1
    values = [rng.randrange(1, p) for _ in range(500)]

    def ours() -> list[int]:
        return [pqinv.invert(a, p) for a in values]

    def theirs() -> list[int]:
        return [gmpy2.invert(a, p) for a in values]

    Case("invert, 751 bits", "pow", 5).race(ours, lambda: [pow(a, -1, p) for a in values])
    Case("invert, 751 bits", "gmpy2").race(ours, theirs)
    Case("invert by vartime, 751 bits", "gmpy2").race(
        lambda: [pqinv.invert(a, p, algorithm="vartime") for a in values], theirs
    )


def importing() -> None:
    source = "from time import perf_counter_ns as now; t = now(); import pqinv; print(now() - t)"
    command = [sys.executable, "-c", source]
    case = Case("import pqinv, in a new interpreter", "", 50)
    if case.wanted():
        case.report([float(subprocess.check_output(command)) for _ in range(ROUNDS)])


if __name__ == "__main__":
    batch(random.Random(1))
    single(random.Random(2))
    importing()

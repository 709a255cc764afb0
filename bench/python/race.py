"""Race the installed pqinv against gmpy2 and pow, conversions included, and time its import.

Run: pip install . gmpy2 && python bench/python/race.py
"""

import random
import subprocess
import sys
from collections.abc import Callable
from statistics import median
from time import perf_counter

import gmpy2
import pqinv

ROUNDS = 11
Side = Callable[[], list[int]]


def race(title: str, sides: dict[str, Side]) -> None:
    """Print each side's median time for one element. The sides take turns; the first is the peer."""
    expected = next(iter(sides.values()))()
    times: dict[str, list[float]] = {name: [] for name in sides}
    for _ in range(ROUNDS):
        for name, side in sides.items():
            start = perf_counter()
            answer = side()
            times[name].append(perf_counter() - start)
            if answer != expected:
                sys.exit(f"{name} gives another answer")
            del answer
    print(title)
    medians = [median(samples) / len(expected) for samples in times.values()]
    for name, seconds in zip(sides, medians):
        print(f"  {name:<28}{seconds * 1e9:>9.0f} ns{medians[0] / seconds:>8.1f}x")


def batch(rng: random.Random) -> None:
    p = 2**255 - 19
    values = [rng.randrange(2**254, p) for _ in range(100_000)]
    # The peer's modulus is converted once, and its answers are not converted back.
    invert, modulus = gmpy2.invert, gmpy2.mpz(p)
    sides: dict[str, Side] = {
        "gmpy2.invert in a loop": lambda: [invert(a, modulus) for a in values]
    }

    def ours(engine: pqinv.Engine) -> Side:
        return lambda: pqinv.invert_many(values, p, engine=engine)

    sides["pqinv, defaults"] = ours(pqinv.Engine())
    for backend in reversed(pqinv.backends()):
        sides[f"pqinv, {backend}, 1 thread"] = ours(pqinv.Engine(backend, 1))
    race("100,000 integers of 255 bits", sides)


def single(rng: random.Random) -> None:
    p = 2**372 * 3**239 - 1
    values = [rng.randrange(1, p) for _ in range(500)]
    sides: dict[str, Side] = {
        "pow(a, -1, p)": lambda: [pow(a, -1, p) for a in values],
        "gmpy2.invert": lambda: [gmpy2.invert(a, p) for a in values],
        "pqinv.invert": lambda: [pqinv.invert(a, p) for a in values],
        "pqinv.invert, vartime": lambda: [pqinv.invert(a, p, algorithm="vartime") for a in values],
    }
    race("One integer at a time, modulo p751", sides)


def importing() -> None:
    source = "from time import perf_counter as now; t = now(); import pqinv; print(now() - t)"
    times = [float(subprocess.check_output([sys.executable, "-c", source])) for _ in range(ROUNDS)]
    print(f"import pqinv, in a new interpreter: {median(times) * 1e3:.1f} ms")


if __name__ == "__main__":
    print(f"Python {sys.version.split()[0]}, gmpy2 {gmpy2.version()}, {gmpy2.mp_version()}")
    batch(random.Random(1))
    single(random.Random(2))
    importing()

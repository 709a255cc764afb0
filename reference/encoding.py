"""Reading numbers, and hashing."""

from __future__ import annotations

from collections.abc import Iterator
from hashlib import shake_256
from itertools import count
from typing import BinaryIO

from .errors import require
from .field import Fp2, byte_length
from .params import Params


class Reader:
    """Takes values from the front of a body, and refuses all but their one encoding."""

    def __init__(self, params: Params, body: bytes) -> None:
        self.params = params
        self.rest = body

    def take(self, length: int) -> bytes:
        require(length <= len(self.rest), "the body is too short")
        taken, self.rest = self.rest[:length], self.rest[length:]
        return taken

    def finish(self) -> None:
        require(not self.rest, "the body is too long")

    def below(self, bound: int, what: str) -> int:
        value = int.from_bytes(self.take(byte_length(bound)), "little")
        require(value < bound, f"{what} is out of range")
        return value

    def element(self) -> Fp2:
        p = self.params.p
        return Fp2(p, self.below(p, "a coordinate"), self.below(p, "a coordinate"))

    def scalar(self, ell: int) -> int:
        return self.below(self.params.order(ell), "a scalar")

    def index(self, ell: int) -> int:
        return self.below(index_bound(self.params, ell), "an index")


def index_bound(params: Params, ell: int) -> int:
    """N + N/ℓ, the number of cyclic subgroups of order N."""
    return params.order(ell) + params.order(ell) // ell


def encode(value: int, bound: int) -> bytes:
    return value.to_bytes(byte_length(bound), "little")


def round_number(r: int) -> bytes:
    return r.to_bytes(2, "little")


def bit(string: bytes, k: int) -> int:
    return string[k // 8] >> k % 8 & 1


class Hash:
    """H of one scheme, such as `yoo-p434`."""

    def __init__(self, scheme: str) -> None:
        self.scheme = scheme

    def __call__(self, purpose: str, data: bytes, length: int) -> bytes:
        return shake_256(f"pqinv-v1 {self.scheme} {purpose}\0".encode() + data).digest(length)

    def stream(self, purpose: str, data: bytes) -> Iterator[int]:
        return (self(purpose, data, length)[-1] for length in count(1))


def message_digest(message: BinaryIO) -> bytes:
    """μ."""
    state = shake_256(b"pqinv-v1 message\0")
    while chunk := message.read(1 << 20):
        state.update(chunk)
    return state.digest(64)

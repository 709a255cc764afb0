"""Arguments in the shapes that the native module takes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import BinaryIO, TypeVar, Union

from . import _pqinv

T = TypeVar("T")
Bytes = Union[bytes, bytearray, memoryview]
Message = Union[Bytes, BinaryIO]

_PIECE = 1 << 20


def batches(items: Iterable[T], size: int) -> Iterator[tuple[int, list[T]]]:
    """Yield lists of `size` items, each with the index of its first.

    One native call for each bounds the memory, and the work that Ctrl-C must wait for or abandon.
    """
    if isinstance(items, (str, bytes, bytearray)):
        raise TypeError(f"expected several values, not one {type(items).__name__}")
    start, rest = 0, iter(items)
    while batch := list(islice(rest, size)):
        yield start, batch
        start += size


def as_bytes(data: Bytes) -> bytes:
    """Unlike `bytes()`, refuse a number or a list."""
    return data if isinstance(data, bytes) else memoryview(data).tobytes()


def encoded(data: str | Bytes) -> bytes:
    """Return bytes as they are, and text in UTF-8."""
    return data.encode() if isinstance(data, str) else as_bytes(data)


def hashed(message: Message) -> _pqinv.Hasher:
    """Hash bytes, or the rest of a binary file."""
    hasher = _pqinv.Hasher()
    if hasattr(message, "read"):
        while (piece := message.read(_PIECE)) != b"":
            hasher.update(as_bytes(piece))
    else:
        data = as_bytes(message)
        for start in range(0, len(data), _PIECE):
            hasher.update(data[start : start + _PIECE])
    return hasher


def generator(seed: Bytes | None = None, purpose: str = "") -> _pqinv.Random:
    """Return a generator. The purposes are the command's, so a seed gives the same bytes there."""
    return _pqinv.Random(os.urandom(32) if seed is None else as_bytes(seed), purpose)

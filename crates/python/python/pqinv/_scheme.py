"""The schemes, and what files say of themselves."""

from __future__ import annotations

from typing import NamedTuple

from . import _pqinv
from ._convert import Bytes, encoded


class Scheme(NamedTuple):
    """A scheme. Its purpose is "signature", "kem" or "agreement".

    Sizes are in raw bytes. A signature's is the mean, and an SIDH key's is that of side a.
    """

    name: str
    purpose: str
    broken: bool
    status: str
    public_key_size: int
    secret_key_size: int
    signature_size: int | None
    ciphertext_size: int | None


class Header(NamedTuple):
    """What a file says of itself.

    Its kind is "public key", "secret key", "protected secret key" or "signature".
    """

    kind: str
    scheme: str
    side: str | None
    key_id: str
    transform: str | None
    compressed: bool


def named(name: str) -> Scheme:
    """Return the scheme of this name, which may be in any case."""
    return Scheme(**_pqinv.scheme(name))


def schemes() -> dict[str, Scheme]:
    """Return every scheme by its name. The broken ones work only in `pqinv.insecure`.

    >>> schemes()["bike-l1"].public_key_size
    1541
    """
    return {name: named(name) for name in _pqinv.scheme_names()}


def inspect(contents: str | Bytes) -> Header:
    """Return the header of a key or a signature. This needs no passphrase, and validates no key."""
    return Header(**_pqinv.header(encoded(contents)))

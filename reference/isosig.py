"""isosig: a proof of knowledge of the isogeny E0 → E1. Each round opens one side of a square.

E0 ──────────── E1
│ left    right │
E2 ── bottom ── E3
"""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

from .basis import canonical_basis, require_supersingular, standard_basis
from .curve import Curve
from .encoding import Hash, Reader, round_number
from .errors import require
from .params import Params

LEFT, BOTTOM, RIGHT = range(3)


class Response(NamedTuple):
    side: int
    E2: Curve | None  # Sent for the bottom only.
    kernel: int  # An index.
    parts: tuple[bytes, bytes]  # For c = 0 and 1: the opening, or else the commitment.


class IsosigKey:
    """A valid public key."""

    def __init__(self, params: Params, body: bytes) -> None:
        reader = Reader(params, body)
        E1 = _read_canonical(reader)
        reader.finish()
        require_supersingular(params, E1)
        self.params = params
        self.encoded = body
        self.H = Hash(f"isosig-{params.name}")
        self.opening_length = params.isosig_lambda // 8
        self.hash_length = params.isosig_lambda // 4
        self.left = standard_basis(params, 3)
        self.right = canonical_basis(params, E1, 3)

    def verify(self, mu: bytes, body: bytes) -> None:
        """Returns if the signature is valid, and raises Refused if it is not."""
        reader = Reader(self.params, body)
        salt, h = reader.take(self.hash_length), reader.take(self.hash_length)
        responses = [self._read_response(reader, side) for side in self._sides(h)]
        reader.finish()

        commitments = b""
        for r, response in enumerate(responses):
            for c, (curve, part) in enumerate(zip(self._open(response), response.parts)):
                if curve is None:
                    commitments += part
                else:
                    data = salt + round_number(r) + bytes([c]) + part + bytes(curve.j_invariant())
                    commitments += self.H("commitment", data, self.hash_length)

        transcript = salt + self.encoded + mu + commitments
        require(self.H("challenge", transcript, len(h)) == h, "the challenge hash differs")

    def _sides(self, h: bytes) -> list[int]:
        stream = self.H.stream("sides", h)
        digits = (byte // 3**k % 3 for byte in stream if byte < 243 for k in range(5))
        return list(islice(digits, self.params.isosig_rounds))

    def _read_response(self, reader: Reader, side: int) -> Response:
        E2 = _read_canonical(reader) if side == BOTTOM else None
        kernel = reader.index(2 if side == BOTTOM else 3)
        part_0 = reader.take(self.hash_length if side == RIGHT else self.opening_length)
        part_1 = reader.take(self.hash_length if side == LEFT else self.opening_length)
        return Response(side, E2, kernel, (part_0, part_1))

    def _open(self, response: Response) -> tuple[Curve | None, Curve | None]:
        """E2 and E3, each if the response shows it."""
        side, E2, kernel, _ = response
        if E2 is not None:
            return E2, canonical_basis(self.params, E2, 2).quotient(kernel)
        if side == LEFT:
            return self.left.quotient(kernel), None
        return None, self.right.quotient(kernel)


def _read_canonical(reader: Reader) -> Curve:
    curve = Curve(reader.element())
    require(curve.is_canonical(), "a curve is not in canonical form")
    return curve

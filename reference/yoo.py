"""The signature of Yoo, Azarderakhsh, Jalali, Jao and Soukharev. Like SIDH, it is broken."""

from __future__ import annotations

from . import sidh_key
from .basis import canonical_basis, standard_basis
from .curve import XZ, Curve
from .encoding import Hash, Reader, bit, index_bound, round_number
from .errors import require
from .field import byte_length
from .isogeny import quotient
from .params import Params


class YooKey:
    """A valid public key. `encoded` is its compressed encoding, whichever was read."""

    def __init__(self, params: Params, body: bytes, compressed: bool) -> None:
        self.params = params
        self.H = Hash(f"yoo-{params.name}")
        self.start = standard_basis(params, 2)
        if compressed:
            self.image, self.encoded = sidh_key.read_compressed(params, body), body
        else:
            self.image, self.encoded = sidh_key.read_plain(params, body)

    def verify(self, mu: bytes, body: bytes, unruh: bool, compressed: bool) -> None:
        """Returns if the signature is valid, and raises Refused if it is not."""
        rounds = self.params.yoo_rounds
        reader = Reader(self.params, body)
        salt, h = reader.take(32), reader.take(32)
        orders = reader.take((rounds + 7) // 8 if unruh else 0)
        require(int.from_bytes(orders, "little") >> rounds == 0, "a padding bit is set")

        # Every length is checked before the first walk.
        responses, hidden = [], b""
        for r in range(rounds):
            kind = bit(h, r) ^ (bit(orders, r) if unruh else 0)
            response = reader.take(self._response_length(kind, compressed))
            responses.append((kind, response))
            if unruh:
                opened = self.H("response", salt + round_number(r) + response, 32)
                other = reader.take(32)
                # The opened kind comes first when it equals the order: when bit r of h is 0.
                hidden += other + opened if bit(h, r) else opened + other
        reader.finish()

        commitments = b""
        for r, (kind, response) in enumerate(responses):
            if kind == 0:
                E1, E2 = self._open_seed(salt + round_number(r) + response)
            else:
                E1, E2 = self._open_kernel(response, compressed)
            commitments += bytes(E1.j_invariant()) + bytes(E2.j_invariant())

        options = bytes([(0 if unruh else 1) | (2 if compressed else 0)])
        transcript = options + salt + self.encoded + mu + commitments + orders + hidden
        require(self.H("challenge", transcript, 32) == h, "the challenge hash differs")

    def _response_length(self, kind: int, compressed: bool) -> int:
        if kind == 0:
            return 32
        element = 2 * byte_length(self.params.p)
        return element + (byte_length(index_bound(self.params, 3)) if compressed else element)

    def _open_seed(self, salted_seed: bytes) -> tuple[Curve, Curve]:
        N = self.params.order(2)
        m = int.from_bytes(self.H("kernel", salted_seed, byte_length(N)), "little") % N
        return self.start.quotient(m), self.image.quotient(m)

    def _open_kernel(self, response: bytes, compressed: bool) -> tuple[Curve, Curve]:
        reader = Reader(self.params, response)
        E1 = Curve(reader.element())
        if compressed:
            T = canonical_basis(self.params, E1, 3).generator(reader.index(3))
        else:
            T = XZ.at(reader.element())
        return E1, quotient(self.params, E1, 3, T)

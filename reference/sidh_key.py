"""Side B's SIDH public key, which is Yoo's: a curve with a basis (P′, Q′) for ℓ = 2."""

from __future__ import annotations

from .basis import Basis, require_supersingular, search
from .curve import Curve, Point
from .encoding import Reader, encode, index_bound
from .errors import require
from .params import Params


def read_plain(params: Params, body: bytes) -> tuple[Basis, bytes]:
    """The key, and its compressed encoding."""
    reader = Reader(params, body)
    p, q, r = reader.element(), reader.element(), reader.element()
    reader.finish()
    require(bool(p * q * r), "the points are not a basis")
    curve = Curve((p * q + p * r + q * r - 1).squared() / (4 * p * q * r) - p - q - r)
    P, Q = curve.point_at(p), curve.point_at(q)
    # On this curve r is x(P − Q) or x(P + Q), which settles the sign of Q.
    difference = curve.subtract(P, Q)
    if difference is None or difference[0] != r:
        Q = curve.subtract(None, Q)
    return _validate(params, curve, P, Q), _compress(params, curve, P, Q)


def read_compressed(params: Params, body: bytes) -> Basis:
    reader = Reader(params, body)
    curve = Curve(reader.element())
    index, gamma, delta = reader.index(2), reader.scalar(2), reader.scalar(2)
    reader.finish()
    P, Q = _canonical_points(params, curve)
    N = params.order(2)
    alpha, beta = (1, index) if index < N else (2 * (index - N), 1)

    def combine(s: int, t: int) -> Point:
        return curve.add(curve.multiply(s, P), curve.multiply(t, Q))

    return _validate(params, curve, combine(alpha, beta), combine(gamma, delta))


def _validate(params: Params, curve: Curve, P: Point, Q: Point) -> Basis:
    require_supersingular(params, curve)
    basis = Basis(params, curve, 2, *map(curve.drop_y, (P, Q, curve.subtract(P, Q))))
    require(basis.is_basis(), "the points are not a basis")
    require(not curve.times_power(2, params.a - 1, basis.Q).x, "Q is not above (0, 0)")
    return basis


def _compress(params: Params, curve: Curve, image_p: Point, image_q: Point) -> bytes:
    P, Q = _canonical_points(params, curve)
    alpha, beta = _coordinates(params, curve, P, Q, image_p)
    gamma, delta = _coordinates(params, curve, P, Q, image_q)
    N = params.order(2)
    u = pow(alpha if alpha % 2 else beta, -1, N)
    index = u * beta % N if alpha % 2 else N + u * alpha % N // 2
    scalars = encode(u * gamma % N, N) + encode(u * delta % N, N)
    return bytes(curve.A) + encode(index, index_bound(params, 2)) + scalars


def _canonical_points(params: Params, curve: Curve) -> tuple[Point, Point]:
    X, Y = search(params, curve, 2)
    return curve.multiply(params.order(3), X), curve.multiply(params.order(3), Y)


def _coordinates(params: Params, curve: Curve, P: Point, Q: Point, R: Point) -> tuple[int, int]:
    """The s and t with R = [s]P + [t]Q, one bit of each at a time (Pohlig and Hellman)."""
    low_p, low_q = (curve.times_power(2, params.a - 1, curve.drop_y(V)) for V in (P, Q))
    s = t = 0
    for k in range(params.a):
        # The lower bits are gone from R, so this is infinity, low_p, low_q or their sum.
        low = curve.times_power(2, params.a - 1 - k, curve.drop_y(R))
        if not low.is_infinity():
            if not low.same_x(low_q):
                s, R = s + (1 << k), curve.subtract(R, P)
            if not low.same_x(low_p):
                t, R = t + (1 << k), curve.subtract(R, Q)
        P, Q = curve.add(P, P), curve.add(Q, Q)
    return s, t

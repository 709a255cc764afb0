"""Headers, PEM, public keys and the command."""

import hashlib
import subprocess
import sys

import pytest

from reference.container import PublicKey
from reference.curve import Curve
from reference.encoding import Reader
from reference.field import Fp2
from reference.params import P434

from .conftest import ELEMENT, HEADER, INDEX, ROOT, SCALAR, Signer, armor, flip, patch, unarmor

P = P434.p
KEY = b"PQINV PUBLIC KEY"


def seal(data):
    return armor(KEY, data + hashlib.shake_256(b"pqinv checksum" + data).digest(4))


def body_of(pub):
    return unarmor(pub)[HEADER:-4]


def with_body(pub, body):
    """The key file with another body, and an id and a checksum to match."""
    header = unarmor(pub)[:10]
    return seal(header + hashlib.shake_256(b"pqinv key id" + header[7:8] + body).digest(8) + body)


@pytest.mark.parametrize("prime", ["p434", "p503", "p610", "p751"])
def test_a_plain_key_compresses_as_in_pqinv(tmp_path, prime):
    signer = Signer(tmp_path, f"yoo-{prime}")
    assert PublicKey.read(signer.pub).key.encoded == body_of(signer.compressed_pub())


@pytest.mark.parametrize(
    ("offset", "value", "status", "reason"),
    [
        (0, ord("P"), 2, "no PEM block"),
        (5, 2, 2, "version is 2"),
        (6, 1, 2, "kind 1"),
        (7, 0x51, 2, "neither isosig nor Yoo"),
        (7, 0x12, 1, "another scheme"),
        (8, 0, 2, "transform"),
        (8, 2, 2, "transform"),
        (9, 1, 2, "form"),
    ],
)
def test_signature_header(isosig, expect, offset, value, status, reason):
    expect(status, reason, isosig.pub, patch(isosig.sign(), offset, bytes([value])))


def test_no_signature(isosig, expect):
    expect(2, "no PEM block", isosig.pub, b"")
    expect(2, "cut short", isosig.pub, isosig.sign()[: HEADER - 1])
    expect(2, "over 1 MiB", isosig.pub, isosig.sign() + bytes(1 << 20))
    expect(2, "label", isosig.pub, isosig.pub)


def test_damaged_key_file(signer, expect):
    data, sig = unarmor(signer.pub), signer.sign()
    expect(2, "checksum", armor(KEY, flip(data, HEADER)), sig)
    expect(2, "key id", seal(flip(data[:-4], 10)), sig)
    expect(2, "transform", seal(flip(data[:-4], 8)), sig)
    expect(2, "too short", seal(data[:-5]), sig)
    expect(2, "too long", seal(data[:-4] + b"\0"), sig)


def test_invalid_isosig_key(isosig, expect):
    A = Reader(P434, body_of(isosig.pub)).element()
    ordinary = next(B for n in range(7, 99) if Curve(B := Fp2(P, n)).is_canonical())
    for body, reason in [
        (Fp2(P, 2), "singular"),
        (-A, "canonical form"),
        (ordinary, "not supersingular"),
        (P.to_bytes(ELEMENT, "little"), "out of range"),
    ]:
        expect(2, reason, with_body(isosig.pub, bytes(body)), isosig.sign())


def test_invalid_plain_yoo_key(yoo, expect):
    p, q, r = (body_of(yoo.pub)[k * ELEMENT : (k + 1) * ELEMENT] for k in range(3))
    expect(2, "not above (0, 0)", with_body(yoo.pub, q + p + r), yoo.sign())
    expect(2, "not a basis", with_body(yoo.pub, p + q + bytes(ELEMENT)), yoo.sign())


def test_invalid_compressed_yoo_key(yoo, expect):
    pub = yoo.compressed_pub()
    start = body_of(pub)[: ELEMENT + INDEX]
    expect(2, "not a basis", with_body(pub, start + bytes(2 * SCALAR)), yoo.sign())


REWRITES = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: ("# a note\n" + text).replace("\n", "\r").encode(),
    "one line": lambda text: text.replace("\n", " ").encode(),
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16 with a mark": lambda text: text.encode("utf-16"),
    "utf-16-le": lambda text: text.encode("utf-16-le"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "letter": lambda text: f"pqinv made this:\n\n{text}\n-- \nAlice\n".encode(),
    "comment": lambda text: text.replace("\n", "\n# well-kept\n", 2).encode(),
    "quoted": lambda text: "".join(f"> > {line}\n" for line in text.splitlines()).encode(),
    "foreign block": lambda text: text.encode() + armor(b"CERTIFICATE", b"other"),
    "zero-width space": lambda text: text.replace("\n", "\u200b\n").encode(),
    "trailing zero": lambda text: text.encode() + b"\0",
    "dashes": lambda text: text.replace("-----", "\u2014\u2013").encode(),
}


@pytest.mark.parametrize("name", REWRITES)
def test_rewritten_pem_is_read(isosig, expect, name):
    # Only a signature that was read, for a key that was read, gets as far as the length check.
    sig = armor(b"PQINV SIGNATURE", isosig.sign()[:-1])
    pub, sig = (REWRITES[name](text.decode()) for text in (isosig.pub, sig))
    expect(1, "too short", pub, sig)


def test_bad_pem(isosig, expect):
    pub, sig = isosig.pub, isosig.sign()
    expect(2, "second PEM block", pub + pub, sig)
    expect(2, "no PEM block", pub[:-20], sig)
    expect(2, "label", isosig.secret.read_bytes(), sig)
    expect(2, "malformed", pub.replace(b"cHFp", b"cH!p", 1), sig)
    padded = armor(KEY, unarmor(pub) + b"\0")
    expect(2, "not canonical", padded.replace(b"AA==", b"AB=="), sig)
    expect(2, "malformed", padded.replace(b"AA==", b"AA"), sig)


def test_the_command_names_a_missing_file(tmp_path):
    missing = str(tmp_path / "missing")
    command = [sys.executable, "-m", "reference", missing, missing, missing]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 2
    assert f"NOT CHECKED: {missing}: No such file" in result.stderr

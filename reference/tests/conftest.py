"""Fresh keys and signatures from the real pqinv, and a check that both verifiers agree."""

import base64
import os
import subprocess
from pathlib import Path

import pytest

from reference.__main__ import main

ROOT = Path(__file__).resolve().parents[2]
PQINV = Path(os.environ.get("PQINV", ROOT / "target/release/pqinv")).resolve()
MESSAGE = b"Meet me on the curve.\n"

# Lengths at p434.
HEADER, ELEMENT, INDEX, SCALAR = 18, 110, 28, 27


def pqinv(*args, check=True):
    assert PQINV.is_file(), f"{PQINV} is missing: build it, or name it in PQINV"
    result = subprocess.run([PQINV, *args], capture_output=True)
    assert not check or result.returncode == 0, result.stderr
    return result


def armor(label, data):
    return b"-----BEGIN %b-----\n%b-----END %b-----\n" % (label, base64.encodebytes(data), label)


def unarmor(text):
    return base64.b64decode(b"".join(text.splitlines()[1:-1]))


def patch(data, offset, new):
    return data[:offset] + new + data[offset + len(new) :]


def flip(data, offset, bit=0):
    return patch(data, offset, bytes([data[offset] ^ 1 << bit]))


class Signer:
    def __init__(self, folder, scheme):
        self.secret, self.message = folder / "signer.key", folder / "message"
        self.message.write_bytes(MESSAGE)
        pqinv("keygen", "-s", scheme, "-o", folder / "signer")
        self.pub = (folder / "signer.pub").read_bytes()
        self.signatures = {}

    def compressed_pub(self):
        return pqinv("pubkey", "-k", self.secret, "--compress").stdout

    def sign(self, *options):
        if options not in self.signatures:
            out = self.message.with_name(f"{len(self.signatures)}.sig")
            pqinv("sign", "-k", self.secret, self.message, "-o", out, *options)
            self.signatures[options] = out.read_bytes()
        return self.signatures[options]


@pytest.fixture(scope="session")
def isosig(tmp_path_factory):
    return Signer(tmp_path_factory.mktemp("isosig"), "isosig-p434")


@pytest.fixture(scope="session")
def yoo(tmp_path_factory):
    return Signer(tmp_path_factory.mktemp("yoo"), "yoo-p434")


@pytest.fixture(params=["isosig", "yoo"])
def signer(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def expect(tmp_path, capsys):
    """Both verifiers must exit with `status`, and the reference must give `reason`."""

    def check(status, reason, pub, sig, message=MESSAGE):
        paths = [tmp_path / name for name in ("pub", "file", "sig")]
        for path, content in zip(paths, (pub, message, sig)):
            path.write_bytes(content)
        actual = main([str(path) for path in paths])
        output = "".join(capsys.readouterr())
        assert actual == status, output
        assert reason in output
        real = pqinv("verify", "-p", paths[0], paths[1], "--signature", paths[2], check=False)
        assert real.returncode == status, real.stderr

    return check

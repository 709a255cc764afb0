"""The files that hold public keys and signatures."""

from __future__ import annotations

import re
from dataclasses import dataclass
from hashlib import shake_256

from . import pem
from .errors import require
from .isosig import IsosigKey
from .params import P434, P503, P610, P751
from .yoo import YooKey

FILE_LIMIT = 1 << 20
MAGIC, VERSION, HEADER_LENGTH = b"pqinv", 1, 18
PUBLIC_KEY, SIGNATURE = 1, 4
FIAT_SHAMIR, UNRUH = 1, 2
ISOSIG = {0x11: P434, 0x12: P503, 0x13: P610, 0x14: P751}
YOO = {0x21: P434, 0x22: P503, 0x23: P610, 0x24: P751}


@dataclass(frozen=True)
class Header:
    scheme: int
    transform: int
    compressed: bool
    key_id: bytes

    @staticmethod
    def read(data: bytes, kind: int) -> Header:
        require(len(data) >= HEADER_LENGTH, "the header is cut short")
        require(data.startswith(MAGIC), "the magic is wrong")
        version, stated_kind, scheme, transform, form = data[5:10]
        require(version == VERSION, f"the format version is {version}")
        require(stated_kind == kind, f"the file is of kind {stated_kind}, not {kind}")
        require(scheme in ISOSIG or scheme in YOO, "the scheme is neither isosig nor Yoo")
        transforms = [FIAT_SHAMIR, UNRUH] if scheme in YOO else [FIAT_SHAMIR]
        require(transform in (transforms if kind == SIGNATURE else [0]), "the transform is wrong")
        require(form in ([0, 1] if scheme in YOO else [0]), "the form is wrong")
        return Header(scheme, transform, form == 1, data[10:HEADER_LENGTH])


@dataclass(frozen=True)
class Signature:
    header: Header
    body: bytes

    @staticmethod
    def read(data: bytes) -> Signature:
        # A text may begin with the word "pqinv" too, but there no small control byte follows it.
        if not re.match(MAGIC + rb"[\x00-\x08]", data):
            data = pem.unwrap(data, "PQINV SIGNATURE")
        return Signature(Header.read(data, SIGNATURE), data[HEADER_LENGTH:])


@dataclass(frozen=True)
class PublicKey:
    header: Header
    key: IsosigKey | YooKey

    @staticmethod
    def read(text: bytes) -> PublicKey:
        data = pem.unwrap(text, "PQINV PUBLIC KEY")
        data, checksum = data[:-4], data[-4:]
        header, body = Header.read(data, PUBLIC_KEY), data[HEADER_LENGTH:]
        require(shake_256(b"pqinv checksum" + data).digest(4) == checksum, "the checksum differs")
        key: IsosigKey | YooKey
        if header.scheme in ISOSIG:
            key = IsosigKey(ISOSIG[header.scheme], body)
        else:
            key = YooKey(YOO[header.scheme], body, header.compressed)
        key_id = shake_256(b"pqinv key id" + bytes([header.scheme]) + key.encoded).digest(8)
        require(key_id == header.key_id, "the key id is not that of the key")
        return PublicKey(header, key)

    def verify(self, mu: bytes, signature: Signature) -> None:
        """Returns if the signature is valid, and raises Refused if it is not."""
        header = signature.header
        require(header.scheme == self.header.scheme, "the signature names another scheme")
        require(header.key_id == self.header.key_id, "the signature names another key")
        if isinstance(self.key, IsosigKey):
            self.key.verify(mu, signature.body)
        else:
            self.key.verify(mu, signature.body, header.transform == UNRUH, header.compressed)

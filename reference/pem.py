"""PEM, and what editors and mail clients make of it."""

from __future__ import annotations

import base64
import re

from .errors import require


def unwrap(data: bytes, label: str) -> bytes:
    """The bytes in a text's one PQINV block, which must have this label."""
    text = re.sub(r"#[^\r\n]*", "", _decode(data))
    text = re.sub(r"[\s\x1a\u00ad\u200b-\u200f\u2060\ufeff>]", "", text)
    text = re.sub(r"[\u2010-\u2015]", "-", text)
    blocks = re.findall(r"-BEGIN(PQINV[A-Z]+)-+([^-]*)-+END([A-Z]+)-", text)
    require(bool(blocks), "the file has no PEM block")
    require(text.count("-BEGINPQINV") == 1, "the file has a second PEM block")
    begin, digits, end = blocks[0]
    require(begin == end == label.replace(" ", ""), f"the PEM label is not {label}")
    whole = re.fullmatch(r"[A-Za-z0-9+/]*={0,2}", digits) is not None and len(digits) % 4 == 0
    require(whole, "the Base64 is malformed")
    content = base64.b64decode(digits)
    require(base64.b64encode(content).decode() == digits, "the Base64 is not canonical")
    return content


def _decode(data: bytes) -> str:
    # A byte-order mark may be missing, so the zero bytes of ASCII characters tell UTF-16 apart.
    if "PQINV".encode("utf-16-le")[:-1] not in data:
        return data.decode("utf-8", "replace")
    big_endian = data[0::2].count(0) > data[1::2].count(0)
    return data.decode("utf-16-be" if big_endian else "utf-16-le", "replace")

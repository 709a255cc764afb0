"""The command: python -m reference PUB FILE SIG."""

from __future__ import annotations

import argparse
import sys

from .container import FILE_LIMIT, PublicKey, Signature
from .encoding import message_digest
from .errors import Refused, require
from .yoo import YooKey

VALID, INVALID, UNUSABLE = 0, 1, 2


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m reference",
        description="Verify an isosig or Yoo signature made by pqinv.",
        epilog="Exit status: 0 valid; 1 invalid; 2 unusable input.",
    )
    parser.add_argument("pub", metavar="PUB", help="the public key")
    parser.add_argument("file", metavar="FILE", help="the signed file")
    parser.add_argument("sig", metavar="SIG", help="the signature, binary or armored")
    args = parser.parse_args(argv)

    try:
        public_key = PublicKey.read(_read(path := args.pub))
        signature = Signature.read(_read(path := args.sig))
        with open(path := args.file, "rb") as message:
            mu = message_digest(message)
    except (OSError, Refused) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        print(f"NOT CHECKED: {path}: {reason}", file=sys.stderr)
        return UNUSABLE

    if isinstance(public_key.key, YooKey):
        print("warning: Yoo is broken, so anyone can forge this key's signatures", file=sys.stderr)
    try:
        public_key.verify(mu, signature)
    except Refused as error:
        print(f"INVALID: {error}")
        return INVALID
    print("OK")
    return VALID


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        data = file.read(FILE_LIMIT + 1)
    require(len(data) <= FILE_LIMIT, "the file is over 1 MiB")
    return data


if __name__ == "__main__":
    sys.exit(main())

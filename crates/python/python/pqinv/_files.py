"""Key files on disk."""

import os
from typing import Union

from . import _pqinv

Path = Union[str, "os.PathLike[str]"]


def read(path: Path) -> bytes:
    """Return a file, or enough of it to show that it is too long for a key."""
    with open(path, "rb") as file:
        return file.read(_pqinv.MAX_FILE + 1)


def create(path: Path, text: str, mode: int) -> None:
    """Write a new file. A failure leaves none, and a name that is taken is an error."""
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        try:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        except BaseException:
            os.unlink(path)
            raise

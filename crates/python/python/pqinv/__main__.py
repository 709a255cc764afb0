"""The `pqinv` command."""

import signal
import sys

from . import _pqinv


def main() -> int:
    """Run the command on `sys.argv`, and return its exit status."""
    # Python's handler would only take note of Ctrl-C until the command is over.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _pqinv.command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())

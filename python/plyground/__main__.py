"""The `plyground` command."""

import sys

from . import _core


def main() -> None:
    """Runs the command line, and ends the process."""
    _core.main(sys.argv[1:])


if __name__ == "__main__":
    main()

"""`python -m tune` runs the package's own command, wherever the PATH leads."""

import os
import sys

from . import _binary

if __name__ == "__main__":
    binary = _binary.path()
    os.execv(binary, [binary, *sys.argv[1:]])

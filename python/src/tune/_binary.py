"""Where the tune command is."""

import os

from ._errors import ProcessError

VARIABLE = "TUNE_BINARY"


def path() -> str:
    """Return the binary that the wheel carries or, in a checkout, the one that TUNE_BINARY names."""
    carried = os.path.join(os.path.dirname(os.path.abspath(__file__)), "bin", "tune")
    if os.path.exists(carried):
        return carried
    named = os.environ.get(VARIABLE)
    if not named:
        raise ProcessError(f"there is no {carried}: install the package with pip, or set {VARIABLE} to a build of tune")
    return named

"""Where the tune command is. The PATH is never searched, as it may lead to another version or another program."""

import csv
import os
import sys
from pathlib import Path

from ._errors import ProcessError

VARIABLE = "TUNE_BINARY"
COMMAND = "tune.exe" if os.name == "nt" else "tune"

# The installer's list of the wheel's files. importlib.metadata reads it too, but is slow to import.
RECORD = "tune_bayesopt-*.dist-info/RECORD"


def path() -> str:
    """Return the binary that TUNE_BINARY names, or else the one that was installed with this package."""
    return os.environ.get(VARIABLE) or str(_command(_record()))


def _record() -> Path:
    """The record is beside the package or, after an editable install, in another folder of the import path."""
    for site in (Path(__file__).parents[1], *map(Path, sys.path)):
        for record in site.glob(RECORD):
            return record
    raise ProcessError(f"the package is not installed: install it with pip, or set {VARIABLE} to a build of tune")


def _command(record: Path) -> Path:
    """Return the recorded command if it still has its size, as other packages may install a `tune` over it."""
    site = record.parents[1]
    for name, _, size in csv.reader(record.read_text(encoding="utf-8").splitlines()):
        script = Path(name)
        if script.name != COMMAND:
            continue
        # pip's --target moves the folder of scripts into the site, after it has written the record.
        for binary in (site / script.parent.name / COMMAND, site / script):
            if binary.is_file() and str(binary.stat().st_size) == size:
                return binary.resolve()
    raise ProcessError(
        f"the tune command of the package in {site} is missing, or another package has replaced it: "
        "install the package again with --force-reinstall (and with --upgrade, if you give --target)"
    )

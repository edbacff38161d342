"""Points the package, in this process and in those that the tests start, at a command built from this checkout."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session", autouse=True)
def binary(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    """The tune command. It is built once, unless TUNE_BINARY already names one."""
    path = Path(os.environ.get("TUNE_BINARY") or build(tmp_path_factory.mktemp("bin")))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TUNE_BINARY", str(path))
        patch.setenv("PYTHONPATH", str(CHECKOUT / "python" / "src"), prepend=os.pathsep)
        yield path


def build(folder: Path) -> Path:
    subprocess.run(["go", "build", "-o", folder, "./cmd/tune"], cwd=CHECKOUT, check=True)
    return next(folder.iterdir())

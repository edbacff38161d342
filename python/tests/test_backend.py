"""What the build backend says when it cannot build. .ci/install-python checks the wheels that it does build."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

BACKEND = Path(__file__).resolve().parents[1] / "build_backend"


def refusal(hook: str, output: Path, backend: Path = BACKEND, **variables: str) -> str:
    result = subprocess.run(
        [sys.executable, "-c", f"import backend; backend.{hook}({str(output)!r})"],
        cwd=backend,
        env={**os.environ, **variables},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    assert not list(output.glob("*.whl"))
    return result.stderr


def test_without_go(tmp_path: Path) -> None:
    assert "needs Go" in refusal("build_wheel", tmp_path, PATH=str(tmp_path))


def test_without_a_c_compiler(tmp_path: Path) -> None:
    assert "needs a C compiler" in refusal("build_wheel", tmp_path, CC="absent-cc -O2")


def test_outside_a_checkout(tmp_path: Path) -> None:
    copy = shutil.copytree(BACKEND.parent, tmp_path / "python", ignore=shutil.ignore_patterns(".*"))
    assert "whole checkout" in refusal("build_wheel", tmp_path, backend=copy / BACKEND.name)


def test_source_distribution(tmp_path: Path) -> None:
    assert "build a wheel" in refusal("build_sdist", tmp_path)

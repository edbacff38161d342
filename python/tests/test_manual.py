"""The manual's Python examples run. cmd/tune/docs_test.go runs its other examples."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/**/*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text())


def run(*command):
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (ran.returncode, "Traceback" in ran.stderr) == (0, False), ran.stderr
    return ran.stdout


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: str(page.relative_to(CHECKOUT))
)
def test_the_manuals_python_runs(page, binary, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(binary.parent), prepend=os.pathsep)
    program = "\n".join(blocks(page, "python"))
    for package in ["numpy", "optuna"]:
        if f"import {package}" in program:
            pytest.importorskip(package)
    assert "{'" in run(sys.executable, "-c", program)

    # A guide's commands read what its program has stored.
    if page.parent.name == "guides":
        for command in re.findall(r"(?m)^\$ (.+)$", "".join(blocks(page, "console"))):
            run("sh", "-ec", command)

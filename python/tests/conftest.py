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


def pytest_sessionfinish(session: pytest.Session) -> None:
    """Under TUNE_TEST_ALL a skip fails the run. Otherwise it goes to the file that .ci/test sums up."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    skips = [f"Python tests: {report.longrepr[2]}\n" for report in reporter.stats.get("skipped", [])]
    if skips and os.environ.get("TUNE_TEST_ALL"):
        reporter.write("\nTUNE_TEST_ALL is set, and these did not run:\n" + "".join(skips))
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
    with Path(os.environ.get("TUNE_TEST_SKIPS", os.devnull)).open("a") as log:
        log.writelines(skip.replace("Skipped: ", "") for skip in skips)

"""Times the Python package's start, and its calls that fit no model. Run it where the package is installed."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial

import tune

STARTS = 21
STUDIES = 100
PARAMETERS = 8

START = """
import time
start = time.perf_counter()
import tune
tune.Study({"x": tune.Float(0, 1), "n": tune.Int(1, 8)}, minimize="loss").ask()
print(time.perf_counter() - start)
"""


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def time_calls(storage: str | None) -> dict[str, list[float]]:
    """No result is told before the last ask, so there is nothing to fit."""
    times: dict[str, list[float]] = {"ask": [], "report": [], "tell": []}
    for number in range(STUDIES):
        parameters = {f"x{i}": tune.Float(0, 1) for i in range(PARAMETERS)}
        with tune.Study(parameters, minimize="loss", storage=storage, name=f"study{number}") as study:
            trials: list[tune.Trial] = []
            for _ in range(PARAMETERS):
                start = time.perf_counter()
                trials.append(study.ask())
                times["ask"].append(time.perf_counter() - start)
            for trial in trials:
                times["report"] += [seconds(partial(trial.report, 1 / step)) for step in range(1, 11)]
                times["tell"].append(seconds(partial(study.tell, trial, trial["x0"])))
    return times


def show(what: str, times: list[float]) -> None:
    median = 1000 * statistics.median(times)
    ninth_decile = 1000 * statistics.quantiles(times, n=10)[-1]
    print(f"{what:32}{median:8.3f} ms, and 9 in 10 under {ninth_decile:.3f}")


def main() -> None:
    starts = [float(subprocess.check_output([sys.executable, "-c", START])) for _ in range(STARTS)]
    show("import to first suggestion", starts)
    with tempfile.TemporaryDirectory() as folder:
        for place, storage in [("memory", None), ("SQLite", f"{folder}/tune.db")]:
            for call, times in time_calls(storage).items():
                show(f"{call} in {place}", times)


if __name__ == "__main__":
    main()

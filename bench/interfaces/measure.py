"""Times each feature through the command, the protocol and the Python package, and prints a table of milliseconds.

usage: measure.py TRIALS PARAMETERS [FEATURE...], where the package can be imported and TUNE_BINARY names the command
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tune
from features import FEATURES, Study

BINARY = os.environ["TUNE_BINARY"]
COMMAND_RUNS = 3
TRIALS_TIMED = 12  # so that each of the search's models has its turn
STEPS = 20  # of a learning curve


def milliseconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return 1e3 * (time.perf_counter() - start)


def assignments(values: dict[str, Any]) -> list[str]:
    return [f"{name}={value}" for name, value in values.items()]


def time_commands(study: Study, sheet: str) -> dict[str, float]:
    (study.folder / "config.yaml").write_text(json.dumps({"parameters": study.parameters(), **study.keys}))
    outputs: list[str] = []

    def timed(*words: str) -> float:
        def run() -> None:
            command = [BINARY, *words]
            outputs.append(subprocess.check_output(command, cwd=study.folder, stderr=subprocess.DEVNULL, text=True))

        return milliseconds(run)

    given = assignments(study.context)
    times = {"import": [timed("import", sheet)], "ask": [], "tell": []}
    for _ in range(COMMAND_RUNS):
        times["ask"].append(timed("ask", "--format", "json", *given))
        trial = json.loads(outputs[-1])
        times["tell"].append(timed("tell", str(trial["number"]), *assignments(study.told(trial["params"]))))
    readers = [["best", *given], ["status"], ["predict", *assignments(trial["params"])], ["trials"], ["report"]]
    for words in readers:
        times[words[0]] = [timed(*words) for _ in range(COMMAND_RUNS)]
    return {command: statistics.median(runs) for command, runs in times.items()}


def curve(study: Study, final: dict[str, float]) -> list[float]:
    """The losses on the way, if the study has a use for them."""
    steps = STEPS if "early_stopping" in study.keys else 0
    return [final["a"] * STEPS / step for step in range(1, steps + 1)]


def mean_after_first(run_trial: Callable[[], None]) -> float:
    run_trial()  # it fits its models from scratch
    return statistics.mean(milliseconds(run_trial) for _ in range(TRIALS_TIMED))


def time_protocol(study: Study, sheet: str) -> float:
    with subprocess.Popen([BINARY, "rpc"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def call(method: str, **params: object) -> Any:
            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            assert server.stdout is not None
            return json.loads(server.stdout.readline())["result"]

        opened = call("open", config={"parameters": study.parameters(), **study.keys})
        call("import", **opened, file=sheet)

        def run_trial() -> None:
            [trial] = call("ask", **opened, params=study.context)["trials"]
            metrics = study.measure(trial["params"])
            for step, loss in enumerate(curve(study, metrics), start=1):
                if call("report", **opened, trial=trial["number"], step=step, value=loss)["stop"]:
                    return
            call("tell", **opened, trial=trial["number"], metrics=metrics)

        return mean_after_first(run_trial)


def time_python(study: Study, sheet: str) -> float:
    keys: dict[str, Any] = study.keys
    with tune.Study(study.parameters(), **keys) as opened:
        opened.import_file(sheet)

        def run_trial() -> None:
            trial = opened.ask(study.context)
            metrics = study.measure(trial)
            if not any(trial.report(loss) for loss in curve(study, metrics)):
                opened.tell(trial, metrics)

        return mean_after_first(run_trial)


def main() -> None:
    trials, parameters = map(int, sys.argv[1:3])
    chosen = [feature for feature in FEATURES if feature.__name__ in sys.argv[3:]] or FEATURES
    for feature in chosen:
        with tempfile.TemporaryDirectory() as folder:
            study = Study(Path(folder), [f"x{i}" for i in range(parameters)])
            feature(study)
            sheet = study.sheet("earlier.csv", trials)
            times = time_commands(study, sheet)
            times |= {"rpc": time_protocol(study, sheet), "Python": time_python(study, sheet)}
        if feature is chosen[0]:
            print(" " * 12 + "".join(f"{title:>8}" for title in times))
        print(f"{feature.__name__:12}" + "".join(f"{ms:8.0f}" for ms in times.values()), flush=True)


if __name__ == "__main__":
    main()

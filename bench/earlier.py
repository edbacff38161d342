"""Tune xz on one file, and then on another with and without the first study. It needs tune and xz on the PATH.

Usage: python3 bench/earlier.py FIRST SECOND
"""

import json
import math
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

SEEDS = range(1, 13)
TRIALS = 40
CONFIG = """
parameters:
  filter: {type: choice, values: [--no-warn, --x86, --arm, --delta]}
  lc:     {type: int, min: 0, max: 4}
  lp:     {type: int, min: 0, max: 4}
  pb:     {type: int, min: 0, max: 4}
  mode:   {type: choice, values: [fast, normal]}
  mf:     {type: choice, values: [hc3, hc4, bt2, bt3, bt4]}
  nice:   {type: int, min: 4, max: 273, log: true}
  depth:  {type: int, min: 1, max: 512, log: true}
rules: [lc + lp <= 4]
command: >-
  sh -c 'xz -c "$@" | wc -c' sh
  {filter} --lzma2=dict=1MiB,lc={lc},lp={lp},pb={pb},mode={mode},mf={mf},nice={nice},depth={depth} {env.FILE}
minimize: value
"""


def sizes(folder: str, file: str, name: str, seed: int, *flags: str) -> list[float]:
    """Run a study, and return the size that each of its trials gave."""

    def tune(*words: str) -> str:
        command = ["env", f"FILE={Path(file).resolve()}", "tune", *words, "--name", name]
        return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout

    tune("run", f"--trials={TRIALS}", f"--seed={seed}", *flags)
    return [json.loads(line)["metrics"]["value"] for line in tune("trials", "--format=json").splitlines()]


def trials_to_reach(run: list[float], target: float) -> float:
    return next((number for number, size in enumerate(run, 1) if size <= target), math.inf)


def main(first: str, second: str) -> None:
    runs: dict[str, list[list[float]]] = {"afresh": [], "with from": []}
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "config.yaml").write_text(CONFIG)
            sizes(folder, first, "first", seed + len(SEEDS))
            runs["afresh"].append(sizes(folder, second, "afresh", seed))
            runs["with from"].append(sizes(folder, second, "second", seed, "--from=first"))
    best = min(min(run) for arm in runs.values() for run in arm)
    print(f"The best of all runs has {best:.0f} bytes.")
    for excess in (0.01, 0.003, 0.001):
        for name, arm in runs.items():
            needed = sorted(trials_to_reach(run, best * (1 + excess)) for run in arm)
            print(f"within {excess:.1%}, {name}: a median of {statistics.median(needed)} trials, of {needed}")


if __name__ == "__main__":
    main(*sys.argv[1:])

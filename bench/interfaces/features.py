"""A made-up study for each feature, with random earlier trials."""

import csv
import math
import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

Value = float | str
Setting = dict[str, Value]

LIGANDS = 100
DESCRIPTORS = 20
WORKLOADS = ["small", "medium", "large"]
SOURCES = 3
SOURCE_TRIALS = 100


def write_sheet(path: Path, rows: list[dict[str, Value]]) -> str:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)
    return str(path)


@dataclass
class Study:
    """It minimizes `a` over floats, until a feature changes that. Each trial also measures `b`."""

    folder: Path
    names: list[str]
    rng: random.Random = field(default_factory=lambda: random.Random(1))
    keys: dict[str, object] = field(default_factory=lambda: {"minimize": "a", "metrics": {"b": {}}, "seed": 1})
    specs: dict[str, dict[str, object]] = field(default_factory=dict)  # of the parameters that are no plain floats
    fit_to_space: Callable[[dict[str, float]], Mapping[str, Value]] = dict
    context: Setting = field(default_factory=dict)
    noise: float = 0

    def parameters(self) -> dict[str, dict[str, object]]:
        return {name: self.specs.get(name, {"type": "float", "min": 0, "max": 1}) for name in self.names}

    def measure(self, setting: Mapping[str, Value]) -> dict[str, float]:
        xs = [int(x[1:]) / LIGANDS if isinstance(x, str) else x for x in setting.values()]
        waves = sum(math.cos(5 * x + i) / (1 + i) for i, x in enumerate(xs))
        a = math.exp(waves + xs[0] * xs[-1] + self.rng.gauss(0, self.noise))
        b = 0.01 + sum((x - 0.3) ** 2 for x in xs) / len(xs)
        return {"a": a, "b": b}

    def told(self, setting: Mapping[str, Value]) -> dict[str, float]:
        """A whole trial's metrics, as a sheet or `tune tell` gives them."""
        if "workloads" in self.keys:
            return {f"a@{name}": self.measure(setting)["a"] * (1 + i) for i, name in enumerate(WORKLOADS)}
        return self.measure(setting)

    def sheet(self, name: str, trials: int) -> str:
        settings = [self.fit_to_space({x: self.rng.random() for x in self.names}) for _ in range(trials)]
        return write_sheet(self.folder / name, [{**setting, **self.told(setting)} for setting in settings])


def plain(_: Study) -> None:
    pass


def conditions(study: Study) -> None:
    first, conditional = study.names[0], study.names[1::2]
    study.specs = {name: {"type": "float", "min": 0, "max": 1, "when": f"{first} < 0.5"} for name in conditional}
    study.fit_to_space = lambda drawn: {n: x for n, x in drawn.items() if drawn[first] < 0.5 or n not in conditional}


def constraint(study: Study) -> None:
    study.keys["constraints"] = ["b <= 0.13"]  # about half the settings keep it


def objectives(study: Study) -> None:
    study.keys["minimize"] = ["a", "b"]


def match(study: Study) -> None:
    del study.keys["minimize"]
    study.keys["match"] = {"a": 1.5}


def mixture(study: Study) -> None:
    study.keys["rules"] = [" + ".join(study.names) + " == 1"]
    study.fit_to_space = lambda drawn: {name: x / sum(drawn.values()) for name, x in drawn.items()}


def descriptors(study: Study) -> None:
    rows: list[dict[str, Value]] = [
        {"ligand": f"L{i}", **{f"d{k}": i * study.rng.random() for k in range(DESCRIPTORS)}} for i in range(LIGANDS)
    ]
    first = study.names[0]
    study.specs[first] = {"type": "choice", "descriptors": write_sheet(study.folder / "ligands.csv", rows)}
    study.fit_to_space = lambda drawn: {**drawn, first: f"L{int(LIGANDS * drawn[first])}"}


def context(study: Study) -> None:
    study.specs[study.names[0]] = {"type": "float", "min": 0, "max": 1, "context": True}
    study.context = {study.names[0]: 0.4}


def workloads(study: Study) -> None:
    study.keys["workloads"] = WORKLOADS


def noise(study: Study) -> None:
    study.keys["noisy"] = True
    study.noise = 0.1


def cost(study: Study) -> None:
    study.keys["cost"] = "b"


def sources(study: Study) -> None:
    study.keys["from"] = [study.sheet(f"source{i}.csv", SOURCE_TRIALS) for i in range(SOURCES)]


def stopping(study: Study) -> None:
    study.keys["early_stopping"] = True


FEATURES = [
    plain,
    conditions,
    constraint,
    objectives,
    match,
    mixture,
    descriptors,
    context,
    workloads,
    noise,
    cost,
    sources,
    stopping,
]

"""What a study gives back."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple


class Estimate(NamedTuple):
    """The model's belief about a metric's true value, with a 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def from_json(cls, form: Mapping[str, float]) -> Estimate:
        """Read the form that the commands print."""
        return cls(float(form["value"]), float(form["low"]), float(form["high"]))


class Record:
    """A trial as the study had it when it was read. `json` has all that `tune trials --format json` prints."""

    def __init__(self, form: dict[str, Any], params: dict[str, Any]) -> None:
        self.json = form
        self.number: int = form["number"]
        self.state: str = form["state"]
        self.params = params
        self.metrics = {str(name): float(value) for name, value in form["metrics"].items()}
        #: The first objective, as it was measured.
        self.value = self.metrics.get(form.get("objective", ""))
        #: Why it failed, was stopped or was interrupted.
        self.reason: str | None = form.get("reason")
        self.excluded: bool = form.get("excluded", False)
        #: The objective without its noise. Only the best trial of a noisy study has it.
        self.estimate = Estimate.from_json(form["estimate"]) if "estimate" in form else None
        #: The value and the gain on each workload, by name. Only the best trial has them.
        self.workloads: dict[str, dict[str, Any]] = {entry["name"]: entry for entry in form.get("workloads", [])}
        #: What has been shown of it: its `kind`, any `gain`, a `text` and `notes`. Only the best trial has it.
        self.verdict: dict[str, Any] | None = form.get("verdict")

    def __repr__(self) -> str:
        return f"Record(number={self.number}, state={self.state!r}, params={self.params}, metrics={self.metrics})"


def rows_of(records: list[Record]) -> list[dict[str, Any]]:
    """Give all rows the same titles, or a data frame would put last those that the first trial lacks."""
    params = {name: None for record in records for name in record.params}
    metrics = {name: None for record in records for name in record.metrics}
    blank = {"trial": None, "state": None, **params, **metrics}
    return [blank | record.params | record.metrics | _standing(record) for record in records]


def _standing(record: Record) -> dict[str, Any]:
    return {
        "trial": record.number,
        "state": record.state,
        "trial.reason": record.reason,
        "trial.excluded": record.excluded,
    }


class Prediction:
    """A setting that the model expects to be best in a context. `json` has all that `tune best` prints of it."""

    def __init__(self, form: dict[str, Any], params: dict[str, Any]) -> None:
        self.json = form
        self.params = params
        #: That of the first objective.
        self.estimate = Estimate.from_json(form["estimate"])
        #: Each objective and constrained metric, by name.
        self.predicted = {str(name): Estimate.from_json(estimate) for name, estimate in form["predicted"].items()}

    def __repr__(self) -> str:
        return f"Prediction(params={self.params}, estimate={self.estimate})"


class Report:
    """The report: one HTML page, which needs no network. A notebook shows it inline."""

    def __init__(self, html: str) -> None:
        self.html = html

    def _repr_html_(self) -> str:
        page = self.html.replace("&", "&amp;").replace('"', "&quot;")
        # The frame keeps the page's styles and script apart from the notebook's.
        return f'<iframe srcdoc="{page}" sandbox="allow-scripts" style="width:100%;height:800px;border:0"></iframe>'

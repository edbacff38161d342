"""A trial that is under way."""

from __future__ import annotations

import functools
import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Optional, SupportsFloat, Union

from ._errors import UsageError

#: The value of the study's only objective, or metrics by name.
Result = Union[SupportsFloat, Mapping[str, SupportsFloat]]  # noqa: UP007 (it is evaluated, also by Python 3.9)


def result_params(result: Result | None) -> dict[str, object]:
    """Return a result as the params of a call."""
    if result is None:
        return {}
    if isinstance(result, Mapping):
        return {"metrics": _numbers(result)}
    return {"value": _number(result, "a result that is no dict of metrics")}


def failure_reason(error: Exception) -> str:
    """Return what a study stores of an exception that has failed a run."""
    return f"{type(error).__name__}: {error}" if str(error) else type(error).__name__


def _numbers(metrics: Mapping[str, SupportsFloat]) -> dict[str, float]:
    """Leave out what is no number, so that a remark does not cost a trial its result."""
    numbers = {}
    for name, value in metrics.items():
        try:
            numbers[name] = _number(value, name)
        except UsageError:
            _warn_once(f"the metric {name} is left out, as its {type(value).__name__} is no number")
    return numbers


@functools.cache
def _warn_once(message: str) -> None:
    """Python forgets its warnings whenever their filters change, and scikit-learn changes them in every fit."""
    warnings.warn(message, stacklevel=1)


def _number(value: SupportsFloat, what: str) -> float:
    try:
        return float(value.item() if hasattr(value, "item") else value)  # float() of a tensor in training warns
    except (TypeError, ValueError, RuntimeError):
        raise UsageError(f"{what} must be a number, and is {value!r}") from None


class Trial(Mapping[str, Any]):
    """A setting to try: a mapping of the active parameters, so that `train(**trial)` works."""

    def __init__(self, task: Mapping[str, Any], params: dict[str, Any], call: Callable[..., Any] | None) -> None:
        self.number: int = task["number"]
        self.params = params
        #: For the objective's own randomness. Each repeat has another.
        self.seed: int = task["seed"]
        #: The input to run on, if the study has `workloads`. A trial comes once for each.
        self.workload: str | None = task.get("workload")
        #: Where the cost is the objective: the value past which the trial is not worth finishing.
        self.limit: float | None = task.get("limit")
        self._call = call
        self._setting = task["params"]  # as the server has it
        self._asker: int | None = None  # the server's process, if `ask` has made the trial
        self._steps = 0
        self._checkpoint: str | None = None
        self._resumed = False  # from a checkpoint, so that a count of its steps would not tell where it is
        self._stopped = False  # by a report, or by stop
        self._told = False

    def __getitem__(self, name: str) -> Any:
        try:
            return self.params[name]
        except KeyError:
            raise KeyError(f"{name} is not among the active parameters: {', '.join(self.params)}") from None

    def __iter__(self) -> Iterator[str]:
        return iter(self.params)

    def __len__(self) -> int:
        return len(self.params)

    # Two trials of the same setting are not the same, and a trial can be a key.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"Trial(number={self.number}, params={self.params})"

    def __getstate__(self) -> dict[str, object]:
        return {**self.__dict__, "_call": None}

    @property
    def checkpoint(self) -> str:
        """A folder that survives the trial's interruptions, and otherwise starts empty. It needs a stored study."""
        if self._checkpoint is None:
            self._checkpoint = str(self._send("checkpoint")["path"])
            self._resumed = bool(os.listdir(self._checkpoint))  # noqa: PTH208 (pathlib is slow to import)
        return self._checkpoint

    def stop(self, result: Result | None = None, reason: str | None = None) -> None:
        """Record the trial as stopped before its end, as at its `limit`, with what it has cost.

        A further result for it is ignored.
        """
        if not self._stopped:
            self._send("tell", stopped=True, reason=reason, **result_params(result))
            self._stopped = True

    def report(self, result: Result, step: SupportsFloat | None = None) -> bool:
        """Add a step to the learning curves, and return whether to stop. Without `step`, they count from 1.

        After True, the trial has been recorded as ended, and a result for it is ignored.
        """
        has_position = step is not None or not self._resumed
        if has_position and not self._stopped:
            self._steps += 1
            position = self._steps if step is None else _number(step, "the step")
            self._stopped = self._send("report", step=position, **result_params(result))["stop"]
        return self._stopped

    def _send(self, method: str, **params: object) -> Any:
        if self._call is None:
            raise UsageError("a trial can report, stop or get its checkpoint only in the process that asked for it")
        return self._call(method, trial=self.number, **params)


#: The function to tune.
Objective = Callable[[Trial], Optional[Result]]  # noqa: UP045 (as for Result)

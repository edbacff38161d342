"""Runs that are no trials: those that confirm a gain, or settle whether there is noise."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from typing import Any

from ._parameters import Space
from ._trial import Objective, Trial, failure_reason, result_params


def make_runs(step: dict[str, Any], call: Callable[..., Any], space: Space, objective: Objective) -> dict[str, Any]:
    """Make each run that the study asks for, from its first step on, and return the last step."""
    while "run" in step:
        with tempfile.TemporaryDirectory() as folder:
            step = call("measured", **_measure(step["run"], folder, space, objective))
    return step


def _measure(task: dict[str, Any], folder: str, space: Space, objective: Objective) -> dict[str, object]:
    def answer(_method: str, **_params: object) -> dict[str, object]:
        """Such a run is never stopped early, and its checkpoint starts empty."""
        return {"stop": False, "path": folder}

    trial = Trial(task, space.from_json(task["params"]), answer)
    try:
        result = objective(trial)
        return {"stopped": True} if trial._stopped else result_params(result)
    except Exception as error:
        return {"failed": True, "reason": failure_reason(error)}

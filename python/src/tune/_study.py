"""The study: each method is a call of `tune rpc`."""

# ruff: noqa: PTH100, PTH111 (pathlib is slow to import)

from __future__ import annotations

import contextlib
import functools
import os
import threading
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn, SupportsFloat

from ._connection import Connection
from ._errors import ConflictError, Error, UsageError
from ._parameters import Parameter, Space
from ._results import Estimate, Prediction, Record, Report, rows_of
from ._trial import Objective, Result, Trial, result_params

_CONFLICT_HINT = "Go on with the earlier results with keep_history=True, or start afresh under a new name"
_NO_TIMEOUT = "timeout has no effect, as Python cannot end a running function: to limit the whole search, give time"


class Study:
    """Parameters, goals and the trials so far.

    Further keywords are the keys of config.yaml, with `from_` for `from`. Without `storage`, the study lives in
    memory. Without `parameters`, it is the one that is stored. `keep_history` accepts a change that would be a
    ConflictError. Threads may share a study.
    """

    def __init__(
        self,
        parameters: Mapping[str, Parameter | Mapping[str, object]] | None = None,
        *,
        start: Iterable[Mapping[str, object]] | Mapping[str, object] | None = None,
        keep_history: bool = False,
        **keys: object,
    ) -> None:
        self._space = Space(parameters or {})
        config = {"from" if key == "from_" else key: value for key, value in keys.items() if value is not None}
        if "timeout" in config:
            warnings.warn(_NO_TIMEOUT, stacklevel=2)
        if parameters is not None:
            config["parameters"] = self._space.config
        if start is not None:
            settings = [start] if isinstance(start, Mapping) else start
            config["start"] = [self._space.to_json(params) for params in settings]
        self._last_replies: dict[str, Any] = {}  # by method, from the end of a with block
        self._optimizing = threading.Lock()
        self._connection = Connection()
        try:
            opened = self._connection.call("open", config=config, keep_history=keep_history)
        except BaseException as error:
            self._connection.close()
            if isinstance(error, ConflictError):
                raise ConflictError(f"{error}\n{_CONFLICT_HINT}") from None
            raise
        self._id: int = opened["study"]
        self._call = functools.partial(self._connection.call, study=self._id)

    def optimize(
        self,
        objective: Objective,
        trials: int | None = None,
        *,
        context: Mapping[str, object] | None = None,
        time: str | float | None = None,
        target: SupportsFloat | None = None,
        parallel: int | None = None,
        max_failures: int | None = None,
    ) -> None:
        """Run trials as `tune run` does. The objective returns a number, or metrics by name.

        The keywords beat the study's keys of the same names. `trials` is the total, with those of earlier calls
        and other processes. `time` is in seconds, or a text such as "20m". `parallel` is a number of threads.
        `context` has the values of the context parameters, which each trial of this call gets.
        An exception fails its trial. Error is raised after `max_failures` in a row, or if no trial has succeeded.
        """
        from ._campaign import Campaign  # its imports would slow the start of all other uses

        if time is not None and not isinstance(time, str):
            time = f"{time:f}s"
        limits = {"trials": trials, "time": time, "target": target, "parallel": parallel, "max_failures": max_failures}
        self._check_idle()
        with self._optimizing:
            Campaign(self._connection, self._id, self._space, objective).run(limits, context or {})

    def simplify(self, objective: Objective) -> Record:
        """Run trials as `tune simplify` does, and return the one with the fewest changes that keeps the gain.

        Its `json["simplest"]` lists the changes. An exception fails its trial, so that a change counts as needed.
        """
        from ._campaign import Campaign

        self._check_idle()
        with self._optimizing:
            return self._records([Campaign(self._connection, self._id, self._space, objective).simplify()])[0]

    def _check_idle(self) -> None:
        if self._optimizing.locked():
            self._connection.check_process()
            raise UsageError("optimize is already running on this study: for several threads, give it parallel")

    def ask(self, params: Mapping[str, object] | None = None, *, pending: bool = False) -> Trial:
        """Reserve the most promising setting, with any `params` held fixed. No budget binds it.

        `params` must have a value for each context parameter.
        A trial that has no result when the study closes is asked for again. One that is `pending` instead waits
        for any length of time, and any process can tell its result.
        """
        trials = self.ask_many(1, params, pending=pending)
        if not trials:
            raise Error("every setting has been tried, or is under way")
        return trials[0]

    def ask_many(
        self,
        n: int,
        params: Mapping[str, object] | None = None,
        *,
        same: str | Iterable[str] = (),
        pending: bool = False,
    ) -> list[Trial]:
        """Reserve `n` settings as `ask` does: fewer, or none, once the space is used up.

        `same` names parameters for which the search chooses one value for the whole batch.
        """
        shared = [same] if isinstance(same, str) else list(same)
        order = _given(params=self._space.to_json(params or {}), same=shared, pending=pending)
        tasks = self._call("ask", n=n, **order)["trials"]
        return [self._trial_of(task) for task in tasks]

    def tell(
        self,
        trial: Trial | Record | int,
        result: Result | None = None,
        *,
        failed: bool = False,
        stopped: bool = False,
        reason: str | None = None,
        params: Mapping[str, object] | None = None,
        amend: bool = False,
    ) -> None:
        """Record a result. `params` are those that were set otherwise, and `amend` corrects a finished trial."""
        if isinstance(trial, Trial) and trial._asker not in (None, self._connection.pid):
            self._check_own(trial)
        if isinstance(trial, Trial) and trial._stopped and not amend:
            return
        setting = self._space.to_json(params or {})
        told = _given(failed=failed, stopped=stopped, reason=reason, params=setting, amend=amend)
        self._call("tell", trial=_number_of(trial), **result_params(result), **told)
        if isinstance(trial, Trial):
            trial._told = True

    def exclude(self, trial: Trial | Record | int, excluded: bool = True) -> None:
        """Hide a trial from the model and from recommendations, or bring it back."""
        self._call("tell", trial=_number_of(trial), exclude=excluded)

    def add(self, params: Mapping[str, object], result: Result | None = None, *, failed: bool = False) -> None:
        """Record an earlier result, unless the study has it already. It spends no budget."""
        self._call("add", params=self._space.to_json(params), failed=failed, **result_params(result))

    def import_file(self, path: str | os.PathLike[str], *, amend: bool = False) -> int:
        """Read earlier results as `tune import` does, and return how many were new."""
        return int(self._call("import", file=os.path.abspath(path), amend=amend)["fresh"])

    def copy(self, to: str | os.PathLike[str] | None = None, *, name: str | None = None) -> None:
        """Copy the study, whole, to another storage, under another name, or both. This also saves one from memory."""
        place = None if to is None else os.fspath(to)
        if place is not None and "://" not in place:
            place = os.path.abspath(os.path.expanduser(place))
        self._call("copy", to=place, **{"as": name})

    def top(self, count: int, sort: str | None = None) -> list[Record]:
        """Return the best trials by a metric, or by the first objective, as `tune trials --top --sort` does."""
        return self._records(self._call("trials", top=count, sort=sort)["trials"])

    def table(self) -> list[dict[str, Any]]:
        """Return a flat dict for each trial, as `pandas.DataFrame` takes them, under the titles of `tune trials`."""
        return rows_of(self.trials)

    @property
    def trials(self) -> list[Record]:
        """Every trial, with those of other processes."""
        return self._records(self._read("trials")["trials"])

    @property
    def best(self) -> Record:
        """The recommended trial. It raises Error if none has succeeded, or none keeps the constraints.

        With context parameters no trial is the best: use `best_in`.
        """
        best = self._read("best")
        if best.get("front"):
            raise UsageError("a study with several objectives has no single best trial: use front")
        return self._feasible(best["trials"])[0]

    @property
    def front(self) -> list[Record]:
        """The trials that no other beats in every objective. It raises Error as `best` does."""
        return self._feasible(self._read("best")["trials"])

    def best_in(self, context: Mapping[str, object]) -> Prediction:
        """Predict the best setting, given the values of the context parameters. It may never have been tried."""
        best = self._call("best", params=self._space.to_json(context))
        if best.get("front"):
            raise UsageError("a study with several objectives has no single best setting: use front_in")
        return self._predictions(best["trials"])[0]

    def front_in(self, context: Mapping[str, object]) -> list[Prediction]:
        """Predict the trade-offs between the objectives, given the values of the context parameters."""
        return self._predictions(self._call("best", params=self._space.to_json(context))["trials"])

    def settle(self, objective: Objective) -> str:
        """Find out whether the objective is noisy, in at most two calls. It returns "exact", "noisy" or "unsettled"."""
        return str(self._make_runs(self._call("settle"), objective)["noise"]["kind"])

    def confirm(
        self,
        objective: Objective,
        trial: Record | int | None = None,
        *,
        params: Mapping[str, object] | None = None,
        runs: int | None = None,
    ) -> dict[str, Any]:
        """Run a setting and the defaults afresh, and return what `tune confirm --format json` prints.

        The setting is the trial's, or the recommendation's with any `params` changed. `runs` counts those of each.
        A run that fails raises Error. `best` heeds the confirmation either way.
        """
        number = None if trial is None else _number_of(trial)
        step = self._call("confirm", trial=number, params=self._space.to_json(params or {}), runs=runs)
        return dict(self._make_runs(step, objective)["confirmation"])

    def predict(self, params: Mapping[str, object]) -> dict[str, Estimate]:
        """Estimate each objective and constrained metric. Parameters that are left out are as in the best trial."""
        predictions = self._call("predict", params=self._space.to_json(params))["predictions"]
        return {prediction["metric"]: Estimate.from_json(prediction) for prediction in predictions}

    def status(self) -> dict[str, Any]:
        """Return what `tune status --format json` prints: counts, importances and advice."""
        return dict(self._call("status"))

    def report(self, path: str | os.PathLike[str] | None = None) -> Report:
        """Return the report, which a notebook shows inline. With a path, also write it there."""
        return Report(self._call("page", file=None if path is None else os.path.abspath(path))["html"])

    def close(self) -> None:
        """Hand back the trials that have no result, and end the study's process. Exit does that too."""
        self._connection.close()

    def __enter__(self) -> Study:
        return self

    def __exit__(self, raised: type[BaseException] | None, *_: object) -> None:
        """Close the study, and keep `trials`, `best` and `front`: one in memory has no other record."""
        with contextlib.closing(self), contextlib.suppress(Error):
            if raised is None or issubclass(raised, Exception):  # nothing delays an interrupt
                for method in ("trials", "best"):
                    self._last_replies[method] = self._call(method)

    def __reduce__(self) -> NoReturn:
        self._connection.__reduce__()

    def _trial_of(self, task: Mapping[str, Any]) -> Trial:
        trial = Trial(task, self._space.from_json(task["params"]), self._call)
        trial._asker = self._connection.pid
        return trial

    def _check_own(self, trial: Trial) -> None:
        """Refuse a trial that another Study has asked for, unless this one has its setting under its number."""
        forms = self._call("trials")["trials"]
        if not any(form["number"] == trial.number and form["params"] == trial._setting for form in forms):
            raise UsageError(f"{trial} is of another study: to record its result in this one, use add")

    def _read(self, method: str) -> Any:
        return self._last_replies.get(method) or self._call(method)

    def _make_runs(self, step: dict[str, Any], objective: Objective) -> dict[str, Any]:
        from ._fresh import make_runs  # its imports would slow the start of all other uses

        return make_runs(step, self._call, self._space, objective)

    def _records(self, forms: list[dict[str, Any]]) -> list[Record]:
        return [Record(form, self._space.from_json(form["params"])) for form in forms]

    def _predictions(self, forms: list[dict[str, Any]]) -> list[Prediction]:
        if "predicted" not in forms[0]:
            raise UsageError("the study has no context parameters: use best or front")
        predictions = [Prediction(form, self._space.from_json(form["params"])) for form in forms]
        if not forms[0]["feasible"]:
            raise Error(f"no setting is expected to keep the constraints: the nearest is {predictions[0]}")
        return predictions

    def _feasible(self, forms: list[dict[str, Any]]) -> list[Record]:
        records = self._records(forms)
        if not forms[0]["feasible"]:
            nearest = f"no trial keeps the constraints: the nearest is {records[0]}"
            breach = forms[0].get("verdict", {}).get("text")
            raise Error(f"{nearest}. {breach}" if breach else nearest)
        return records


def _given(**params: object) -> dict[str, object]:
    """Leave out what is false or empty, so that the frequent calls have little to parse."""
    return {name: value for name, value in params.items() if value}


def _number_of(trial: Trial | Record | int) -> int:
    return trial.number if isinstance(trial, (Trial, Record)) else trial

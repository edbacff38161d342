"""The workers of one call of `Study.optimize`. The server decides what they run, and when they end."""

from __future__ import annotations

import contextlib
import logging
import queue
import threading
import time
import traceback
from collections.abc import Mapping
from typing import Any

from ._connection import Connection
from ._errors import Error, UsageError
from ._parameters import Space
from ._trial import Objective, Trial, failure_reason, result_params

_log = logging.getLogger("tune")

_FAILED = "Trial %d has failed: %s"

# Seconds between looks at the trials of other processes.
_PAUSE = 0.05


class Campaign:
    def __init__(self, connection: Connection, study: int, space: Space, objective: Objective) -> None:
        self._connection = connection
        self._study = study
        self._space = space
        self._objective = objective
        self._lock = threading.RLock()
        self._ended = False
        self._winding_down = False
        self._last_failure: Exception | None = None

    def run(self, limits: Mapping[str, object], context: Mapping[str, object]) -> None:
        given = self._space.to_json(context)
        parallel = self._connection.call("begin", study=self._study, config=limits, params=given)["parallel"]
        try:
            if parallel == 1:
                self._work()
            else:
                self._work_in_threads(parallel)
        except BaseException:
            with contextlib.suppress(Error):
                self._end()
            raise
        try:
            self._end()
        except Error as error:
            raise error from self._last_failure

    def simplify(self) -> dict[str, Any]:
        """Make the runs of a simplification, and return the JSON form of the trial that it finds."""
        try:
            return dict(self._work("simplify")["simplest"])
        finally:
            with contextlib.suppress(Error):
                self._end()

    def _call(self, method: str, /, **params: object) -> Any:
        self._connection.check_process()  # a fork may have copied the lock while it was held
        with self._lock:
            if self._ended:
                raise UsageError("the trial was handed back, as its call of optimize has ended")
            return self._connection.call(method, study=self._study, **params)

    def _end(self) -> None:
        self._ended = True
        self._connection.check_process()
        with self._lock:  # a call that is under way comes first
            self._connection.call("end", study=self._study)

    def _work_in_threads(self, count: int) -> None:
        """Wait for the workers. After an error the others finish their trials, but nothing delays an interrupt."""
        endings: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()

        def work() -> None:
            try:
                self._work()
            except BaseException as error:
                self._winding_down = True
                endings.put(error)
            else:
                endings.put(None)

        for number in range(count):
            threading.Thread(target=work, name=f"tune-{number}", daemon=True).start()
        first_error = None
        for _ in range(count):
            ending = endings.get()
            if ending is not None and not isinstance(ending, Exception):
                raise ending
            first_error = first_error or ending
        if first_error:
            raise first_error

    def _work(self, method: str = "next") -> Any:
        """Make the runs that a method hands out, and return its last answer."""
        while not self._winding_down:
            turn = self._call(method)
            if turn["trials"]:
                task = turn["trials"][0]
                self._run(Trial(task, self._space.from_json(task["params"]), self._call))
            elif turn["wait"]:
                time.sleep(_PAUSE)
            else:
                return turn
        return None

    def _run(self, trial: Trial) -> None:
        try:
            result = self._objective(trial)
        except Exception as error:
            self._fail(trial, error)
            return
        if trial._stopped:
            _log.info("Trial %d was ended early, at %s", trial.number, trial.params)
        if trial._stopped or trial._told:
            return
        try:
            if result is None:
                raise UsageError("the objective returned None, and not a number or metrics by name")
            numbers = result_params(result)
            recorded = self._call("tell", trial=trial.number, **numbers)
        except UsageError as error:
            self._fail(trial, error.with_traceback(None))
            return
        if "failure" in recorded:
            self._last_failure = Error(recorded["failure"])
            _log.warning(_FAILED, trial.number, recorded["failure"])
        else:
            _log.info("Trial %d gave %s, at %s", trial.number, *numbers.values(), trial.params)

    def _fail(self, trial: Trial, error: Exception) -> None:
        reason = failure_reason(error)
        is_new_kind = type(error) is not type(self._last_failure)  # which is worth a traceback
        self._last_failure = error
        if not (trial._stopped or trial._told):
            self._call("tell", trial=trial.number, failed=True, reason=reason)
        _log.warning(_FAILED, trial.number, reason, exc_info=error if is_new_kind else None)
        # A run that was out of memory must not hold its model through the next.
        traceback.clear_frames(error.__traceback__)

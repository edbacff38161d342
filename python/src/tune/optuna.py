"""tune's search as a sampler for Optuna: `optuna.create_study(sampler=tune.optuna.Sampler())`."""

from __future__ import annotations

import contextlib
import json
import numbers
import operator
import os
import secrets
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from optuna.distributions import BaseDistribution, CategoricalDistribution, distribution_to_json
from optuna.samplers import BaseSampler
from optuna.samplers._base import _process_constraints_after_trial
from optuna.study import Study
from optuna.trial import FrozenTrial, TrialState

from ._connection import Connection

__all__ = ["Sampler"]

_SEED_BITS = 64
_CLAIM = "tune:claim"  # the system attribute that shows other processes what setting a trial is going to have


class Sampler(BaseSampler):
    """Bayesian optimization on Gaussian processes. Optuna's storage stays the only record.

    Args:
        seed: Makes the suggestions repeatable. Processes that share a study may have the same one.
        constraints_func: Gives a finished trial's constraints, each of which holds at or under zero.
    """

    def __init__(
        self,
        *,
        seed: int | None = None,
        constraints_func: Callable[[FrozenTrial], Sequence[float]] | None = None,
    ) -> None:
        self._seed = secrets.randbits(_SEED_BITS) if seed is None else operator.index(seed) % 2**_SEED_BITS
        self._constraints_func = constraints_func
        self._start_afresh()

    def infer_relative_search_space(self, study: Study, trial: FrozenTrial) -> dict[str, BaseDistribution]:
        """Return none: a range is known only when it is asked for. The values are chosen together all the same."""
        return {}

    def sample_relative(
        self, study: Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]
    ) -> dict[str, Any]:
        """Return a value for each of some parameters."""
        return {name: self.sample_independent(study, trial, name, each) for name, each in search_space.items()}

    def sample_independent(
        self, study: Study, trial: FrozenTrial, param_name: str, param_distribution: BaseDistribution
    ) -> Any:
        """Return one value of the setting that the search plans for the trial."""
        whole = getattr(study, "_study", study)  # HyperbandPruner shows one bracket, and the model learns from all
        if self._pid != os.getpid():
            self._start_afresh()
        with self._lock:
            mirror = self._mirrors.get(whole)
            if mirror is None or mirror.connection.closed:
                mirror = self._mirrors[whole] = _Mirror(whole, self._seed)
            return mirror.suggest(whole, trial, param_name, param_distribution)

    def after_trial(self, study: Study, trial: FrozenTrial, state: TrialState, values: Sequence[float] | None) -> None:
        """Store the trial's constraints, as Optuna's own samplers do."""
        if self._constraints_func is not None:
            _process_constraints_after_trial(self._constraints_func, study, trial, state)

    def __getstate__(self) -> dict[str, Any]:
        """Leave out what a copy gets from Optuna's storage again."""
        return {key: value for key, value in vars(self).items() if key not in ("_pid", "_lock", "_mirrors")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Take what `__getstate__` has kept."""
        vars(self).update(state)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._lock = threading.Lock()
        self._mirrors: weakref.WeakKeyDictionary[Study, _Mirror] = weakref.WeakKeyDictionary()
        self._pid = os.getpid()


class _Mirror:
    """A `tune rpc` process that follows one study, and what it has been told of that."""

    def __init__(self, study: Study, seed: int) -> None:
        connection = Connection()
        connection.call("optuna.open", directions=[direction.name for direction in study.directions], seed=seed)
        self.connection = connection
        self._finished: set[int] = set()
        self._told: dict[int, set[str]] = {}  # the parameters of the running trials, by number
        self._claims: dict[int, object] = {}  # theirs too
        self._distributions: dict[str, BaseDistribution] = {}  # the latest of each parameter
        self._last_asker: int | None = None

    def suggest(self, study: Study, trial: FrozenTrial, name: str, distribution: BaseDistribution) -> Any:
        if trial.number != self._last_asker:
            self._catch_up(study, trial)
            self._last_asker = trial.number
        described = _describe(distribution)
        while "claim" in (reply := self._send("optuna.suggest", trial, name=name, distribution=described)):
            study._storage.set_trial_system_attr(trial._trial_id, _CLAIM, reply["claim"])
            self._catch_up(study, trial)
        return distribution.to_external_repr(float(reply["value"]))

    def _catch_up(self, study: Study, asker: FrozenTrial) -> None:
        for trial in study.get_trials(deepcopy=False):
            if trial.number not in self._finished and trial.number != asker.number and self._has_news(trial):
                claim = trial.system_attrs.get(_CLAIM)
                self._send("optuna.tell", trial, claim=claim)
                if trial.number in self._told:
                    self._claims[trial.number] = claim

    def _has_news(self, trial: FrozenTrial) -> bool:
        if trial.state == TrialState.RUNNING:
            has_drawn = self._told.get(trial.number) != trial.params.keys()
            return has_drawn or self._claims.get(trial.number) != trial.system_attrs.get(_CLAIM)
        return trial.state.is_finished()

    def _send(self, method: str, trial: FrozenTrial, **further: object) -> Any:
        """Call a method with what is new of a trial."""
        told = self._told.get(trial.number, ())
        drawn = trial.params.copy()  # its own thread may be adding to them
        new = {name: value for name, value in drawn.items() if name not in told}
        self._distributions.update((name, trial.distributions[name]) for name in new)
        params = [self._draw(name, value) for name, value in new.items()]
        if trial.state.is_finished():
            further.update(
                values=trial.values, curve=sorted(trial.intermediate_values.items()), constraints=_constraints(trial)
            )
        elif trial.number not in self._told:
            further.update(enqueued=list(self._enqueued(trial)))

        reply = self.connection.call(method, trial=trial.number, state=trial.state.name, params=params, **further)
        if trial.state.is_finished():
            self._finished.add(trial.number)
            self._told.pop(trial.number, None)
            self._claims.pop(trial.number, None)
        else:
            self._told.setdefault(trial.number, set()).update(new)
        return reply

    def _enqueued(self, trial: FrozenTrial) -> Iterator[dict[str, object]]:
        for name, value in trial.system_attrs.get("fixed_params", {}).items():
            if name in self._distributions:
                with contextlib.suppress(ValueError):  # Optuna refuses the value if the trial comes to use it
                    yield self._draw(name, value)

    def _draw(self, name: str, value: object) -> dict[str, object]:
        distribution = self._distributions[name]
        return {"name": name, "distribution": _describe(distribution), "value": distribution.to_internal_repr(value)}


def _constraints(trial: FrozenTrial) -> dict[str, float]:
    if hasattr(trial, "constraints"):  # from Optuna 5, with those of Trial.set_constraint
        return dict(trial.constraints)
    return {str(index): value for index, value in enumerate(trial.system_attrs.get("constraints") or ())}


def _describe(distribution: BaseDistribution) -> str:
    if not isinstance(distribution, CategoricalDistribution):
        return distribution_to_json(distribution)
    choices = [_label(index, choice) for index, choice in enumerate(distribution.choices)]
    return json.dumps({"name": "CategoricalDistribution", "attributes": {"choices": choices}})


def _label(index: int, choice: object) -> object:
    """Return a number as it is, for its order. Any other choice, which JSON may not hold, goes by its place."""
    if isinstance(choice, bool):
        return choice
    if isinstance(choice, numbers.Integral):
        return int(choice)
    if isinstance(choice, numbers.Real):
        return float(choice)
    return f"choice {index}"

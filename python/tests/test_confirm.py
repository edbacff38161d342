"""Runs that settle whether there is noise, and that confirm a gain."""

import random

import pytest

import tune


def new_study() -> tune.Study:
    return tune.Study(parameters={"x": tune.Float(0, 1, default=0.9)}, minimize="loss", seed=1)


def test_an_exact_gain_is_claimed_once_it_is_settled() -> None:
    calls = []

    def loss(trial: tune.Trial) -> float:
        calls.append(trial.seed)
        trial.report(1)
        return float(trial["x"])

    with new_study() as study:
        study.optimize(loss, trials=6)
        assert len(calls) == 6
        assert study.best.json["verdict"]["kind"] == "unconfirmed"
        assert study.settle(loss) == study.settle(loss) == "exact"
        assert len(set(calls)) == 8
        assert study.best.verdict is not None
        assert "better than the defaults" in study.best.verdict["text"]


def test_a_confirmation_is_heeded() -> None:
    noise = random.Random(1)

    def loss(trial: tune.Trial) -> float:
        return float(trial["x"]) + noise.gauss(0, 0.02)

    def interrupted(_: tune.Trial) -> float:
        raise KeyboardInterrupt

    with new_study() as study:
        study.optimize(loss, trials=8)
        with pytest.raises(KeyboardInterrupt):
            study.confirm(interrupted)
        assert study.confirm(loss)["significant"]
        assert study.confirm(loss, params={"x": 0.001}, runs=5)["trial"] == study.best.number == 9
        with pytest.raises(tune.Error, match="ZeroDivisionError"):
            study.confirm(lambda trial: loss(trial) / (trial["x"] > 0.5), 9)
        assert study.best.number != 9


def test_a_trial_that_breaks_a_constraint_in_fresh_runs_is_not_the_best() -> None:
    def using(memory: float):
        return lambda trial: {"loss": trial["x"], "memory": memory}

    with tune.Study({"x": tune.Float(0, 1, default=0.9)}, minimize="loss", constraints=["memory <= 5"]) as study:
        study.optimize(using(1), trials=1)
        study.confirm(using(7), runs=4)
        with pytest.raises(tune.Error, match=r"no trial keeps the constraints.* in fresh runs, where it averaged 7"):
            _ = study.best
        study.confirm(using(1), runs=4)
        assert study.best.number == 1

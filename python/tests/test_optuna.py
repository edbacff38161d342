import copy
import gc
import math
import multiprocessing
import os
import pickle
import random
import signal
import statistics
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

optuna = pytest.importorskip("optuna", reason="they need Optuna")

import numpy as np  # noqa: E402

import tune  # noqa: E402
from tune.optuna import Sampler  # noqa: E402

optuna.logging.set_verbosity(optuna.logging.ERROR)
pytestmark = pytest.mark.filterwarnings("ignore::optuna.exceptions.ExperimentalWarning")
State = optuna.trial.TrialState


def bowl(trial):
    return (trial.suggest_float("x", -5, 5) - 1) ** 2 + (trial.suggest_float("y", -5, 5) + 2) ** 2


def grid(trial):
    return (trial.suggest_int("a", 0, 9) - 3) ** 2 + (trial.suggest_int("b", 0, 9) - 6) ** 2


def new_study(seed=1, **options):
    return optuna.create_study(sampler=Sampler(seed=seed), **options)


def run(objective, trials, seed=1, **options):
    study = new_study(seed, **options)
    study.optimize(objective, n_trials=trials)
    return study


def median_best(objective, trials):
    return statistics.median(run(objective, trials, seed).best_value for seed in range(5))


def settings(study):
    return [tuple(trial.params.values()) for trial in study.trials]


def server_of(study):
    return study.sampler._mirrors[study].connection.pid


def test_only_this_module_imports_optuna():
    subprocess.run([sys.executable, "-c", "import sys, tune; assert 'optuna' not in sys.modules"], check=True)


def test_a_seed_repeats_a_study():
    assert settings(run(bowl, 10, seed=0)) == settings(run(bowl, 10, seed=0))
    assert settings(run(bowl, 10, seed=0)) != settings(run(bowl, 10, seed=-1))
    assert settings(run(bowl, 10, seed=None)) != settings(run(bowl, 10, seed=None))


def test_it_minimizes_and_maximizes():
    assert run(bowl, 25).best_value < 0.01
    assert run(lambda trial: -bowl(trial), 25, direction="maximize").best_value > -0.01


def test_a_finite_space_is_used_up_before_a_setting_comes_again():
    def objective(trial):
        if trial.suggest_categorical("deep", [False, True]):
            return trial.suggest_int("layers", 1, 4)
        return trial.suggest_float("width", 0, 1, step=0.25)

    tried = settings(run(objective, 14))
    assert len(set(tried[:9])) == len(set(tried)) == 9


def test_any_name_and_any_choice():
    choices = [None, "None", frozenset([1]), len, np.int64(3), math.nan, 0.5]

    def objective(trial):
        numbers = [trial.suggest_float(name, 0, 1) for name in ["", " a\n", "values_0", "p0", "in"]]
        return sum(numbers) + (trial.suggest_categorical("c", choices) is not len)

    with pytest.warns(UserWarning, match="Choices for a categorical"):
        assert run(objective, 30).best_params["c"] is len


def test_conditions():
    def objective(trial):
        kind = trial.suggest_categorical("kind", ["a", "b", "c"])
        x = trial.suggest_float(f"{kind}_x", 0, 1)
        y = trial.suggest_float(f"{kind}_y", 0, 1)
        return {"a": 0.2, "b": 0, "c": 0.4}[kind] + (x - 0.2) ** 2 + (y - 0.7) ** 2

    assert median_best(objective, 40) < 1e-3


def test_a_condition_that_the_trials_do_not_explain():
    def objective(trial):
        x = trial.suggest_float("x", 0, 1)
        return (x - 0.8) ** 2 + ((trial.suggest_float("y", 0, 1) - 0.3) ** 2 if x > 0.4 else 0.1)

    assert median_best(objective, 30) < 1e-4


def test_a_range_that_depends_on_another_parameter():
    def objective(trial):
        a = trial.suggest_float("a", 0, 1)
        b = trial.suggest_float("b", 0, 1 - a)
        c = trial.suggest_float("c", 0, 1 - a - b)
        assert 0 <= b <= 1 - a
        assert 0 <= c <= 1 - a - b
        return (a - 0.2) ** 2 + (b - 0.6) ** 2 + (c - 0.1) ** 2

    assert median_best(objective, 35) < 1e-4


def test_an_optimum_on_a_bound_that_moves():
    def objective(trial):
        x = trial.suggest_float("x", 0, 1)
        return (x - 0.2) ** 2 + (trial.suggest_float("y", 0, x) - 1) ** 2

    assert median_best(objective, 30) < 0.32 + 1e-3  # at x = y = 0.6


def test_steps_that_start_at_another_parameter():
    def objective(trial):
        low = trial.suggest_int("low", 0, 20)
        high = trial.suggest_int("high", low, low + 30, step=3)
        assert high in range(low, low + 31, 3)
        return (low - 5) ** 2 + (high - 29) ** 2

    assert median_best(objective, 30) == 0


@pytest.mark.parametrize(("low", "high", "best"), [(2, 4, 2), (-50, 50, 1), (20, 30, 20)])
def test_an_edited_range(low, high, best):
    study = run(bowl, 15)
    study.optimize(lambda t: (t.suggest_float("x", low, high) - 1) ** 2 + (t.suggest_float("y", -5, 5) + 2) ** 2, 20)
    later = study.trials[15:]
    assert all(low <= trial.params["x"] <= high for trial in later)
    assert min(trial.value for trial in later) < (best - 1) ** 2 + 0.1


def raises(error):
    def end():
        raise error

    return end


@pytest.mark.filterwarnings("ignore:The value nan")
@pytest.mark.parametrize(
    "end", [raises(ValueError), raises(optuna.TrialPruned), lambda: math.inf, lambda: math.nan, lambda: 1e300]
)
def test_it_keeps_away_from_trials_without_a_value(end):
    def objective(trial):
        value = bowl(trial)
        return end() if trial.params["x"] < -1 else value

    study = new_study()
    study.optimize(objective, n_trials=35, catch=ValueError)
    assert study.best_value < 0.05
    assert sum(x < -1 for x, _ in settings(study)) < 10


@pytest.mark.parametrize("pruner", ["MedianPruner", "HyperbandPruner"])
def test_pruned_trials(pruner):
    def objective(trial):
        value = bowl(trial)
        for step in range(9):
            trial.report(value + 5 / (step + 1), step)
            if trial.should_prune():
                raise optuna.TrialPruned
        return value + 5 / 9

    study = run(objective, 40, pruner=getattr(optuna.pruners, pruner)(), study_name="brackets go by the name")
    assert study.get_trials(states=[State.PRUNED])
    assert study.best_value < 5 / 9 + 0.05
    assert len(study.sampler._mirrors) == 1


def valley(trial):
    x = trial.suggest_float("x", -1, 1)
    return (x - trial.suggest_float("y", -1, 1)) ** 2 + 0.3 * x**2


def enqueued_in_valley(seed):
    study = run(valley, 20, seed)
    study.enqueue_trial({"y": 0.9, "unused": 1})
    study.enqueue_trial({"x": -0.8})
    study.enqueue_trial({"x": 7})
    with pytest.warns(UserWarning, match="out of range"):
        study.optimize(valley, n_trials=4)
    return settings(study)[20:23]


def test_the_rest_of_an_enqueued_trial_suits_what_was_given():
    # On about one seed in five, the model has not yet seen that the valley is diagonal.
    given_y, given_x, outside = zip(*map(enqueued_in_valley, range(7)), strict=True)
    assert {y for _, y in given_y} == {0.9}
    assert statistics.median(x for x, _ in given_y) == pytest.approx(0.9 / 1.3, abs=0.2)
    assert {x for x, _ in given_x} == {-0.8}
    assert statistics.median(y for _, y in given_x) == pytest.approx(-0.8, abs=0.2)
    assert {x for x, _ in outside} == {7}


def test_a_parameter_that_another_sampler_fixes():
    study = run(valley, 20)
    study.sampler = optuna.samplers.PartialFixedSampler({"y": 0.9}, study.sampler)
    study.optimize(valley, n_trials=4)
    assert min(abs(x - 0.9 / 1.3) for x, _ in settings(study)[20:]) < 0.1


def test_constraints():
    sampler = Sampler(seed=1, constraints_func=lambda trial: [np.float32(2 - trial.params["x"]), -math.inf])
    study = optuna.create_study(sampler=sampler)
    study.optimize(bowl, n_trials=35)
    assert list(study.trials[0].system_attrs["constraints"]) == [2, -math.inf]
    assert study.best_params["x"] >= 2
    assert study.best_value < 1.1


def test_constraints_by_name(monkeypatch):
    if not hasattr(optuna.Trial, "set_constraint"):  # before Optuna 5, user attributes stand in for them
        monkeypatch.setattr(optuna.Trial, "set_constraint", optuna.Trial.set_user_attr, raising=False)
        monkeypatch.setattr(optuna.trial.FrozenTrial, "constraints", optuna.trial.FrozenTrial.user_attrs, raising=False)

    def objective(trial):
        value = bowl(trial)
        trial.set_constraint("size", 2 - trial.params["x"])
        return value

    assert min(trial.value for trial in run(objective, 35).trials if trial.params["x"] >= 2) < 1.1


def test_several_objectives():
    def objective(trial):
        x, y = trial.suggest_float("x", 0, 1), trial.suggest_float("y", -1, 1)
        return x + y**2, x - y**2

    study = run(objective, 30, directions=["minimize", "maximize"])
    front = [trial.params["x"] for trial in study.trials if abs(trial.params["y"]) < 0.1]
    assert len(front) > 15
    assert max(front) - min(front) > 0.8


def test_running_trials_get_different_settings_in_any_order():
    study = run(grid, 8)
    for trial in reversed([study.ask() for _ in range(10)]):
        grid(trial)
    assert len(set(settings(study))) == 18


def test_threads():
    together = threading.Barrier(4, timeout=60)

    def objective(trial):
        together.wait()
        return grid(trial)

    study = new_study()
    study.optimize(objective, n_trials=32, n_jobs=4)
    assert len(set(settings(study))) == 32
    assert study.best_value == 0


class SlowStorage(optuna.storages.InMemoryStorage):
    """Each trial's first claim is stored only once all the workers have chosen theirs."""

    together = None

    def set_trial_system_attr(self, trial_id, key, value):
        if self.together and key not in self.get_trial_system_attrs(trial_id):
            self.together.wait()
        super().set_trial_system_attr(trial_id, key, value)


@pytest.mark.parametrize("objective", [bowl, grid])
@pytest.mark.parametrize("earlier", [0, 10])
def test_workers_with_one_seed_that_choose_at_the_same_moment(earlier, objective):
    storage = SlowStorage()
    study = run(objective, earlier, storage=storage)
    storage.together = threading.Barrier(4, timeout=60)

    def work(_):
        optuna.load_study(study_name=None, storage=storage, sampler=Sampler(seed=1)).optimize(objective, n_trials=4)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert len(set(settings(study))) == earlier + 16


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_forked_workers(tmp_path):
    journal = optuna.storages.journal.JournalFileBackend(str(tmp_path / "journal"))
    study = run(bowl, 6, storage=optuna.storages.JournalStorage(journal))
    workers = [multiprocessing.get_context("fork").Process(target=study.optimize, args=(bowl, 6)) for _ in range(3)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    study.optimize(bowl, n_trials=1)
    assert [worker.exitcode for worker in workers] == [0, 0, 0]
    assert len(set(settings(study))) == 25


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda study: pickle.loads(pickle.dumps(study))])
def test_a_copy_goes_on_by_itself(duplicate):
    study = run(bowl, 15)
    twin = duplicate(study)
    twin.optimize(bowl, n_trials=10)
    study.optimize(bowl, n_trials=1)
    assert twin.best_value < 0.01
    assert (len(twin.trials), len(study.trials)) == (25, 16)


def test_one_sampler_keeps_two_studies_apart():
    sampler = Sampler(seed=1)
    first, second = (optuna.create_study(study_name="same", sampler=sampler) for _ in range(2))
    for _ in range(12):
        first.optimize(bowl, n_trials=1)
        second.optimize(valley, n_trials=1)
    assert settings(first) == settings(run(bowl, 12))
    assert settings(second) == settings(run(valley, 12))


def test_a_loaded_study_is_learned_from_and_stays_the_only_record(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    storage = "sqlite:///optuna.db"
    optuna.create_study(storage=storage, sampler=optuna.samplers.RandomSampler(seed=1)).optimize(bowl, n_trials=25)
    study = optuna.load_study(study_name=None, storage=storage, sampler=Sampler(seed=1))
    study.optimize(bowl, n_trials=3)
    assert min(trial.value for trial in study.trials[25:]) < 0.05
    assert [path.name for path in tmp_path.iterdir()] == ["optuna.db"]


def test_a_dead_server_fails_one_trial():
    study = run(bowl, 15)
    os.kill(server_of(study), signal.SIGTERM)
    os.waitpid(server_of(study), 0)
    with pytest.raises(tune.ProcessError):
        study.optimize(bowl, n_trials=1)
    study.optimize(bowl, n_trials=10)
    assert study.best_value < 0.05


def test_the_server_ends_with_its_study():
    sampler = Sampler()
    study = optuna.create_study(sampler=sampler)
    study.optimize(bowl, n_trials=1)
    server = server_of(study)
    del study
    gc.collect()
    with pytest.raises(ProcessLookupError):
        os.kill(server, 0)


def test_a_range_past_the_limits_is_refused_by_name():
    study = new_study()
    with pytest.raises(tune.UsageError, match=r"parameter huge: .* under 2\^53"):
        study.optimize(lambda trial: trial.suggest_int("huge", 0, 2**63), n_trials=1)
    study.optimize(bowl, n_trials=2)
    assert study.trials[-1].state == State.COMPLETE


def erratic_distribution(name, chance):
    """Each name keeps its kind, as Optuna demands, but seldom its range."""
    kinds = optuna.distributions
    low, width = chance.choice([1, 1, 2, 7, 1000]), chance.choice([0, 1, 1, 5, 10**6])
    scale = chance.choice([1, 1, 1, 1e-9, 1e12])
    return {
        "float": kinds.FloatDistribution(-low * scale, (width - low) * scale),
        "log": kinds.FloatDistribution(low * scale, (low + width) * scale, log=True),
        "steps": kinds.FloatDistribution(low, low + min(width, 5), step=chance.choice([0.1, 0.25, 1])),
        "int": kinds.IntDistribution(-low, 6 * width - low, step=chance.choice([1, 2, 3])),
        "log int": kinds.IntDistribution(low, low + width, log=True),
        "bool": kinds.CategoricalDistribution([True, False]),
        "numbers": kinds.CategoricalDistribution([8, 0.5, 2.0, 2]),
        "mixed": kinds.CategoricalDistribution([None, "a", 3]),
    }[name]


@pytest.mark.filterwarnings("ignore:Fixed parameter")
@pytest.mark.parametrize("seed", range(8))
def test_whatever_a_program_does_its_values_lie_in_their_distributions(seed):
    chance = random.Random(seed)
    names = chance.sample(["float", "log", "steps", "int", "log int", "bool", "numbers", "mixed"], k=1 + seed % 4)
    objectives = 1 + seed % 2
    sampler = Sampler(seed=seed, constraints_func=lambda _: [chance.gauss()] * chance.randrange(3))
    study = optuna.create_study(sampler=sampler, directions=["minimize"] * objectives)
    running = []
    for _ in range(30):
        given = {}
        if chance.random() < 0.2:
            other = optuna.create_study(sampler=optuna.samplers.RandomSampler(seed=chance.randrange(100)))
            given = other.ask({names[-1]: erratic_distribution(names[-1], chance)}).params
            study.enqueue_trial(given)
        running.append(study.ask())
        for name in chance.sample(names, k=len(names) - (chance.random() < 0.3)):
            distribution = erratic_distribution(name, chance)
            value = running[-1]._suggest(name, distribution)
            assert name in given or distribution._contains(distribution.to_internal_repr(value))
        while running and chance.random() < 0.7:
            end_erratically(study, running.pop(chance.randrange(len(running))), chance)


def end_erratically(study, trial, chance):
    state = chance.choice([State.COMPLETE] * 4 + [State.PRUNED, State.FAIL])
    values = [chance.choice([0, chance.gauss(), chance.gauss(), -math.inf]) for _ in study.directions]
    if len(values) == 1:
        for step in range(chance.randrange(4)):
            trial.report(chance.choice([chance.gauss(), math.nan]), step)
    study.tell(trial, values if state == State.COMPLETE else None, state)

"""Results are kept, and can be read, whatever else a program does."""

import contextlib
import warnings

import pytest

import tune

PARAMETERS = {"x": tune.Float(0, 1)}


@pytest.mark.parametrize("remark", ["fine", None, [3, 2, 1], {"fold": 1}])
def test_a_further_metric_that_is_no_number_costs_no_result(remark):
    study = tune.Study(PARAMETERS, minimize="loss")
    with pytest.warns(UserWarning, match="remark is left out"):
        study.optimize(lambda _: {"loss": 1, "remark": remark, "size": 2}, trials=1)
    assert study.best.metrics == {"loss": 1, "size": 2}


def test_a_metric_that_is_no_number_is_mentioned_once(recwarn):
    def objective(_):
        with warnings.catch_warnings():
            return {"loss": 1, "folds": [1, 2]}

    tune.Study(PARAMETERS, minimize="loss").optimize(objective, trials=3)
    assert [str(w.message) for w in recwarn] == ["the metric folds is left out, as its list is no number"]


def test_a_needed_metric_that_is_no_number_is_refused():
    study = tune.Study(PARAMETERS, minimize="loss", constraints=["size <= 1"])
    with pytest.warns(UserWarning, match="size is left out"), pytest.raises(tune.UsageError, match="size"):
        study.tell(study.ask(), {"loss": 1, "size": None})


@pytest.mark.parametrize("divisor", [1, 0])
def test_results_in_memory_outlast_a_with_block(divisor):
    with contextlib.suppress(ZeroDivisionError), tune.Study(PARAMETERS, minimize="loss") as study:
        study.optimize(lambda trial: trial["x"], trials=3)
        study.add({"x": 1}, 2 / divisor)
    assert len(study.trials) == 3 + divisor
    assert study.best.value == min(trial.value for trial in study.trials)
    with pytest.raises(tune.ProcessError, match="closed"):
        study.ask()


def test_top_ranks_by_the_objective_or_by_a_metric():
    study = tune.Study(PARAMETERS, maximize="score")
    for x in (0.5, 0.75, 0.25):
        study.add({"x": x}, {"score": x, "size": x})
    assert [trial.value for trial in study.top(2)] == [0.75, 0.5]
    assert [trial.value for trial in study.top(5, sort="size")] == [0.25, 0.5, 0.75]


def test_a_copy_under_a_name_is_a_study_of_its_own(tmp_path):
    study = tune.Study(PARAMETERS, minimize="loss", storage=tmp_path / "db")
    study.add({"x": 0.5}, 1)
    study.copy(name="second")
    study.add({"x": 0.25}, 2)
    study.copy(tmp_path / "other", name="third")
    assert len(tune.Study(storage=tmp_path / "db", name="second").trials) == 1
    assert len(tune.Study(storage=tmp_path / "other", name="third").trials) == 2


@pytest.mark.parametrize(
    ("values", "list_in"),
    [
        ([[64], [64, 64]], lambda value: value),
        ([{"sizes": [64]}, {"sizes": [64, 64]}], lambda value: value["sizes"]),
        ([("relu", [64]), ("relu", [64, 64])], lambda value: value[1]),
    ],
)
def test_a_trial_that_changes_its_choice_does_not_change_the_next(values, list_in):
    def objective(trial):
        layers = list_in(trial["net"])
        layers.append(10)
        return len(layers)

    study = tune.Study({"net": tune.Choice(values), **PARAMETERS}, minimize="loss", seed=1)
    study.optimize(objective, trials=5)
    assert {trial.value for trial in study.trials} == {2, 3}
    assert all(trial.value == len(list_in(trial.params["net"])) + 1 for trial in study.trials)


def test_a_trial_is_told_only_to_its_own_study(tmp_path):
    keys = {"parameters": {"net": tune.Choice([[1], [2]]), **PARAMETERS}, "minimize": "loss"}
    with tune.Study(**keys, storage=tmp_path / "db") as first:
        trial = first.ask({"x": 0.25}, pending=True)
    trial["net"].append(10)
    other = tune.Study(**keys)
    other.ask({"x": 0.75})
    with pytest.raises(tune.UsageError, match="another study"):
        other.tell(trial, 1)
    again = tune.Study(storage=tmp_path / "db")
    again.tell(trial, 1)
    assert again.best.params["x"] == 0.25


def test_a_storage_with_several_studies_names_them(tmp_path):
    for name in ("monday", "tuesday"):
        tune.Study(PARAMETERS, minimize="loss", storage=tmp_path / "db", name=name).close()
    with pytest.raises(tune.UsageError, match="name: there are monday, tuesday"):
        tune.Study(storage=tmp_path / "db")


def test_a_result_that_is_not_finite_is_a_warning_and_a_cause(caplog):
    study = tune.Study(PARAMETERS, minimize="loss")
    with pytest.raises(tune.Error, match="no trial has succeeded") as raised:
        study.optimize(lambda _: float("nan"), trials=1)
    assert caplog.messages == ["Trial 1 has failed: loss is NaN"]
    assert str(raised.value.__cause__) == "loss is NaN"


def test_each_result_is_logged_for_those_who_ask(caplog):
    study = tune.Study(PARAMETERS, minimize="loss", start=[{"x": 0.25}, {"x": 0.5}, {"x": 0.75}])
    with caplog.at_level("INFO", logger="tune"):
        study.optimize(lambda _: 2, trials=1)
        study.optimize(lambda _: {"loss": 1}, trials=2)
        study.optimize(lambda trial: trial.stop(3), trials=3)
    assert caplog.messages == [
        "Trial 1 gave 2.0, at {'x': 0.25}",
        "Trial 2 gave {'loss': 1.0}, at {'x': 0.5}",
        "Trial 3 was ended early, at {'x': 0.75}",
    ]


def test_the_table_has_a_flat_row_for_each_trial():
    with tune.Study({"layers": tune.Choice([(8,), None])}, minimize="loss") as study:
        study.add({"layers": (8,)}, {"loss": 1, "state": 7})
        study.tell(study.ask(), failed=True, reason="too slow")
        study.exclude(1)
    first, second = study.table()
    assert list(first) == list(second) == ["trial", "state", "layers", "loss", "trial.reason", "trial.excluded"]
    assert list(first.values()) == [1, "complete", (8,), 1, None, True]
    assert list(second.values()) == [2, "failed", None, None, "too slow", False]

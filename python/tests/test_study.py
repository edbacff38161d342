"""What a study does, through a real server."""

import enum
import html
import json
import math
import re
import subprocess
import threading
import time
from pathlib import Path

import pytest

import tune


def bowl(**keys):
    return tune.Study({"x": tune.Float(-5, 5), "y": tune.Int(-9, 9)}, **{"minimize": "loss", "seed": 1, **keys})


def loss(trial):
    return (trial["x"] - 2) ** 2 + trial["y"] ** 2


def states(study):
    return [trial.state for trial in study.trials]


@pytest.fixture
def command(binary, tmp_path, monkeypatch):
    """Runs tune in an empty working directory, and returns what it prints."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: subprocess.run([binary, *words], check=True, capture_output=True, text=True).stdout


def test_it_finds_the_minimum_and_explains_it(tmp_path):
    with bowl() as study:
        study.optimize(loss, trials=25)
        assert study.best.value == study.best.metrics["loss"] < 0.1
        assert study.front[0].number == study.best.number
        estimate = study.predict({"x": 1})["loss"]
        assert estimate.low <= estimate.value <= estimate.high
        assert estimate.value == pytest.approx(1, abs=0.7)
        assert study.status()["counts"] == {"complete": 25}
        report = study.report(tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text() == report.html
    assert html.unescape(re.search('srcdoc="([^"]*)"', report._repr_html_())[1]) == report.html
    with pytest.raises(tune.ProcessError, match="closed"):
        study.ask()


def test_python_and_the_command_carry_on_each_others_study(command):
    Path("config.yaml").write_text(
        "parameters: {x: {type: int, min: -99, max: 99}, c: {type: choice, values: [1, 2]}}\n"
        "minimize: value\nseed: 1\ncommand: [sh, -c, 'echo $(( {x} * {x} + {c} ))']\n"
    )
    command("run", "--trials", "9", "--name", "whole")
    command("run", "--trials", "3")
    with tune.Study(storage="tune.db") as study:
        study.optimize(lambda trial: trial["x"] ** 2 + trial["c"], trials=6)
        command("run", "--trials", "9")
        assert study.best.json == json.loads(command("best", "--format", "json"))
        with pytest.raises(tune.UsageError, match="overwrite"):
            study.report("tune.db")
        assert [t.params for t in study.trials] == [
            t.params for t in tune.Study(storage="tune.db", name="whole").trials
        ]


def test_the_command_tells_a_pending_trial_and_reads_a_copy(command):
    study = bowl(storage=Path("tune.db"))
    trial = study.ask({"y": 3}, pending=True)
    command("tell", str(trial.number), "loss=4")
    assert (study.best.params["y"], study.best.value) == (3, 4)

    in_memory = bowl()
    in_memory.optimize(loss, trials=3)
    in_memory.copy("saved.db")
    assert json.loads(command("best", "--storage", "saved.db", "--format", "json"))["params"] == in_memory.best.params


@pytest.mark.parametrize(
    ("define", "remedy"),
    [
        (lambda: [1, 2, 3], r"the parameter p must be tune.Float.*tune.Choice.* and is \[1, 2, 3\]"),
        (lambda: tune.Bool(when=lambda params: params["x"]), "write it as text"),
        (lambda: tune.Choice([object(), 1]), "look the object up by its name"),
    ],
)
def test_a_slip_in_a_parameter_has_a_remedy_in_python(define, remedy):
    with pytest.raises(tune.UsageError, match=remedy):
        tune.Study({"p": define()}, minimize="loss")


def test_a_timeout_is_not_ignored_in_silence():
    with pytest.warns(UserWarning, match="timeout has no effect"):
        bowl(timeout="1m").close()


def test_a_changed_study_is_a_conflict_unless_its_history_is_kept(tmp_path):
    bowl(storage=tmp_path / "db").optimize(loss, trials=2)
    narrower = {"parameters": {"x": tune.Float(-5, 5)}, "minimize": "loss", "storage": tmp_path / "db"}
    with pytest.raises(tune.ConflictError, match=r'(?s)give name="[\w-]+" and from_=\[".*keep_history=True'):
        tune.Study(**narrower)
    assert len(tune.Study(**narrower, keep_history=True).trials) == 2


def test_trials_is_a_total_and_keywords_beat_keys():
    study = bowl(trials=3)
    for trials, total in [(None, 3), (5, 5), (5, 5), (None, 5)]:
        study.optimize(loss, trials)
        assert len(study.trials) == total


def test_a_target_the_time_or_the_space_ends_a_campaign():
    study = bowl(target=1)
    study.optimize(loss)
    assert [trial.value <= 1 for trial in study.trials].index(True) == len(study.trials) - 1

    study = bowl()
    study.optimize(lambda trial: time.sleep(0.6) or loss(trial), time=0.5)
    assert states(study) == ["complete"]

    study = tune.Study({"on": tune.Bool()}, maximize="score", noisy=False)
    study.optimize(lambda trial: trial["on"])
    assert (len(study.trials), study.best.params) == (2, {"on": True})
    assert study.ask_many(2) == []
    with pytest.raises(tune.Error, match="every setting"):
        study.ask()


def test_parallel_trials_overlap_and_keep_the_budget_with_repeats():
    together = threading.Barrier(3, timeout=60)
    seeds = []

    def objective(trial):
        seeds.append(trial.seed)
        if trial.number <= 3:
            together.wait()
        return loss(trial)

    study = bowl(repeats=2)
    study.optimize(objective, trials=8, parallel=3)
    assert states(study) == ["complete"] * 8
    assert len(set(seeds)) == 16
    assert all(trial.value == loss(trial.params) for trial in study.trials)


@pytest.mark.parametrize(
    ("outcome", "reason"),
    [
        (lambda: 1 / 0, "ZeroDivisionError: division by zero"),
        (lambda: None, "returned None"),
        (lambda: (1, 2), "must be a number"),
        (lambda: {"los": 1}, "loss"),
        (lambda: math.nan, "loss"),
        (lambda: -math.inf, "loss"),
    ],
)
def test_a_bad_outcome_fails_only_its_trial(outcome, reason):
    study = bowl()
    study.optimize(lambda trial: outcome() if trial.number == 2 else loss(trial), trials=3)
    assert states(study) == ["complete", "failed", "complete"]
    assert reason in study.trials[1].reason


@pytest.mark.parametrize(("trials", "failed", "message"), [(50, 10, "10 in a row"), (3, 3, "no trial has succeeded")])
def test_a_broken_objective_is_raised_and_costs_no_budget(trials, failed, message, caplog):
    study = bowl()
    with pytest.raises(tune.Error, match=message) as raised:
        study.optimize(lambda trial: trial["z"], trials=trials)
    assert isinstance(raised.value.__cause__, KeyError)
    assert "Traceback" in caplog.text
    assert states(study) == ["failed"] * failed
    study.optimize(loss, trials=failed)
    assert states(study) == ["complete"] * failed


@pytest.mark.parametrize("parallel", [1, 2])
def test_an_interrupted_trial_runs_again(parallel):
    def objective(trial):
        if trial.number == 3:
            raise KeyboardInterrupt
        return loss(trial)

    study = bowl()
    with pytest.raises(KeyboardInterrupt):
        study.optimize(objective, trials=5, parallel=parallel)
    interrupted = study.trials[2]
    assert interrupted.state == "interrupted"
    study.optimize(loss, trials=5)
    assert states(study) == ["complete"] * 5
    assert study.trials[2].params == interrupted.params


def test_reports_stop_poor_trials():
    def objective(trial):
        for epoch in range(1, 21):
            if trial.report(loss(trial) + 1 / epoch):
                return None
        return loss(trial) + 1 / 20

    study = bowl(early_stopping=True)
    study.optimize(objective, trials=15)
    assert set(states(study)) == {"complete", "stopped"}


class Color(enum.Enum):
    RED = 1
    BLUE = 2


@pytest.mark.parametrize(
    "values",
    [
        [None, 3, "auto", 0.5, True],
        [(64,), (64, 64), (), [1, (2.0, "a", None)], ("64",), (2**60,)],
        [1, "1", None, "None", True, "True", "true"],
        [0, 1, False, True],
        [1, 1.0, 2.5, 1e-5, 1e22, math.inf],
        [2**60, 2**60 + 1],
        ["010", "1e3", "yes", "null", "é😀", "a b", "A B"],
        [{"a": 1}, {"a": 2}, int, math.sin, Color.RED, Color.BLUE, Path("a")],
    ],
)
def test_choices_come_back_as_given(values, tmp_path):
    keys = {"parameters": {"c": tune.Choice(values, default=values[-1])}, "minimize": "loss", "noisy": False}
    study = tune.Study(**keys, storage=tmp_path / "db")
    trials = study.ask_many(len(values))
    assert trials[0]["c"] is values[-1]
    assert {repr(trial["c"]) for trial in trials} == {repr(value) for value in values}
    for value in values:
        assert repr(study.ask({"c": value})["c"]) == repr(value)
    study.tell(trials[0], 1)
    study.close()
    assert tune.Study(**keys, storage=tmp_path / "db").best.params["c"] is values[-1]


def test_the_keys_of_parameters_and_goals():
    study = tune.Study(
        {
            "kind": tune.Choice(["a", "b"]),
            "rate": tune.Float(1, 4, step=1, when="kind == 'a'"),
            "block": tune.Int(16, 1024, factor=2),
            "cache": tune.Int("64MB", "4GB", log=True),
            "plain": {"type": "int", "min": 1, "max": 3},
        },
        rules=["plain != 2"],
        minimize="cost",
        maximize="gain",
        constraints="heat <= 5",
        metrics={"cost": {"formula": "block + heat"}},
        acquisition="ei",
        kernel=None,
    )
    trial = study.ask({"kind": "a", "cache": "1GB"})
    assert (type(trial["rate"]), trial["cache"]) == (float, "1024MB")
    assert "rate" not in study.ask({"kind": "b"})
    with pytest.raises(tune.UsageError, match="several objectives"):
        study.tell(trial, 1)
    study.tell(trial, {"gain": 1, "heat": 9})
    with pytest.raises(tune.Error, match="constraints"):
        _ = study.front
    study.optimize(lambda trial: {"gain": trial["block"], "heat": 1}, trials=8)
    assert len(study.front) > 1
    assert all(t.metrics["cost"] == t.params["block"] + 1 and t.params["plain"] != 2 for t in study.front)
    with pytest.raises(tune.UsageError, match="front"):
        _ = study.best


def test_numpy_scalars_are_taken():
    np = pytest.importorskip("numpy")
    sizes = np.array([8, 16])
    parameters = {"x": tune.Float(np.float32(0), np.longdouble(1)), "n": tune.Choice(sizes), "on": tune.Bool()}
    study = tune.Study(parameters, minimize="loss", seed=np.int64(1))
    study.optimize(lambda trial: {"loss": np.float32(trial["n"]), "ok": np.bool_(True)}, trials=np.int64(4))
    trial = study.ask({"x": np.float16(0.5), "n": np.int32(16), "on": np.bool_(True)})
    trial.report(np.array(3.0), step=np.int64(1))
    study.tell(np.int64(trial.number), np.array([0.25]))
    assert (study.trials[-1].params, study.trials[-1].value) == ({"x": 0.5, "n": 16, "on": True}, 0.25)


@pytest.mark.filterwarnings("error")
def test_pytorch_scalars_are_taken():
    torch = pytest.importorskip("torch")
    study = tune.Study({"x": tune.Float(torch.tensor(0.0), 1), "n": tune.Choice(torch.tensor([1, 2]))}, minimize="loss")
    study.optimize(lambda trial: torch.tensor(2.0, requires_grad=True) * trial["n"], trials=5)
    assert (study.best.value, study.best.params["n"]) == (2, 1)


def test_results_are_added_corrected_and_excluded(tmp_path):
    study = bowl()
    for _ in range(2):
        study.add({"x": 1, "y": 1}, 2)
    (tmp_path / "lab.csv").write_text("x,y,loss\n1,1,2\n0,0,4\n")
    assert study.import_file(tmp_path / "lab.csv") == 1
    trial = study.ask()
    study.tell(trial, {"loss": 0.5, "loss.stderr": 0.1}, params={"x": 2.5, "y": 0})
    assert (study.best.params, study.best.json["std_errs"]) == ({"x": 2.5, "y": 0}, {"loss": 0.1})
    with pytest.raises(tune.UsageError, match="another result"):
        study.tell(trial, 0.25)
    study.tell(trial, 0.25, amend=True)
    assert study.best.value == 0.25
    study.exclude(study.best)
    assert study.best.value == 2
    study.tell(study.ask(), failed=True, reason="it caught fire")
    assert study.trials[-1].reason == "it caught fire"


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda: bowl(trails=5), "trials"),
        (lambda: bowl().optimize(loss, trials=0), "trials"),
        (lambda: bowl().optimize(loss, time="soon"), "time"),
        (lambda: bowl().add({"x": 1}, 2), "y"),
        (lambda: bowl().tell(7, 1), "7"),
        (lambda: bowl().import_file("absent.csv"), "absent.csv"),
        (lambda: tune.Study({"x": tune.Float(1, 0)}, minimize="loss"), "x"),
        (lambda: tune.Choice([object()]), "cannot be stored"),
        (lambda: tune.Choice({"a", "b"}), "order"),
    ],
)
def test_a_slip_names_its_cause(slip, cause):
    with pytest.raises(tune.UsageError, match=cause):
        slip()

"""Cut-offs and checkpoints."""

from pathlib import Path

import pytest

import tune


def test_a_trial_stops_at_its_limit():
    limits = []

    def objective(trial):
        limits.append(trial.limit)
        if trial.limit is not None and trial["seconds"] > trial.limit:
            trial.stop(trial.limit, "cut off")
            return None
        return trial["seconds"]

    parameters = {"seconds": tune.Float(1, 100, default=2)}
    with tune.Study(parameters, minimize="time", cost="time", seed=1) as study:
        study.optimize(objective, trials=6, max_failures=1)
        assert limits[:2] == [None, 3]
        cut = study.trials[1]
        assert (cut.state, cut.metrics) == ("stopped", {"time": 3})
        assert "cut off" in cut.reason
        assert study.best.value <= 2
        assert study.status()["spent"] == pytest.approx(sum(t.metrics["time"] for t in study.trials))


@pytest.mark.parametrize(("gives_step", "curve"), [(True, [9, 8, 7, 6, 5]), (False, [9, 8, 7])])
def test_an_interrupted_trial_goes_on_from_its_checkpoint(tmp_path, gives_step, curve):
    trained = []

    def objective(trial):
        saved = Path(trial.checkpoint, "epoch")
        for epoch in range(int(saved.read_text()) + 1 if saved.exists() else 1, 6):
            trained.append(epoch)
            trial.report(10 - epoch, step=epoch if gives_step else None)
            if len(trained) == 3:
                raise KeyboardInterrupt
            saved.write_text(str(epoch))
        return 5

    def open_study():
        return tune.Study({"x": tune.Float(0, 1)}, minimize="loss", storage=str(tmp_path / "tune.db"))

    with open_study() as study, pytest.raises(KeyboardInterrupt):
        study.optimize(objective, trials=1)
    with open_study() as study:
        study.optimize(objective, trials=1)
        assert trained == [1, 2, 3, 3, 4, 5]
        assert study.trials[0].json["curves"]["loss"]["values"] == curve
        assert not list(Path(study.ask().checkpoint).iterdir())


def test_a_study_in_memory_has_no_checkpoint():
    with tune.Study({"x": tune.Float(0, 1)}, minimize="loss") as study, pytest.raises(tune.UsageError, match="memory"):
        _ = study.ask().checkpoint

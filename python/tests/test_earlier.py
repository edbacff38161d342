"""Sources to learn from, and settings to run first."""

import pytest

import tune

PARAMETERS = {"x": tune.Float(0, 1), "layers": tune.Choice([[64], [64, 64]])}


def test_a_study_learns_from_another_that_is_still_open(tmp_path):
    with tune.Study(PARAMETERS, minimize="loss", storage=tmp_path / "old.db", seed=1) as old:
        old.optimize(lambda trial: abs(trial["x"] - 0.9), trials=15)
        with tune.Study(PARAMETERS, minimize="error", from_=[tmp_path / "old.db"], seed=1) as new:
            assert new.ask()["x"] == pytest.approx(0.9, abs=0.1)


def test_a_missing_source_is_a_usage_error(tmp_path):
    with pytest.raises(tune.UsageError, match="no file"):
        tune.Study(PARAMETERS, minimize="loss", from_=tmp_path / "gone.csv")


def test_the_settings_to_start_with_come_first():
    with tune.Study(PARAMETERS, minimize="loss", start=[{"x": 0.25, "layers": [64, 64]}, {"x": 0.75}]) as study:
        assert study.ask().params == {"x": 0.25, "layers": [64, 64]}
        assert study.ask()["x"] == 0.75


def test_one_setting_to_start_with_needs_no_list():
    assert tune.Study(PARAMETERS, minimize="loss", start={"x": 0.75}).ask()["x"] == 0.75
    with pytest.raises(tune.UsageError, match="must be a dict"):
        tune.Study(PARAMETERS, minimize="loss", start=[0.75])

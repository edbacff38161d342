"""A value to match, through a real server."""

import tune


def test_the_best_trial_is_the_nearest_and_has_its_measurement():
    study = tune.Study({"base": tune.Float(0, 1)}, match={"pH": 7}, seed=1)
    study.optimize(lambda trial: 2 + 10 * trial["base"] ** 2, trials=10)
    assert abs(study.best.metrics["pH"] - 7) < 0.01

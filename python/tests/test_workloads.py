import tune


def test_a_trial_comes_once_for_each_workload():
    values = {"small": [16, 2, 1], "large": [1000, 1250, 4000]}
    parameters = {"n": {"type": "int", "min": 0, "max": 2, "default": 0}}
    with tune.Study(parameters, minimize="loss", noisy=False, workloads=list(values)) as study:
        study.optimize(lambda trial: values[trial.workload][trial["n"]], parallel=2)
        best = study.best
    assert (best.params, best.value) == ({"n": 1}, 50)
    assert best.workloads["small"]["gain"] == 14
    assert best.workloads["large"]["worse"]

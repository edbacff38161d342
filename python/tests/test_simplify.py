"""The fewest changes that keep the gain, through a real server."""

import pytest

import tune


def test_simplify_resumes_and_finds_a_pair():
    names = "abcdef"
    runs = []

    def objective(trial):
        if len(runs) == 3:
            runs.append("interrupted")
            raise KeyboardInterrupt
        runs.append(trial.number)
        return 10 - 5 * (trial["b"] == 1 and trial["e"] == 1)

    parameters = {name: tune.Int(0, 1, default=0) for name in names}
    with tune.Study(parameters, minimize="loss", noisy=False, start=[dict.fromkeys(names, 1)]) as study:
        study.optimize(objective, trials=2)
        with pytest.raises(KeyboardInterrupt):
            study.simplify(objective)
        found = study.simplify(objective)
        assert [change["name"] for change in found.json["simplest"]["changes"]] == ["b", "e"]
        assert study.simplify(objective).number == found.number
        runs.remove("interrupted")
        assert runs == [trial.number for trial in study.trials]

import pytest

import tune

PARAMETERS = {"dose": tune.Float(0, 1), "oven": tune.Int(1, 9), "lot": tune.Choice([0.2, 0.8], context=True)}


def loss(trial):
    return (trial["dose"] - trial["lot"]) ** 2 + trial["lot"]


def test_the_best_setting_follows_the_context():
    with tune.Study(PARAMETERS, minimize="loss", seed=1) as study:
        for call in (study.ask, lambda: study.optimize(loss), lambda: study.best):
            with pytest.raises(tune.UsageError, match="context parameter lot"):
                call()
        study.optimize(loss, trials=12, context={"lot": 0.2})
        study.optimize(loss, trials=24, context={"lot": 0.8})
        assert [trial.params["lot"] for trial in study.trials] == [0.2] * 12 + [0.8] * 12
        for lot in (0.2, 0.8):
            best = study.best_in({"lot": lot})
            assert best.params["dose"] == pytest.approx(lot, abs=0.05)
            assert best.estimate.value == pytest.approx(lot, abs=0.01)


@pytest.mark.parametrize("pending", [False, True])
def test_a_batch_shares_a_value(pending):
    with tune.Study(PARAMETERS, minimize="loss", seed=1) as study:
        plates = [study.ask_many(6, {"lot": 0.2}, same="oven", pending=pending) for _ in range(2)]
    first, second = ({trial["oven"] for trial in plate} for plate in plates)
    assert len(first) == len(second) == 1
    assert first != second

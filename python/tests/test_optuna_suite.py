"""Optuna's own tests of a sampler. SingleOnlySamplerTestCase is for those that refuse several objectives."""

import pytest

suite = pytest.importorskip("optuna.testing.pytest_samplers", reason="they need Optuna 4.8 or later")

from tune.optuna import Sampler  # noqa: E402


class TestSampler(suite.BasicSamplerTestCase, suite.RelativeSamplerTestCase, suite.MultiObjectiveSamplerTestCase):
    @pytest.fixture
    def sampler(self):
        return lambda: Sampler(seed=1)

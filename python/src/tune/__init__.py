"""Bayesian optimization: good settings in few trials.

study = tune.Study(parameters={"x": tune.Float(-5, 5)}, minimize="loss")
study.optimize(lambda trial: (trial["x"] - 2) ** 2, trials=20)
print(study.best.params)
"""

from ._errors import ConflictError, Error, ProcessError, UsageError
from ._parameters import Bool, Choice, Float, Int, Parameter
from ._results import Estimate, Prediction, Record, Report
from ._study import Study
from ._trial import Result, Trial

__all__ = [
    "Bool",
    "Choice",
    "ConflictError",
    "Error",
    "Estimate",
    "Float",
    "Int",
    "Parameter",
    "Prediction",
    "ProcessError",
    "Record",
    "Report",
    "Result",
    "Study",
    "Trial",
    "UsageError",
]

"""Bayesian optimization: good settings in few trials."""

from ._errors import ConflictError, Error, ProcessError, UsageError

__all__ = ["ConflictError", "Error", "ProcessError", "UsageError"]

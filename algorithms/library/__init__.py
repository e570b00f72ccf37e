"""The methods as functions of an array or a data frame."""

from trimwatch.algorithms.library.estimator import Estimator

__all__ = ["Estimator"]

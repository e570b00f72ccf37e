"""Outlier screening that needs no parameters."""

from trimwatch.algorithms.library import Estimator
from trimwatch.algorithms.screening.method import Screen

screen = Estimator(Screen())

__all__ = ["screen"]

"""Methods that start from heavy trimming, and take back the rows that fit."""

from trimwatch.algorithms.library import Estimator
from trimwatch.algorithms.reweighting.method import Rtclust

rtclust = Estimator(Rtclust())

__all__ = ["rtclust"]

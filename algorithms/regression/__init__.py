"""Methods whose clusters are lines, planes and other subspaces."""

from trimwatch.algorithms.library import Estimator
from trimwatch.algorithms.regression.fuzzy import FuzzyRegression
from trimwatch.algorithms.regression.subspaces import LinearGrouping
from trimwatch.algorithms.regression.trimmed import TrimmedRegression

tclustreg = Estimator(TrimmedRegression())
fuzzy_regression = Estimator(FuzzyRegression())
rlg = Estimator(LinearGrouping())

__all__ = ["fuzzy_regression", "rlg", "tclustreg"]

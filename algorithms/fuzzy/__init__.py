"""Methods that give each row a membership in every cluster."""

from trimwatch.algorithms.fuzzy.c_means import CMeans
from trimwatch.algorithms.fuzzy.outliers import FuzzyOutliers
from trimwatch.algorithms.library import Estimator

cmeans = Estimator(CMeans())
fuzzy_outliers = Estimator(FuzzyOutliers())

__all__ = ["cmeans", "fuzzy_outliers"]

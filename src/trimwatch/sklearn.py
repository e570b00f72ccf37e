"""The methods as scikit-learn estimators. They need the extra: pip install trimwatch[sklearn]."""

from trimwatch.algorithms.sklearn import *  # noqa: F403

"""Robust clustering and outlier screening on arrays: `tclust(data, k=3, alpha=0.1)`."""

from trimwatch.algorithms.core.arrays import TRIMMED, UNUSED
from trimwatch.algorithms.core.problems import InvalidInput
from trimwatch.algorithms.core.results import Fit, Monitoring, Rows
from trimwatch.algorithms.core.threads import thread_limit
from trimwatch.algorithms.double import *  # noqa: F403
from trimwatch.algorithms.forward import *  # noqa: F403
from trimwatch.algorithms.fuzzy import *  # noqa: F403
from trimwatch.algorithms.library import Estimator
from trimwatch.algorithms.regression import *  # noqa: F403
from trimwatch.algorithms.reweighting import *  # noqa: F403
from trimwatch.algorithms.screening import *  # noqa: F403
from trimwatch.algorithms.snipping import *  # noqa: F403
from trimwatch.algorithms.trimming.mcd import Mcd
from trimwatch.algorithms.trimming.tclust import Tclust
from trimwatch.algorithms.trimming.tkmeans import TrimmedKMeans

# The table of methods: the service offers every estimator that is defined here.
tkmeans = Estimator(TrimmedKMeans())
tclust = Estimator(Tclust())
mcd = Estimator(Mcd())

METHODS = {
    value.method.name: value.method
    for value in list(globals().values())
    if type(value) is Estimator
}

__all__ = [
    "METHODS",
    "TRIMMED",
    "UNUSED",
    "Fit",
    "InvalidInput",
    "Monitoring",
    "Rows",
    "mcd",
    "tclust",
    "thread_limit",
    "tkmeans",
]

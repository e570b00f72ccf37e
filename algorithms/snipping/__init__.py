"""Methods that leave single cells out of the fit."""

from trimwatch.algorithms.library import Estimator
from trimwatch.algorithms.snipping.density import log_density
from trimwatch.algorithms.snipping.gaussian_methods import Sclust, SnipEm, Stem
from trimwatch.algorithms.snipping.kmeans import SnippedKMeans

skmeans = Estimator(SnippedKMeans())
sclust = Estimator(Sclust())
snipem = Estimator(SnipEm())
stem = Estimator(Stem())

__all__ = ["log_density", "sclust", "skmeans", "snipem", "stem"]

"""Methods that group the rows and the columns at once."""

from trimwatch.algorithms.double.kmeans import DoubleKMeans, SnippedDoubleKMeans
from trimwatch.algorithms.library import Estimator

double_kmeans = Estimator(DoubleKMeans())
snipped_double_kmeans = Estimator(SnippedDoubleKMeans())

__all__ = ["double_kmeans", "snipped_double_kmeans"]

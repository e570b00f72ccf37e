"""The forward search: fit a small subset, grow it row by row, and watch the nearest row outside."""

from trimwatch.algorithms.forward.clusters import ForwardClusters
from trimwatch.algorithms.forward.search import ForwardSearch
from trimwatch.algorithms.library import Estimator

forward_search = Estimator(ForwardSearch())
forward_clusters = Estimator(ForwardClusters())

__all__ = ["forward_clusters", "forward_search"]

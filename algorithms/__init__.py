"""Robust clustering and outlier screening on tables: `tclust(data, k=3, alpha=0.1)`."""

from trimwatch.algorithms.catalog import METHODS
from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.fitting.results import Fit, Monitoring, Rows
from trimwatch.algorithms.kernels.arrays import TRIMMED, UNUSED
from trimwatch.algorithms.kernels.threads import thread_limit
from trimwatch.algorithms.library import Estimator
from trimwatch.algorithms.methods.double.double_kmeans import DoubleKMeans, SnippedDoubleKMeans
from trimwatch.algorithms.methods.forward.forward_clusters import ForwardClusters
from trimwatch.algorithms.methods.forward.forward_search import ForwardSearch
from trimwatch.algorithms.methods.fuzzy.cmeans import CMeans
from trimwatch.algorithms.methods.fuzzy.fuzzy_outliers import FuzzyOutliers
from trimwatch.algorithms.methods.merging.cluster import Cluster
from trimwatch.algorithms.methods.regression.fuzzy_regression import FuzzyRegression
from trimwatch.algorithms.methods.regression.rlg import LinearGrouping
from trimwatch.algorithms.methods.regression.tclustreg import TrimmedRegression
from trimwatch.algorithms.methods.reweighting.rtclust import Rtclust
from trimwatch.algorithms.methods.screening.screen import Screen
from trimwatch.algorithms.methods.snipping.density import log_density
from trimwatch.algorithms.methods.snipping.sclust import Sclust
from trimwatch.algorithms.methods.snipping.skmeans import SnippedKMeans
from trimwatch.algorithms.methods.snipping.snipem import SnipEm, Stem
from trimwatch.algorithms.methods.trimming.mcd import Mcd
from trimwatch.algorithms.methods.trimming.tclust import Tclust
from trimwatch.algorithms.methods.trimming.tkmeans import TrimmedKMeans
from trimwatch.algorithms.models.model import Model, load
from trimwatch.algorithms.models.scores import Scores
from trimwatch.algorithms.report.page import Report
from trimwatch.algorithms.report.summary import Summary

cluster = Estimator(Cluster())
tclust = Estimator(Tclust())
screen = Estimator(Screen())
tkmeans = Estimator(TrimmedKMeans())
mcd = Estimator(Mcd())
rtclust = Estimator(Rtclust())
rlg = Estimator(LinearGrouping())
tclustreg = Estimator(TrimmedRegression())
fuzzy_regression = Estimator(FuzzyRegression())
cmeans = Estimator(CMeans())
fuzzy_outliers = Estimator(FuzzyOutliers())
skmeans = Estimator(SnippedKMeans())
sclust = Estimator(Sclust())
snipem = Estimator(SnipEm())
stem = Estimator(Stem())
double_kmeans = Estimator(DoubleKMeans())
snipped_double_kmeans = Estimator(SnippedDoubleKMeans())
forward_search = Estimator(ForwardSearch())
forward_clusters = Estimator(ForwardClusters())

__all__ = [
    "METHODS",
    "TRIMMED",
    "UNUSED",
    "Fit",
    "InvalidInput",
    "Model",
    "Monitoring",
    "Report",
    "Rows",
    "Scores",
    "Summary",
    "cluster",
    "cmeans",
    "double_kmeans",
    "forward_clusters",
    "forward_search",
    "fuzzy_outliers",
    "fuzzy_regression",
    "load",
    "log_density",
    "mcd",
    "rlg",
    "rtclust",
    "sclust",
    "screen",
    "skmeans",
    "snipem",
    "snipped_double_kmeans",
    "stem",
    "tclust",
    "tclustreg",
    "thread_limit",
    "tkmeans",
]

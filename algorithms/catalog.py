"""The table of methods. The service offers each one, and compiles them in this order."""

from trimwatch.algorithms.fitting.method import AnyMethod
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
from trimwatch.algorithms.methods.snipping.sclust import Sclust
from trimwatch.algorithms.methods.snipping.skmeans import SnippedKMeans
from trimwatch.algorithms.methods.snipping.snipem import SnipEm, Stem
from trimwatch.algorithms.methods.trimming.mcd import Mcd
from trimwatch.algorithms.methods.trimming.tclust import Tclust
from trimwatch.algorithms.methods.trimming.tkmeans import TrimmedKMeans

_ALL: list[AnyMethod] = [
    Tclust(),
    Screen(),
    Cluster(),
    TrimmedKMeans(),
    Mcd(),
    Rtclust(),
    LinearGrouping(),
    TrimmedRegression(),
    FuzzyRegression(),
    CMeans(),
    FuzzyOutliers(),
    SnippedKMeans(),
    Sclust(),
    SnipEm(),
    Stem(),
    DoubleKMeans(),
    SnippedDoubleKMeans(),
    ForwardSearch(),
    ForwardClusters(),
]
METHODS = {method.name: method for method in _ALL}

"""The methods as scikit-learn estimators: `TClust(k=3).fit_predict(X)`."""

from inspect import Parameter, Signature, cleandoc
from typing import Any, ClassVar, Self

import narwhals as nw
import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin, OutlierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

import trimwatch.algorithms as library
from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.fitting.results import Rows
from trimwatch.algorithms.fitting.settings import Role
from trimwatch.algorithms.kernels.arrays import TRIMMED, UNUSED, Floats, Indices


class _Adapter(BaseEstimator):  # type: ignore[misc]
    """A subclass names a method of the library, and gets its parameters and its docstring.

    A parameter left at None is not passed on, so every default stays the library's to choose.
    """

    _call: ClassVar[Any]

    def __init_subclass__(cls, method: Any = None, **defaults: Any) -> None:
        super().__init_subclass__()
        if method is None:
            return
        fields = method.method.settings.model_fields
        defaults = dict.fromkeys(fields) | defaults | {"random_state": 0}
        signature = Signature(
            [Parameter("self", Parameter.POSITIONAL_OR_KEYWORD)]
            + [Parameter(name, Parameter.KEYWORD_ONLY, default=d) for name, d in defaults.items()]
        )

        def initialize(self: Any, **params: Any) -> None:
            signature.bind(self, **params)
            vars(self).update(defaults | params)

        vars(initialize)["__signature__"] = signature
        lines = [f"{name}\n    {field.description or ''}" for name, field in fields.items()]
        cls.__doc__ = "\n".join([cleandoc(method.method.__doc__), "\nParameters", "-" * 10, *lines])
        cls._call, cls.__init__ = staticmethod(method), initialize  # type: ignore[method-assign]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self._call.method.accepts.missing_cells
        return tags

    def score_samples(self, X: Any) -> Floats:
        """Lower is more outlying."""
        return -self._assign(X).score

    def _fit(self, X: Any) -> tuple[Any, Rows]:
        """Set `fit_`. Return the data as the library got it, and what the fit says of its rows."""
        params = {name: value for name, value in self.get_params().items() if value is not None}
        seed = params.pop("random_state", None)
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31 - 1)
        responses = self._call.method.settings.names(Role.RESPONSE)
        data = self._data(X, reset=True)
        last = getattr(self, "feature_names_in_", [f"x{self.n_features_in_ - 1}"])[-1]
        try:
            fit = self._call(data, seed=int(seed), **dict.fromkeys(responses, last) | params)
        except InvalidInput as error:
            shape = f"X has n_samples={len(data)} and n_features={self.n_features_in_}."
            raise InvalidInput(f"{error} {shape}") from None
        rows = _all_used(self._call.rows(fit, data))
        self.fit_ = fit
        return data, rows

    def _assign(self, X: Any) -> Rows:
        check_is_fitted(self, "fit_")
        return _all_used(self._call.assign(self.fit_, self._data(X, reset=False)))

    def _data(self, X: Any, *, reset: bool) -> Any:
        """A frame goes to the library as it is, which knows ids and text from features."""
        names = getattr(self, "feature_names_in_", None)
        if np.ma.isMaskedArray(X):
            X = np.ma.filled(X.astype(float), np.nan)
        frame = nw.from_native(X, pass_through=True)
        if isinstance(frame, nw.LazyFrame):
            X = (frame := frame.collect()).to_native()
        is_frame = all(isinstance(name, str) for name in getattr(frame, "columns", [0]))
        if is_frame and (reset or names is not None):
            return validate_data(self, X, reset=reset, skip_check_array=True)
        values = validate_data(self, X, reset=reset, dtype=float, ensure_all_finite="allow-nan")
        return values if reset or names is None else dict(zip(names, values.T, strict=True))


def _all_used(rows: Rows) -> Rows:
    """scikit-learn has no label for a row that was not judged."""
    for row in np.flatnonzero(rows.label == UNUSED)[:1]:
        raise InvalidInput(
            f"Row {row} has NaN or infinite cells that this method cannot judge. "
            "Impute them, or drop the row."
        )
    return rows


class Clusterer(ClusterMixin, _Adapter):  # type: ignore[misc]
    def fit(self, X: Any, y: None = None) -> Self:
        """Set `labels_`, with -1 for a trimmed row, and `fit_`, the library's whole result."""
        self.labels_ = self._fit(X)[1].label.astype(np.int64)
        return self

    @property
    def cluster_centers_(self) -> Floats | None:
        return self.fit_.centers  # type: ignore[no-any-return]

    def predict(self, X: Any) -> Indices:
        """Each row's cluster, or -1 if the fit would trim it."""
        return self._assign(X).label.astype(np.int64)


class OutlierDetector(OutlierMixin, _Adapter):  # type: ignore[misc]
    def fit(self, X: Any, y: None = None) -> Self:
        """Set `offset_`, so that as many of these rows are outliers as the method finds."""
        data, rows = self._fit(X)
        is_outlier = rows.label == TRIMMED
        if (cells := self._call.cells(self.fit_, data)) is not None:
            is_outlier[cells.row] = True
        elif rows.flagged is not None:
            is_outlier = rows.flagged
        # scikit-learn's conventions ask for at least one, even in clean data.
        scores = np.sort(-self._call.assign(self.fit_, data).score)
        last, *others = scores[max(is_outlier.sum(), 1) - 1 :][:2]
        # Rows that tie across the threshold all stay inside it, as they may be most of the table.
        self.offset_ = float(last if last in others else np.nextafter(last, np.inf))
        return self

    def predict(self, X: Any) -> Indices:
        """-1 for an outlier, and 1 for any other row."""
        return np.where(self.decision_function(X) < 0, -1, 1)

    def decision_function(self, X: Any) -> Floats:
        """Negative for an outlier."""
        return self.score_samples(X) - self.offset_


# fmt: off
class Screen(OutlierDetector, method=library.screen): ...
class MCD(OutlierDetector, method=library.mcd): ...
class FuzzyOutliers(OutlierDetector, method=library.fuzzy_outliers): ...
class SnipEM(OutlierDetector, method=library.snipem): ...
class STEM(OutlierDetector, method=library.stem): ...
class Cluster(Clusterer, method=library.cluster): ...
class TClust(Clusterer, method=library.tclust): ...
class TKMeans(Clusterer, method=library.tkmeans): ...
class RTClust(Clusterer, method=library.rtclust): ...
class RLG(Clusterer, method=library.rlg, dimensions=(1, 1)): ...
class TClustReg(Clusterer, method=library.tclustreg): ...
class FuzzyRegression(Clusterer, method=library.fuzzy_regression): ...
class CMeans(Clusterer, method=library.cmeans): ...
class SKMeans(Clusterer, method=library.skmeans): ...
class SClust(Clusterer, method=library.sclust): ...
class DoubleKMeans(Clusterer, method=library.double_kmeans): ...
class SnippedDoubleKMeans(Clusterer, method=library.snipped_double_kmeans): ...
class ForwardSearch(Clusterer, method=library.forward_search): ...
class ForwardClusters(Clusterer, method=library.forward_clusters): ...
# fmt: on

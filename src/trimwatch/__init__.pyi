# Generated from the methods' Settings by `make generated`.
# mypy: disable-error-code="override"
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from trimwatch.algorithms import METHODS as METHODS
from trimwatch.algorithms import TRIMMED as TRIMMED
from trimwatch.algorithms import UNUSED as UNUSED
from trimwatch.algorithms import Fit as Fit
from trimwatch.algorithms import InvalidInput as InvalidInput
from trimwatch.algorithms import Model as Model
from trimwatch.algorithms import Monitoring as Monitoring
from trimwatch.algorithms import Report as Report
from trimwatch.algorithms import Rows as Rows
from trimwatch.algorithms import Scores as Scores
from trimwatch.algorithms import Summary as Summary
from trimwatch.algorithms import load as load
from trimwatch.algorithms import log_density as log_density
from trimwatch.algorithms import thread_limit as thread_limit
from trimwatch.algorithms.library import Estimator

__version__: str

class _tclust(Estimator[Any]):
    def __call__(self, data: Any, /, *, k: int = ..., alpha: float = ..., scale: Literal['auto', 'none'] = 'auto', restr_factor: float = ..., restriction: Literal['eigenvalue', 'determinant'] = 'eigenvalue', shape_factor: float = 10000000000.0, likelihood: Literal['classification', 'mixture'] = 'classification', equal_weights: bool = False, n_starts: int | None = None, max_iterations: int = 200, tolerance: float | None = None, features: Sequence[str] | None = None, id_column: str | None = None, seed: int | None = 0, stability: Mapping[str, Any] | None = None) -> Fit[Any]:
        r"""Gaussian clusters of any shape and size, fitted to all but the least likely rows.

        The objective is the log-likelihood of the kept rows; higher is better. García-Escudero,
        Gordaliza, Matrán and Mayo-Iscar (2008).

        Parameters
        ----------
        k: int = ...
            The number of clusters. If it is left out, it is chosen from the data.
        alpha: float = ...
            The share of rows left out of the fit. If it is left out, it is chosen from the data.
        scale: Literal['auto', 'none'] = 'auto'
            `auto` makes the result free of the columns' units; `none` uses them as is.
        restr_factor: float = ...
            The most that the clusters' eigenvalues, or determinants, may differ by, as a factor. If
            it is left out, it is chosen from the data.
        restriction: Literal['eigenvalue', 'determinant'] = 'eigenvalue'
            What `restr_factor` bounds.
        shape_factor: float = 10000000000.0
            With the determinant restriction, the bound on the eigenvalues within each cluster.
        likelihood: Literal['classification', 'mixture'] = 'classification'
            Whether a row counts in its best cluster alone, or in each by its membership.
        equal_weights: bool = False
            Give every cluster the weight 1 / k, instead of estimating the weights.
        n_starts: int | None = None
            Random starts. By default as many as a fixed amount of work allows: more on small
            tables.
        max_iterations: int = 200
            The most steps that a start takes on the whole table.
        tolerance: float | None = None
            A fit has converged when a step gains no more than this in log-likelihood per row. By
            default 1e-11 times the rows, and at most 1e-5.
        data
            A pandas, Polars or Arrow frame or series, a mapping of names to columns, a list of
            row dictionaries, or a matrix, whose columns are named x0, x1 and so on.
        features
            The columns to fit. By default the numeric ones that are not ids; `screen` takes any.
        id_column
            The column that names the rows. By default a frame's own ids or index.
        seed
            The same seed gives the same fit. None draws one, which `fit.source.seed` keeps.
        stability
            Refit to resamples: {} or, for example, {"resamples": 50}.

        Returns
        -------
        A Fit. Give it with its data to this method's `rows`, `cells`, `summary`, `report` or
        `model`, or with new rows to `assign`. `monitor` fits a whole grid.
        """

tclust: _tclust

class _screen(Estimator[Any]):
    def __call__(self, data: Any, /, *, alert_rate: float | None = 0.01, top_n: int | None = None, segment_by: str | None = None, categorical: list[str] | dict[str, bool] | None = None, bursts_by: list[str] | None = None, direction: dict[str, Literal['high', 'low']] | None = None, features: Sequence[str] | None = None, id_column: str | None = None, seed: int | None = 0, stability: Mapping[str, Any] | None = None) -> Fit[Any]:
        r"""Rank the rows of a raw table by how outlying they are, and flag and explain the top ones.

        It needs no parameters, and takes numbers, categories, entities and times as they come. Numbers
        are judged given the categories, by an ensemble of small TCLUST fits, and categories given each
        other. A p-value is a rank among the fitted rows.

        Parameters
        ----------
        alert_rate: float | None = 0.01
            The share of rows to flag. Null when `top_n` is given.
        top_n: int | None = None
            The number of rows to flag, in place of `alert_rate`.
        segment_by: str | None = None
            A column, such as the product. Each row is judged against the rows that share its value.
        categorical: list[str] | dict[str, bool] | None = None
            Columns of numbers that are codes, besides those that their names or values give away.
            Or a mapping to true or false, where false says that a column is a quantity.
        bursts_by: list[str] | None = None
            Columns of entities, such as the customer. An unusual count of an entity's recent rows
            adds to the score. It is taken from the rows of the table or the request, which needs a
            timestamp.
        direction: dict[str, typing.Literal['high', 'low']] | None = None
            The columns of which only high, or only low, values matter.
        data
            A pandas, Polars or Arrow frame or series, a mapping of names to columns, a list of
            row dictionaries, or a matrix, whose columns are named x0, x1 and so on.
        features
            The columns to fit. By default the numeric ones that are not ids; `screen` takes any.
        id_column
            The column that names the rows. By default a frame's own ids or index.
        seed
            The same seed gives the same fit. None draws one, which `fit.source.seed` keeps.
        stability
            Refit to resamples: {} or, for example, {"resamples": 50}.

        Returns
        -------
        A Fit. Give it with its data to this method's `rows`, `cells`, `summary`, `report` or
        `model`, or with new rows to `assign`. `monitor` fits a whole grid.
        """

screen: _screen

class _cluster(Estimator[Any]):
    def __call__(self, data: Any, /, *, k: int | None = None, merge_threshold: float = 1.0, features: Sequence[str] | None = None, id_column: str | None = None, seed: int | None = 0, stability: Mapping[str, Any] | None = None) -> Fit[Any]:
        r"""Finds the clusters, of any number and shape, and flags the outliers. Needs no parameters.

        It fits a robust mixture with as many components as the rows support, and merges those with no
        valley between them. Rows with missing cells are used. There is no objective.

        Parameters
        ----------
        k: int | None = None
            The number of clusters. By default as many as `merge_threshold` leaves.
        merge_threshold: float = 1.0
            Subgroups whose separation is below this are one cluster, so a higher value gives fewer
            clusters. It has no effect if `k` is given.
        data
            A pandas, Polars or Arrow frame or series, a mapping of names to columns, a list of
            row dictionaries, or a matrix, whose columns are named x0, x1 and so on.
        features
            The columns to fit. By default the numeric ones that are not ids; `screen` takes any.
        id_column
            The column that names the rows. By default a frame's own ids or index.
        seed
            The same seed gives the same fit. None draws one, which `fit.source.seed` keeps.
        stability
            Refit to resamples: {} or, for example, {"resamples": 50}.

        Returns
        -------
        A Fit. Give it with its data to this method's `rows`, `cells`, `summary`, `report` or
        `model`, or with new rows to `assign`. `monitor` fits a whole grid.
        """

cluster: _cluster

class _tkmeans(Estimator[Any]):
    def __call__(self, data: Any, /, *, k: int = ..., alpha: float = ..., scale: Literal['auto', 'none'] = 'auto', n_starts: int | None = None, max_iterations: int = 200, tolerance: float | None = None, features: Sequence[str] | None = None, id_column: str | None = None, seed: int | None = 0, stability: Mapping[str, Any] | None = None) -> Fit[Any]:
        r"""Round clusters of like size, fitted to all but the farthest share alpha of the rows.

        The objective is the mean squared distance of the kept rows from their centres, in scaled
        units; lower is better. Cuesta-Albertos, Gordaliza and Matrán (1997).

        Parameters
        ----------
        k: int = ...
            The number of clusters. If it is left out, it is chosen from the data.
        alpha: float = ...
            The share of rows left out of the fit. If it is left out, it is chosen from the data.
        scale: Literal['auto', 'none'] = 'auto'
            `auto` makes the result free of the columns' units; `none` uses them as is.
        n_starts: int | None = None
            Random starts. By default as many as a fixed amount of work allows: more on small
            tables.
        max_iterations: int = 200
            The most steps that a start takes on the whole table.
        tolerance: float | None = None
            A fit has converged when a step gains no more than this in log-likelihood per row. By
            default 1e-11 times the rows, and at most 1e-5.
        data
            A pandas, Polars or Arrow frame or series, a mapping of names to columns, a list of
            row dictionaries, or a matrix, whose columns are named x0, x1 and so on.
        features
            The columns to fit. By default the numeric ones that are not ids; `screen` takes any.
        id_column
            The column that names the rows. By default a frame's own ids or index.
        seed
            The same seed gives the same fit. None draws one, which `fit.source.seed` keeps.
        stability
            Refit to resamples: {} or, for example, {"resamples": 50}.

        Returns
        -------
        A Fit. Give it with its data to this method's `rows`, `cells`, `summary`, `report` or
        `model`, or with new rows to `assign`. `monitor` fits a whole grid.
        """

tkmeans: _tkmeans

class _mcd(Estimator[Any]):
    def __call__(self, data: Any, /, *, alpha: float = ..., reweight: bool = True, n_starts: int | None = None, max_iterations: int = 200, tolerance: float | None = None, features: Sequence[str] | None = None, id_column: str | None = None, seed: int | None = 0, stability: Mapping[str, Any] | None = None) -> Fit[Any]:
        r"""The centre and covariance of one population, from the rows whose scatter is smallest.

        The objective is the log-likelihood of those rows, before reweighting; higher is better. The
        result does not depend on the columns' units. Rousseeuw and Van Driessen (1999).

        Parameters
        ----------
        alpha: float = ...
            The share of rows left out of the fit. If it is left out, it is chosen from the data.
        reweight: bool = True
            Refit to all rows within the 97.5% ellipsoid of the first fit, and trim only the others.
        n_starts: int | None = None
            Random starts. By default as many as a fixed amount of work allows: more on small
            tables.
        max_iterations: int = 200
            The most steps that a start takes on the whole table.
        tolerance: float | None = None
            A fit has converged when a step gains no more than this in log-likelihood per row. By
            default 1e-11 times the rows, and at most 1e-5.
        data
            A pandas, Polars or Arrow frame or series, a mapping of names to columns, a list of
            row dictionaries, or a matrix, whose columns are named x0, x1 and so on.
        features
            The columns to fit. By default the numeric ones that are not ids; `screen` takes any.
        id_column
            The column that names the rows. By default a frame's own ids or index.
        seed
            The same seed gives the same fit. None draws one, which `fit.source.seed` keeps.
        stability
            Refit to resamples: {} or, for example, {"resamples": 50}.

        Returns
        -------
        A Fit. Give it with its data to this method's `rows`, `cells`, `summary`, `report` or
        `model`, or with new rows to `assign`. `monitor` fits a whole grid.
        """

mcd: _mcd

class _rtclust(Estimator[Any]):
    def __call__(self, data: Any, /, *, k: int = ..., alpha: float = ..., alpha_l: float = 0.025, restr_factor: float = ..., rules: Literal['improved', 'published'] = 'improved', steps: int = 20, scale: Literal['auto', 'none'] = 'auto', n_starts: int | None = None, max_iterations: int = 200, tolerance: float | None = None, features: Sequence[str] | None = None, id_column: str | None = None, seed: int | None = 0, stability: Mapping[str, Any] | None = None) -> Fit[Any]:
        r"""Gaussian clusters that trim heavily at first, and then estimate the contamination.

        The objective is the log-likelihood of the rows that are kept in the end; it is not what the
        method maximises. Dotto, Farcomeni, García-Escudero and Mayo-Iscar (2018).

        Parameters
        ----------
        k: int = ...
            The number of clusters. If it is left out, it is chosen from the data.
        alpha: float = ...
            The share of rows left out of the fit. If it is left out, it is chosen from the data.
        alpha_l: float = 0.025
            The tail of each Gaussian cluster that is discarded in the end.
        restr_factor: float = ...
            The most that the eigenvalues of the initial fit may differ by, as a factor. If it is
            left out, it is chosen from the data.
        rules: Literal['improved', 'published'] = 'improved'
            `improved` assigns rows by density, not distance, and corrects for the discarded tail.
        steps: int = 20
            The steps from alpha down to alpha_l.
        scale: Literal['auto', 'none'] = 'auto'
            `auto` makes the result free of the columns' units; `none` uses them as is.
        n_starts: int | None = None
            Random starts. By default as many as a fixed amount of work allows: more on small
            tables.
        max_iterations: int = 200
            The most steps that a start takes on the whole table.
        tolerance: float | None = None
            A fit has converged when a step gains no more than this in log-likelihood per row. By
            default 1e-11 times the rows, and at most 1e-5.
        data
            A pandas, Polars or Arrow frame or series, a mapping of names to columns, a list of
            row dictionaries, or a matrix, whose columns are named x0, x1 and so on.
        features
            The columns to fit. By default the numeric ones that are not ids; `screen` takes any.
        id_column
            The column that names the rows. By default a frame's own ids or index.
        seed
            The same seed gives the same fit. None draws one, which `fit.source.seed` keeps.
        stability
            Refit to resamples: {} or, for example, {"resamples": 50}.

        Returns
        -------
        A Fit. Give it with its data to this method's `rows`, `cells`, `summary`, `report` or
        `model`, or with new rows to `assign`. `monitor` fits a whole grid.
        """

rtclust: _rtclust

class _rlg(Estimator[Any]):
    def __call__(self, data: Any, /, *, dimensions: list[int], alpha: float = ..., scale: Literal['auto', 'none'] = 'auto', n_starts: int | None = None, max_iterations: int = 200, tolerance: float | None = None, features: Sequence[str] | None = None, id_column: str | None = None, seed: int | None = 0, stability: Mapping[str, Any] | None = None) -> Fit[Any]:
        r"""Clusters along lines, planes or other subspaces, fitted to all but the farthest rows.

        The objective is the sum of the kept rows' squared distances from their subspaces, in scaled
        units; lower is better. García-Escudero, Gordaliza, San Martín, Van Aelst and Zamar (2009).

        Parameters
        ----------
        dimensions: list[int]
            One for each cluster: 0 is a point, 1 a line, 2 a plane, and so on.
        alpha: float = ...
            The share of rows left out of the fit. If it is left out, it is chosen from the data.
        scale: Literal['auto', 'none'] = 'auto'
            `auto` makes the result free of the columns' units; `none` uses them as is.
        n_starts: int | None = None
            Random starts. By default as many as a fixed amount of work allows: more on small
            tables.
        max_iterations: int = 200
            The most steps that a start takes on the whole table.
        tolerance: float | None = None
            A fit has converged when a step gains no more than this in log-likelihood per row. By
            default 1e-11 times the rows, and at most 1e-5.
        data
            A pandas, Polars or Arrow frame or series, a mapping of names to columns, a list of
            row dictionaries, or a matrix, whose columns are named x0, x1 and so on.
        features
            The columns to fit. By default the numeric ones that are not ids; `screen` takes any.
        id_column
            The column that names the rows. By default a frame's own ids or index.
        seed
            The same seed gives the same fit. None draws one, which `fit.source.seed` keeps.
        stability
            Refit to resamples: {} or, for example, {"resamples": 50}.

        Returns
        -------
        A Fit. Give it with its data to this method's `rows`, `cells`, `summary`, `report` or
        `model`, or with new rows to `assign`. `monitor` fits a whole grid.
        """

rlg: _rlg

class _tclustreg(Estimator[Any]):
    def __call__(self, data: Any, /, *, response: str, k: int = ..., alpha: float = ..., restr_factor: float = 5.0, intercept: bool = True, noise_power: float | None = None, scale: Literal['auto', 'none'] = 'auto', alpha_x: float = 0.0, equal_weights: bool = False, n_starts: int | None = None, max_iterations: int = 200, tolerance: float | None = None, features: Sequence[str] | None = None, id_column: str | None = None, seed: int | None = 0, stability: Mapping[str, Any] | None = None) -> Fit[Any]:
        r"""Several regression lines, fitted to all but the rows that are least likely under any.

        The objective is the log-likelihood of the kept rows' responses; higher is better. The result
        does not depend on units. García-Escudero, Gordaliza, Mayo-Iscar and San Martín (2010).

        Parameters
        ----------
        response: str
            The column to predict. The features are the covariates.
        k: int = ...
            The number of clusters. If it is left out, it is chosen from the data.
        alpha: float = ...
            The share of rows left out of the fit. If it is left out, it is chosen from the data.
        restr_factor: float = 5.0
            The most that the lines' residual variances may differ by, as a factor.
        intercept: bool = True
            Without it, every line passes through the origin.
        noise_power: float | None = None
            The noise grows as this power of the amount: 0 is constant noise, and 1 an error in
            percent. By default it is chosen from the data.
        scale: Literal['auto', 'none'] = 'auto'
            `auto` makes the result free of the columns' units; `none` uses them as is.
        alpha_x: float = 0.0
            The share of rows left out of the fit.
        equal_weights: bool = False
            Give every cluster the weight 1 / k, instead of estimating the weights.
        n_starts: int | None = None
            Random starts. By default as many as a fixed amount of work allows: more on small
            tables.
        max_iterations: int = 200
            The most steps that a start takes on the whole table.
        tolerance: float | None = None
            A fit has converged when a step gains no more than this in log-likelihood per row. By
            default 1e-11 times the rows, and at most 1e-5.
        data
            A pandas, Polars or Arrow frame or series, a mapping of names to columns, a list of
            row dictionaries, or a matrix, whose columns are named x0, x1 and so on.
        features
            The columns to fit. By default the numeric ones that are not ids; `screen` takes any.
        id_column
            The column that names the rows. By default a frame's own ids or index.
        seed
            The same seed gives the same fit. None draws one, which `fit.source.seed` keeps.
        stability
            Refit to resamples: {} or, for example, {"resamples": 50}.

        Returns
        -------
        A Fit. Give it with its data to this method's `rows`, `cells`, `summary`, `report` or
        `model`, or with new rows to `assign`. `monitor` fits a whole grid.
        """

tclustreg: _tclustreg

class _fuzzy_regression(Estimator[Any]):
    def __call__(self, data: Any, /, *, response: str, k: int = ..., alpha: float = ..., restr_factor: float = 5.0, intercept: bool = True, noise_power: float | None = None, scale: Literal['auto', 'none'] = 'auto', m: float | None = None, cluster_weights: bool = True, n_starts: int | None = None, max_iterations: int = 200, tolerance: float | None = None, features: Sequence[str] | None = None, id_column: str | None = None, seed: int | None = 0, stability: Mapping[str, Any] | None = None) -> Fit[Any]:
        r"""Several regression lines that share the rows, fitted to all but the least likely ones.

        The objective is the log-likelihood of the kept rows, weighted by their memberships to the
        power m; higher is better. Dotto, Farcomeni, García-Escudero and Mayo-Iscar (2016).

        Parameters
        ----------
        response: str
            The column to predict. The features are the covariates.
        k: int = ...
            The number of clusters. If it is left out, it is chosen from the data.
        alpha: float = ...
            The share of rows left out of the fit. If it is left out, it is chosen from the data.
        restr_factor: float = 5.0
            The most that the lines' residual variances may differ by, as a factor.
        intercept: bool = True
            Without it, every line passes through the origin.
        noise_power: float | None = None
            The noise grows as this power of the amount: 0 is constant noise, and 1 an error in
            percent. By default it is chosen from the data.
        scale: Literal['auto', 'none'] = 'auto'
            `auto` makes the result free of the columns' units; `none` uses them as is.
        m: float | None = None
            The fuzzifier; 1 is crisp. By default 1.3, lowered until the fit does not collapse.
        cluster_weights: bool = True
            Estimate each cluster's weight. Without weights, spare clusters split real ones.
        n_starts: int | None = None
            Random starts. By default as many as a fixed amount of work allows: more on small
            tables.
        max_iterations: int = 200
            The most steps that a start takes on the whole table.
        tolerance: float | None = None
            A fit has converged when a step gains no more than this in log-likelihood per row. By
            default 1e-11 times the rows, and at most 1e-5.
        data
            A pandas, Polars or Arrow frame or series, a mapping of names to columns, a list of
            row dictionaries, or a matrix, whose columns are named x0, x1 and so on.
        features
            The columns to fit. By default the numeric ones that are not ids; `screen` takes any.
        id_column
            The column that names the rows. By default a frame's own ids or index.
        seed
            The same seed gives the same fit. None draws one, which `fit.source.seed` keeps.
        stability
            Refit to resamples: {} or, for example, {"resamples": 50}.

        Returns
        -------
        A Fit. Give it with its data to this method's `rows`, `cells`, `summary`, `report` or
        `model`, or with new rows to `assign`. `monitor` fits a whole grid.
        """

fuzzy_regression: _fuzzy_regression

class _cmeans(Estimator[Any]):
    def __call__(self, data: Any, /, *, k: int = ..., m: float | None = None, variant: Literal['fuzzy', 'possibilistic', 'possibilistic_fuzzy'] = 'fuzzy', eta: float = 2.0, scale: Literal['auto', 'none'] = 'auto', n_starts: int | None = None, max_iterations: int = 1000, tolerance: float = 1e-09, features: Sequence[str] | None = None, id_column: str | None = None, seed: int | None = 0, stability: Mapping[str, Any] | None = None) -> Fit[Any]:
        r"""Round clusters that share the rows: each row has a membership in every cluster.

        The objective is the weighted sum of squared distances, in scaled units; lower is better.
        Bezdek (1981); Krishnapuram and Keller (1993); Pal, Pal, Keller and Bezdek (2005).

        Parameters
        ----------
        k: int = ...
            The number of clusters. If it is left out, it is chosen from the data.
        m: float | None = None
            The fuzzifier; 1 is k-means. By default 2, lowered until the fit does not collapse.
        variant: Literal['fuzzy', 'possibilistic', 'possibilistic_fuzzy'] = 'fuzzy'
            What pulls on a centre: memberships, typicalities, or both.
        eta: float = 2.0
            The exponent of the typicalities, as m is of the memberships.
        scale: Literal['auto', 'none'] = 'auto'
            `auto` makes the result free of the columns' units; `none` uses them as is.
        n_starts: int | None = None
            Random starts. By default as many as a fixed amount of work allows: more on small
            tables.
        max_iterations: int = 1000
            The most steps that a fit takes on the whole table.
        tolerance: float = 1e-09
            A fit has converged when no centre moves by more than this share of the data's scale.
        data
            A pandas, Polars or Arrow frame or series, a mapping of names to columns, a list of
            row dictionaries, or a matrix, whose columns are named x0, x1 and so on.
        features
            The columns to fit. By default the numeric ones that are not ids; `screen` takes any.
        id_column
            The column that names the rows. By default a frame's own ids or index.
        seed
            The same seed gives the same fit. None draws one, which `fit.source.seed` keeps.
        stability
            Refit to resamples: {} or, for example, {"resamples": 50}.

        Returns
        -------
        A Fit. Give it with its data to this method's `rows`, `cells`, `summary`, `report` or
        `model`, or with new rows to `assign`. `monitor` fits a whole grid.
        """

cmeans: _cmeans

class _fuzzy_outliers(Estimator[Any]):
    def __call__(self, data: Any, /, *, k: int | None = ..., centers: list[list[float]] | None = None, alpha: float = ..., power: float = 2.0, fence: Literal['distance', 'squared'] = 'distance', reference: Literal['fence', 'ambiguous'] = 'fence', scale: Literal['auto', 'none'] = 'auto', n_starts: int | None = None, max_iterations: int = 200, tolerance: float | None = None, features: Sequence[str] | None = None, id_column: str | None = None, seed: int | None = 0, stability: Mapping[str, Any] | None = None) -> Fit[Any]:
        r"""Fuzzy memberships in given or robustly fitted centres, cut down for outlying rows.

        A row is flagged when it lies beyond its nearest centre's fence, Q3 + 1.5 (Q3 - Q1) of the
        distances. The objective is that of fuzzy c-means at these centres. After Rosso.

        Parameters
        ----------
        k: Optional[int] = ...
            The number of centres to fit by trimmed k-means. If it is left out, it is chosen from
            the data.
        centers: list[list[float]] | None = None
            Centres to use as they are, each with one value for each feature. Nothing is then
            scaled.
        alpha: float = ...
            The share of rows left out of the fit. If it is left out, it is chosen from the data.
        power: float = 2.0
            Memberships are proportional to distance to the minus this.
        fence: Literal['distance', 'squared'] = 'distance'
            What the quartiles of the fence are taken of.
        reference: Literal['fence', 'ambiguous'] = 'fence'
            What an outlier's distance is compared with: the fence, or the farthest row inside it
            that lies between two clusters.
        scale: Literal['auto', 'none'] = 'auto'
            `auto` makes the result free of the columns' units; `none` uses them as is.
        n_starts: int | None = None
            Random starts. By default as many as a fixed amount of work allows: more on small
            tables.
        max_iterations: int = 200
            The most steps that a start takes on the whole table.
        tolerance: float | None = None
            A fit has converged when a step gains no more than this in log-likelihood per row. By
            default 1e-11 times the rows, and at most 1e-5.
        data
            A pandas, Polars or Arrow frame or series, a mapping of names to columns, a list of
            row dictionaries, or a matrix, whose columns are named x0, x1 and so on.
        features
            The columns to fit. By default the numeric ones that are not ids; `screen` takes any.
        id_column
            The column that names the rows. By default a frame's own ids or index.
        seed
            The same seed gives the same fit. None draws one, which `fit.source.seed` keeps.
        stability
            Refit to resamples: {} or, for example, {"resamples": 50}.

        Returns
        -------
        A Fit. Give it with its data to this method's `rows`, `cells`, `summary`, `report` or
        `model`, or with new rows to `assign`. `monitor` fits a whole grid.
        """

fuzzy_outliers: _fuzzy_outliers

class _skmeans(Estimator[Any]):
    def __call__(self, data: Any, /, *, alpha: float | None = None, release: bool | None = None, trim_rows: int | None = None, initial_snipped_cells: list[list[int]] | None = None, initial_labels: list[int] | None | None = None, initial_centers: list[list[float]] | None = None, scale: Literal['auto', 'none'] = 'auto', logarithms: bool | None = None, k: int = ..., n_starts: int | None = None, max_iterations: int = 200, tolerance: float | None = None, features: Sequence[str] | None = None, id_column: str | None = None, seed: int | None = 0, stability: Mapping[str, Any] | None = None) -> Fit[Any]:
        r"""Round clusters of like size, fitted to all but the worst cells. It ignores correlation, so
        it misses a cell that is odd only beside the rest of its row.

        The objective is the sum of squares of the kept cells, in scaled units; lower is better.
        Farcomeni (2014).

        Parameters
        ----------
        alpha: Optional[float] = None
            The share of the present cells to snip. Without it the fit starts at 0.1 and is
            released, or snips as many cells as `initial_snipped_cells` has.
        release: bool | None = None
            End by snipping just the cells that are outlying. By default, only if no level is given.
        trim_rows: int | None = None
            Whole rows to leave out. By default as many as the start has, or else none (stem: 5%).
        initial_snipped_cells: list[list[int]] | None = None
            The [row, column] pairs of one more start. A row with all its cells listed is trimmed.
        initial_labels: list[typing.Optional[int]] | None = None
            Each row's cluster in that start; -1 for a trimmed row.
        initial_centers: list[list[float]] | None = None
            The centres of one more start, a row for each cluster.
        scale: Literal['auto', 'none'] = 'auto'
            `auto` makes the result free of the columns' units; `none` uses them as is.
        logarithms: bool | None = None
            Read skewed columns by their logarithms. By default in a released fit, whose snips are
            findings. Not with `scale = none` or `initial_centers`.
        k: int = ...
            The number of clusters. If it is left out, it is chosen from the data.
        n_starts: int | None = None
            Random starts; by default 36, more if k is over 3, and half as many past 80 columns.
        max_iterations: int = 200
            The most rounds that a start takes on the whole table.
        tolerance: float | None = None
            A fit has converged when a round gains no more than this: in log-likelihood per row (by
            default 1e-5 times the columns), or for skmeans as a share of the objective (1e-10).
        data
            A pandas, Polars or Arrow frame or series, a mapping of names to columns, a list of
            row dictionaries, or a matrix, whose columns are named x0, x1 and so on.
        features
            The columns to fit. By default the numeric ones that are not ids; `screen` takes any.
        id_column
            The column that names the rows. By default a frame's own ids or index.
        seed
            The same seed gives the same fit. None draws one, which `fit.source.seed` keeps.
        stability
            Refit to resamples: {} or, for example, {"resamples": 50}.

        Returns
        -------
        A Fit. Give it with its data to this method's `rows`, `cells`, `summary`, `report` or
        `model`, or with new rows to `assign`. `monitor` fits a whole grid.
        """

skmeans: _skmeans

class _sclust(Estimator[Any]):
    def __call__(self, data: Any, /, *, alpha: float | None = None, release: bool | None = None, trim_rows: int | None = None, initial_snipped_cells: list[list[int]] | None = None, initial_labels: list[int] | None | None = None, initial_centers: list[list[float]] | None = None, scale: Literal['auto', 'none'] = 'auto', logarithms: bool | None = None, restr_factor: float = 1000.0, initial_covariances: list[list[list[float]]] | None = None, k: int = ..., n_starts: int | None = None, max_iterations: int = 200, tolerance: float | None = None, features: Sequence[str] | None = None, id_column: str | None = None, seed: int | None = 0, stability: Mapping[str, Any] | None = None) -> Fit[Any]:
        r"""Gaussian clusters of any shape and size, fitted to all but the worst cells. A cell is judged
        by what the rest of its row predicts for it.

        The objective is the log-likelihood of the kept cells, with a fixed term for each other one;
        higher is better. Farcomeni (2014).

        Parameters
        ----------
        alpha: Optional[float] = None
            The share of the present cells to snip. Without it the fit starts at 0.1 and is
            released, or snips as many cells as `initial_snipped_cells` has.
        release: bool | None = None
            End by snipping just the cells that are outlying. By default, only if no level is given.
        trim_rows: int | None = None
            Whole rows to leave out. By default as many as the start has, or else none (stem: 5%).
        initial_snipped_cells: list[list[int]] | None = None
            The [row, column] pairs of one more start. A row with all its cells listed is trimmed.
        initial_labels: list[typing.Optional[int]] | None = None
            Each row's cluster in that start; -1 for a trimmed row.
        initial_centers: list[list[float]] | None = None
            The centres of one more start, a row for each cluster.
        scale: Literal['auto', 'none'] = 'auto'
            `auto` makes the result free of the columns' units; `none` uses them as is.
        logarithms: bool | None = None
            Read skewed columns by their logarithms. By default in a released fit, whose snips are
            findings. Not with `scale = none` or `initial_centers`.
        restr_factor: float = 1000.0
            The most that eigenvalues may differ by. A tight bound cannot hold strong correlation.
        initial_covariances: list[list[list[float]]] | None = None
            A matrix for each of `initial_centers`.
        k: int = ...
            The number of clusters. If it is left out, it is chosen from the data.
        n_starts: int | None = None
            Random starts; by default 36, more if k is over 3, and half as many past 80 columns.
        max_iterations: int = 200
            The most rounds that a start takes on the whole table.
        tolerance: float | None = None
            A fit has converged when a round gains no more than this: in log-likelihood per row (by
            default 1e-5 times the columns), or for skmeans as a share of the objective (1e-10).
        data
            A pandas, Polars or Arrow frame or series, a mapping of names to columns, a list of
            row dictionaries, or a matrix, whose columns are named x0, x1 and so on.
        features
            The columns to fit. By default the numeric ones that are not ids; `screen` takes any.
        id_column
            The column that names the rows. By default a frame's own ids or index.
        seed
            The same seed gives the same fit. None draws one, which `fit.source.seed` keeps.
        stability
            Refit to resamples: {} or, for example, {"resamples": 50}.

        Returns
        -------
        A Fit. Give it with its data to this method's `rows`, `cells`, `summary`, `report` or
        `model`, or with new rows to `assign`. `monitor` fits a whole grid.
        """

sclust: _sclust

class _snipem(Estimator[Any]):
    def __call__(self, data: Any, /, *, alpha: float | None = None, release: bool | None = None, trim_rows: int | None = None, initial_snipped_cells: list[list[int]] | None = None, initial_labels: list[int] | None | None = None, initial_centers: list[list[float]] | None = None, scale: Literal['auto', 'none'] = 'auto', logarithms: bool | None = None, restr_factor: float = 1000.0, initial_covariances: list[list[list[float]]] | None = None, max_clusters: int = 6, n_starts: int | None = None, max_iterations: int = 200, tolerance: float | None = None, features: Sequence[str] | None = None, id_column: str | None = None, seed: int | None = 0, stability: Mapping[str, Any] | None = None) -> Fit[Any]:
        r"""One mean and covariance, fitted to all but the worst cells: sclust with one cluster.

        The objective is a log-likelihood; higher is better. Farcomeni (2014).

        Parameters
        ----------
        alpha: Optional[float] = None
            The share of the present cells to snip. Without it the fit starts at 0.1 and is
            released, or snips as many cells as `initial_snipped_cells` has.
        release: bool | None = None
            End by snipping just the cells that are outlying. By default, only if no level is given.
        trim_rows: int | None = None
            Whole rows to leave out. By default as many as the start has, or else none (stem: 5%).
        initial_snipped_cells: list[list[int]] | None = None
            The [row, column] pairs of one more start. A row with all its cells listed is trimmed.
        initial_labels: list[typing.Optional[int]] | None = None
            Each row's cluster in that start; -1 for a trimmed row.
        initial_centers: list[list[float]] | None = None
            The centres of one more start, a row for each cluster.
        scale: Literal['auto', 'none'] = 'auto'
            `auto` makes the result free of the columns' units; `none` uses them as is.
        logarithms: bool | None = None
            Read skewed columns by their logarithms. By default in a released fit, whose snips are
            findings. Not with `scale = none` or `initial_centers`.
        restr_factor: float = 1000.0
            The most that eigenvalues may differ by. A tight bound cannot hold strong correlation.
        initial_covariances: list[list[list[float]]] | None = None
            A matrix for each of `initial_centers`.
        max_clusters: int = 6
            If a released fit snips a whole group of rows in the same columns, the group gets a
            cluster of its own, up to this many in all. Not with `scale = none` or a given start.
        n_starts: int | None = None
            Random starts; by default 36, more if k is over 3, and half as many past 80 columns.
        max_iterations: int = 200
            The most rounds that a start takes on the whole table.
        tolerance: float | None = None
            A fit has converged when a round gains no more than this: in log-likelihood per row (by
            default 1e-5 times the columns), or for skmeans as a share of the objective (1e-10).
        data
            A pandas, Polars or Arrow frame or series, a mapping of names to columns, a list of
            row dictionaries, or a matrix, whose columns are named x0, x1 and so on.
        features
            The columns to fit. By default the numeric ones that are not ids; `screen` takes any.
        id_column
            The column that names the rows. By default a frame's own ids or index.
        seed
            The same seed gives the same fit. None draws one, which `fit.source.seed` keeps.
        stability
            Refit to resamples: {} or, for example, {"resamples": 50}.

        Returns
        -------
        A Fit. Give it with its data to this method's `rows`, `cells`, `summary`, `report` or
        `model`, or with new rows to `assign`. `monitor` fits a whole grid.
        """

snipem: _snipem

class _stem(Estimator[Any]):
    def __call__(self, data: Any, /, *, alpha: float | None = None, release: bool | None = None, trim_rows: int | None = None, initial_snipped_cells: list[list[int]] | None = None, initial_labels: list[int] | None | None = None, initial_centers: list[list[float]] | None = None, scale: Literal['auto', 'none'] = 'auto', logarithms: bool | None = None, restr_factor: float = 1000.0, initial_covariances: list[list[list[float]]] | None = None, max_clusters: int = 6, n_starts: int | None = None, max_iterations: int = 200, tolerance: float | None = None, features: Sequence[str] | None = None, id_column: str | None = None, seed: int | None = 0, stability: Mapping[str, Any] | None = None) -> Fit[Any]:
        r"""One mean and covariance, fitted without the worst rows and the worst cells of the others.

        The objective is a log-likelihood; higher is better. Farcomeni (2014).

        Parameters
        ----------
        alpha: Optional[float] = None
            The share of the present cells to snip. Without it the fit starts at 0.1 and is
            released, or snips as many cells as `initial_snipped_cells` has.
        release: bool | None = None
            End by snipping just the cells that are outlying. By default, only if no level is given.
        trim_rows: int | None = None
            Whole rows to leave out. By default as many as the start has, or else none (stem: 5%).
        initial_snipped_cells: list[list[int]] | None = None
            The [row, column] pairs of one more start. A row with all its cells listed is trimmed.
        initial_labels: list[typing.Optional[int]] | None = None
            Each row's cluster in that start; -1 for a trimmed row.
        initial_centers: list[list[float]] | None = None
            The centres of one more start, a row for each cluster.
        scale: Literal['auto', 'none'] = 'auto'
            `auto` makes the result free of the columns' units; `none` uses them as is.
        logarithms: bool | None = None
            Read skewed columns by their logarithms. By default in a released fit, whose snips are
            findings. Not with `scale = none` or `initial_centers`.
        restr_factor: float = 1000.0
            The most that eigenvalues may differ by. A tight bound cannot hold strong correlation.
        initial_covariances: list[list[list[float]]] | None = None
            A matrix for each of `initial_centers`.
        max_clusters: int = 6
            If a released fit snips a whole group of rows in the same columns, the group gets a
            cluster of its own, up to this many in all. Not with `scale = none` or a given start.
        n_starts: int | None = None
            Random starts; by default 36, more if k is over 3, and half as many past 80 columns.
        max_iterations: int = 200
            The most rounds that a start takes on the whole table.
        tolerance: float | None = None
            A fit has converged when a round gains no more than this: in log-likelihood per row (by
            default 1e-5 times the columns), or for skmeans as a share of the objective (1e-10).
        data
            A pandas, Polars or Arrow frame or series, a mapping of names to columns, a list of
            row dictionaries, or a matrix, whose columns are named x0, x1 and so on.
        features
            The columns to fit. By default the numeric ones that are not ids; `screen` takes any.
        id_column
            The column that names the rows. By default a frame's own ids or index.
        seed
            The same seed gives the same fit. None draws one, which `fit.source.seed` keeps.
        stability
            Refit to resamples: {} or, for example, {"resamples": 50}.

        Returns
        -------
        A Fit. Give it with its data to this method's `rows`, `cells`, `summary`, `report` or
        `model`, or with new rows to `assign`. `monitor` fits a whole grid.
        """

stem: _stem

class _double_kmeans(Estimator[Any]):
    def __call__(self, data: Any, /, *, k_rows: int = ..., k_columns: int = ..., scale: Literal['auto', 'none'] = 'none', trim_rows: int = ..., trim_columns: int = ..., n_starts: int | None = None, max_iterations: int = 200, tolerance: float = 1e-10, features: Sequence[str] | None = None, id_column: str | None = None, seed: int | None = 0, stability: Mapping[str, Any] | None = None) -> Fit[Any]:
        r"""Groups of rows and groups of columns, with one centre for each block, fitted without the
        worst `trim_rows` rows and `trim_columns` columns.

        The objective is the sum of squares of the cells that are left; lower is better. Farcomeni
        (2009).

        Parameters
        ----------
        k_rows: int = ...
            The number of groups of rows. If it is left out, it is chosen from the data.
        k_columns: int = ...
            The number of groups of columns. If it is left out, it is chosen from the data.
        scale: Literal['auto', 'none'] = 'none'
            `auto` makes the result free of the columns' units; `none` uses them as is.
        trim_rows: int = ...
            The number of rows left out of the fit. By default those that lie far out. If it is left
            out, it is chosen from the data.
        trim_columns: int = ...
            The number of columns left out of the fit. By default those that fit far worse than
            most. If it is left out, it is chosen from the data.
        n_starts: int | None = None
            Random starts; by default 96.
        max_iterations: int = 200
            The most rounds that a start takes.
        tolerance: float = 1e-10
            A fit has converged when a round lowers the objective by no more than this share.
        data
            A pandas, Polars or Arrow frame or series, a mapping of names to columns, a list of
            row dictionaries, or a matrix, whose columns are named x0, x1 and so on.
        features
            The columns to fit. By default the numeric ones that are not ids; `screen` takes any.
        id_column
            The column that names the rows. By default a frame's own ids or index.
        seed
            The same seed gives the same fit. None draws one, which `fit.source.seed` keeps.
        stability
            Refit to resamples: {} or, for example, {"resamples": 50}.

        Returns
        -------
        A Fit. Give it with its data to this method's `rows`, `cells`, `summary`, `report` or
        `model`, or with new rows to `assign`. `monitor` fits a whole grid.
        """

double_kmeans: _double_kmeans

class _snipped_double_kmeans(Estimator[Any]):
    def __call__(self, data: Any, /, *, k_rows: int = ..., k_columns: int = ..., scale: Literal['auto', 'none'] = 'none', alpha: float = ..., n_starts: int | None = None, max_iterations: int = 200, tolerance: float = 1e-10, features: Sequence[str] | None = None, id_column: str | None = None, seed: int | None = 0, stability: Mapping[str, Any] | None = None) -> Fit[Any]:
        r"""Groups of rows and groups of columns, with one centre for each block, fitted without the
        worst share alpha of the cells.

        The objective is the sum of squares of the kept cells; lower is better. Farcomeni and Greco
        (2015).

        Parameters
        ----------
        k_rows: int = ...
            The number of groups of rows. If it is left out, it is chosen from the data.
        k_columns: int = ...
            The number of groups of columns. If it is left out, it is chosen from the data.
        scale: Literal['auto', 'none'] = 'none'
            `auto` makes the result free of the columns' units; `none` uses them as is.
        alpha: float = ...
            The share of cells left out of the fit. If it is left out, it is chosen from the data.
        n_starts: int | None = None
            Random starts; by default 96.
        max_iterations: int = 200
            The most rounds that a start takes.
        tolerance: float = 1e-10
            A fit has converged when a round lowers the objective by no more than this share.
        data
            A pandas, Polars or Arrow frame or series, a mapping of names to columns, a list of
            row dictionaries, or a matrix, whose columns are named x0, x1 and so on.
        features
            The columns to fit. By default the numeric ones that are not ids; `screen` takes any.
        id_column
            The column that names the rows. By default a frame's own ids or index.
        seed
            The same seed gives the same fit. None draws one, which `fit.source.seed` keeps.
        stability
            Refit to resamples: {} or, for example, {"resamples": 50}.

        Returns
        -------
        A Fit. Give it with its data to this method's `rows`, `cells`, `summary`, `report` or
        `model`, or with new rows to `assign`. `monitor` fits a whole grid.
        """

snipped_double_kmeans: _snipped_double_kmeans

class _forward_search(Estimator[Any]):
    def __call__(self, data: Any, /, *, start_rows: list[int] | None = None, rules: Literal['improved', 'published'] = 'improved', n_simulations: int | None = None, features: Sequence[str] | None = None, id_column: str | None = None, seed: int | None = 0, stability: Mapping[str, Any] | None = None) -> Fit[Any]:
        r"""Flags the rows that do not belong to a normal population, with no share to choose.

        On clean normal data 1 or 2 tables in 100 get any flag. The result does not depend on the
        columns' units, and has no objective. Riani, Atkinson and Cerioli (2009).

        Parameters
        ----------
        start_rows: list[int] | None = None
            The first subset: at least one row more than there are columns. By default central rows.
        rules: Literal['improved', 'published'] = 'improved'
            `improved` reports a large second population as a cluster, smooths coarse columns,
            counts copied rows once, and ignores early signals that chance explains. `published`
            does not.
        n_simulations: int | None = None
            Normal samples to search for the simulated envelopes, which are for plots and decide
            nothing. By default 200, or none above about 1,000 rows.
        data
            A pandas, Polars or Arrow frame or series, a mapping of names to columns, a list of
            row dictionaries, or a matrix, whose columns are named x0, x1 and so on.
        features
            The columns to fit. By default the numeric ones that are not ids; `screen` takes any.
        id_column
            The column that names the rows. By default a frame's own ids or index.
        seed
            The same seed gives the same fit. None draws one, which `fit.source.seed` keeps.
        stability
            Refit to resamples: {} or, for example, {"resamples": 50}.

        Returns
        -------
        A Fit. Give it with its data to this method's `rows`, `cells`, `summary`, `report` or
        `model`, or with new rows to `assign`. `monitor` fits a whole grid.
        """

forward_search: _forward_search

class _forward_clusters(Estimator[Any]):
    def __call__(self, data: Any, /, *, initial_size: int | None = None, min_cluster_size: int | None = None, n_simulations: int | None = None, n_starts: int | None = None, features: Sequence[str] | None = None, id_column: str | None = None, seed: int | None = 0, stability: Mapping[str, Any] | None = None) -> Fit[Any]:
        r"""Finds how many normal clusters there are, their rows, and the rows that are in none.

        A search that starts within a cluster shows a peak as it runs out of that cluster's rows. The
        result does not depend on the columns' units, and has no objective. Atkinson and Riani (2007).

        Parameters
        ----------
        initial_size: int | None = None
            The rows in a random start. By default one more than the columns that are searched.
        min_cluster_size: int | None = None
            By default 5 rows for each column and 5 more, and at least 20; past 32 columns, half of
            that. Among groups that are all small, 4 for each column and 4 more, and at least 10.
        n_simulations: int | None = None
            Normal samples to search for the simulated envelopes, which are for plots and decide
            nothing. By default 200, or none above about 1,000 rows.
        n_starts: int | None = None
            Searches from random starts. By default 500; from 1,000 rows on, at most 200.
        data
            A pandas, Polars or Arrow frame or series, a mapping of names to columns, a list of
            row dictionaries, or a matrix, whose columns are named x0, x1 and so on.
        features
            The columns to fit. By default the numeric ones that are not ids; `screen` takes any.
        id_column
            The column that names the rows. By default a frame's own ids or index.
        seed
            The same seed gives the same fit. None draws one, which `fit.source.seed` keeps.
        stability
            Refit to resamples: {} or, for example, {"resamples": 50}.

        Returns
        -------
        A Fit. Give it with its data to this method's `rows`, `cells`, `summary`, `report` or
        `model`, or with new rows to `assign`. `monitor` fits a whole grid.
        """

forward_clusters: _forward_clusters

"""The estimators follow scikit-learn's conventions, and answer as the library does."""

import inspect
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_clustering, check_estimator

from tests.planted import planted_clusters
from trimwatch import sklearn as estimators
from trimwatch.algorithms import METHODS, screen, tclust, tclustreg
from trimwatch.sklearn import Screen, TClust, TClustReg

ALL = estimators.Clusterer.__subclasses__() + estimators.OutlierDetector.__subclasses__()
ROWS = planted_clusters(300, 3, 3)[0]
FRAME = pd.DataFrame(ROWS, columns=["a", "b", "c"])
# One check looks for three round clusters, which these do not seek by default.
FOR_ROUND_CLUSTERS = {"TClustReg": {"k": 2}, "RLG": {"dimensions": (0, 1)}}


def test_every_method_that_assigns_rows_has_an_estimator():
    assert {kind._call.method.name for kind in ALL} == {n for n, m in METHODS.items() if m.assigns}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ALL)
def test_the_checks_of_scikit_learn_pass(kind):
    params = FOR_ROUND_CLUSTERS.get(kind.__name__)
    check_estimator(kind(), expected_failed_checks=params and {"check_clustering": "seeks lines"})
    if params:
        check_clustering(kind.__name__, kind(**params))


def test_the_constructor_has_the_methods_parameters_and_no_other():
    expected = [*METHODS["tclust"].settings.model_fields, "random_state"]
    assert list(inspect.signature(TClust).parameters) == expected
    with pytest.raises(TypeError, match="n_clusters"):
        TClust(n_clusters=3)


def test_a_clusterer_labels_as_the_library_does_and_leaves_it_the_defaults():
    fitted, fit = TClust(random_state=3).fit(ROWS), tclust(ROWS, seed=3)
    assert fitted.fit_.params == fit.params
    assert fitted.labels_.tolist() == fitted.predict(ROWS).tolist() == fit.labels.tolist()


def test_screen_flags_new_rows_as_the_library_does():
    old, new = ROWS[::2], 1.2 * ROWS[1::2]
    flagged = screen.assign(screen(old, alert_rate=0.05), new).flagged
    assert 0 < flagged.sum() < len(new)
    assert (Screen(alert_rate=0.05).fit(old).predict(new) == -1).tolist() == flagged.tolist()


def test_a_frame_keeps_its_names_and_may_name_segments_and_a_response():
    frame = FRAME.assign(shop=np.resize(["north", "south"], len(FRAME)))
    fitted = Screen(segment_by="shop").fit(frame)
    assert fitted.feature_names_in_.tolist() == ["a", "b", "c", "shop"]
    assert fitted.fit_.statistics["segments"] == 2
    with pytest.raises(ValueError, match="feature names"):
        fitted.predict(frame.rename(columns={"a": "z"}))
    expected = tclustreg(FRAME, k=2, response="c").labels
    assert TClustReg(k=2).fit_predict(FRAME).tolist() == expected.tolist()


def test_a_row_that_cannot_be_judged_is_never_called_ordinary():
    with pytest.raises(ValueError, match="Row 0 has NaN"):
        Screen().fit(FRAME).predict(FRAME.head(2) * np.nan)


def test_a_pipeline_is_cloned_and_pickled():
    pipeline = make_pipeline(StandardScaler(), TClust(k=2)).set_output(transform="pandas")
    fitted = clone(pipeline).set_params(tclust__k=3).fit(FRAME)
    assert fitted[-1].fit_.features == ("a", "b", "c")
    assert fitted[-1].cluster_centers_.shape == (3, 3)
    assert pickle.loads(pickle.dumps(fitted)).predict(FRAME).tolist() == fitted[-1].labels_.tolist()


def test_rows_that_tie_at_the_threshold_are_no_outliers():
    coins = np.random.default_rng(0).integers(0, 2, (1000, 2))
    assert (Screen().fit_predict(coins) == 1).all()


def test_masked_cells_are_missing():
    coded = ROWS.copy()
    coded[::10, 0] = -9999
    centers = estimators.Cluster().fit(np.ma.masked_equal(coded, -9999)).cluster_centers_
    assert len(centers) == 3
    assert np.abs(centers).max() < 100


@pytest.mark.parametrize("kind", [pa.table, lambda frame: pl.LazyFrame(frame.to_dict("list"))])
def test_other_frames_keep_their_names_and_ids(kind):
    table, expected = kind(FRAME.assign(id=range(len(FRAME)))), TClust(k=3).fit(FRAME)
    fitted = TClust(k=3).fit(table)
    assert fitted.fit_.features == ("a", "b", "c")
    np.testing.assert_array_equal(fitted.predict(table), expected.predict(FRAME))

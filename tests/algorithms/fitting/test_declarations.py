"""What the methods declare agrees with what they do."""

import pytest

from tests.planted import planted_clusters
from trimwatch import algorithms
from trimwatch.algorithms import METHODS
from trimwatch.algorithms.fitting.details import Details, Extras
from trimwatch.algorithms.fitting.settings import Role
from trimwatch.service.cli.arguments import params_of

TABLE = dict(zip(("amount", "b", "c"), planted_clusters(200, 3, 3)[0].T, strict=True))


@pytest.mark.parametrize("name", METHODS)
def test_details_and_extras_are_declared(name):
    method = getattr(algorithms, name)
    fit = method(TABLE, **METHODS[name].example)
    assert fit.details.keys() <= Details.__optional_keys__
    assert method.rows(fit, TABLE).extras.keys() <= Extras.__optional_keys__


def test_a_parameter_that_names_a_column_is_read_as_one():
    roles = Role.RESPONSE, Role.SEGMENTS
    found = [(m.settings, name) for m in METHODS.values() for name in m.settings.names(*roles)]
    assert found
    for settings, name in found:
        assert settings.roles([], params_of([f"{name}=2024"]), None).needed == ["2024"]


def test_roles_find_parameters_whatever_their_names():
    settings = METHODS["double_kmeans"].settings
    assert settings.names(Role.CLUSTERS, Role.BLOCKS) == ("k_rows", "k_columns")
    assert settings.parse({"k_rows": 7, "k_columns": 2}).clusters == 7
    assert METHODS["rlg"].settings.parse({"dimensions": [1, 2, 1, 0]}).clusters == 4
    assert METHODS["fuzzy_outliers"].settings.parse({"centers": [[0], [1]]}).clusters == 2

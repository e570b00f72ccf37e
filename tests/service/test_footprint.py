"""Which jobs are admitted, what a refusal blames, and which jobs count as quick."""

import pytest

from trimwatch.algorithms import METHODS
from trimwatch.algorithms.monitoring.plan import plan
from trimwatch.service.config import Config
from trimwatch.service.errors import TooLarge
from trimwatch.service.work.footprint import check_footprint
from trimwatch.service.work.submit import _QUICK_SECONDS

CONFIG = Config(max_job_memory_bytes=2**30)


@pytest.mark.parametrize("params", [{"k": 3}, {"k": 20}, {}])
def test_k_means_is_not_charged_for_covariances(params):
    check_footprint(plan(METHODS["tkmeans"], params, {}), 2000, 1000, CONFIG)


@pytest.mark.parametrize(
    ("params", "grid", "shape", "cause"),
    [
        ({"k": 3}, {}, (5000, 1000), "1,000 columns are too many for tclust.*k below 3"),
        ({}, {}, (5000, 1000), "1,000 columns are too many"),
        ({"k": 1}, {}, (10**7, 3), r"10,000,000 rows are too many for tclust. Use fewer rows\."),
        ({}, {}, (3 * 10**6, 3), "54 fits in order to choose 'k', 'alpha'"),
        ({"k": 2}, {"restr_factor": range(1, 500)}, (10**6, 3), "499 grid points"),
    ],
)
def test_a_refusal_names_its_cause(params, grid, shape, cause):
    with pytest.raises(TooLarge, match=cause) as refusal:
        check_footprint(plan(METHODS["tclust"], params, grid), *shape, CONFIG)
    assert ("grid" in str(refusal.value)) == bool(grid)


@pytest.mark.parametrize("name", ["double_kmeans", "snipped_double_kmeans"])
@pytest.mark.parametrize(("k_rows", "is_quick"), [(3, True), (100, False)])
def test_many_groups_of_rows_are_no_quick_job(name, k_rows, is_quick):
    cost = plan(METHODS[name], {"k_rows": k_rows, "k_columns": 2}, {}).cost(2000, 10)
    assert (cost.seconds <= _QUICK_SECONDS) == is_quick

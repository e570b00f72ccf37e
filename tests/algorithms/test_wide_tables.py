"""What bounds the memory and time on a wide table loses none of its structure."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.bad_cells import f1, planted_cells
from tests.planted import planted_clusters
from trimwatch.algorithms import rlg, sclust, tclust, tkmeans

GROUPS = np.repeat([0, 1], [36, 24])


def test_two_telling_columns_among_hundreds_are_found():
    groups = np.repeat(GROUPS, 5)
    table = np.random.default_rng(0).normal(size=(len(groups), 300))
    table[:, [150, 299]] += 40 * groups[:, None]
    assert tkmeans(table, k=2, alpha=0).labels.tolist() == groups.tolist()


def test_lines_are_found_in_more_columns_than_rows():
    random = np.random.default_rng(0)
    centers, directions = random.normal(size=(2, 2, 100))
    table = centers[GROUPS] + 3 * random.normal(size=(60, 1)) * directions[GROUPS]
    table += 0.05 * random.normal(size=table.shape)
    fit = rlg(table, dimensions=[1, 1], alpha=0, scale="none")
    assert fit.labels.tolist() == GROUPS.tolist()
    centred = (table[fit.labels == at] - table[fit.labels == at].mean(axis=0) for at in (0, 1))
    across = sum((np.linalg.svd(rows)[1][1:] ** 2).sum() for rows in centred)
    assert fit.objective == pytest.approx(across)
    grid = rlg.monitor(table, {"alpha": [0, 0.05, 0.1]}, dimensions=[1, 1], scale="none")
    assert grid.points[0].fit.objective == pytest.approx(across)


def test_the_shorter_search_of_tclust_finds_unequal_clusters():
    table, labels = planted_clusters(1200, 64, 3, apart=9, shares=[0.6, 0.3, 0.1])
    fit = tclust(table, k=3, alpha=0.08, restr_factor=12, scale="none")
    assert adjusted_rand_score(labels, fit.labels) > 0.98


def test_sclust_finds_the_cells_of_a_wide_table_whatever_else_is_on_its_grid():
    table, _, bad = planted_cells(800, 120, 2, seed=3)
    assert f1(sclust.monitor(table, {"k": [2, 4]}).points[0].fit, bad) > 0.85


def test_the_shorter_search_of_sclust_finds_clusters_and_cells():
    table, labels, bad = planted_cells(800, 64, 2)
    fit = sclust(table, k=2)
    assert adjusted_rand_score(labels, fit.labels) > 0.98
    assert f1(fit, bad) > 0.9

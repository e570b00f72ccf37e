"""What bounds the memory on a wide table loses none of its structure."""

import numpy as np
import pytest

from trimwatch.algorithms import rlg, tkmeans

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

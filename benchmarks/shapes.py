"""Planted tables of awkward shapes, on which to meet a peer."""

from tests.planted import planted_clusters


def awkward_tables(**options):
    """By name: a table of 10,000 rows, its true labels and its number of clusters."""

    def planted(columns, k, **more):
        return *planted_clusters(10_000, columns, k, seed=202, **options, **more), k

    table, labels, k = planted(6, 3)
    return {
        "100 columns": planted(100, 3),
        "20 clusters": planted(6, 20),
        "overlapping": planted(6, 3, apart=2, stretch=2),
        "98% copies": (table[:200].repeat(50, axis=0), labels[:200].repeat(50), k),
        "a 2% cluster": planted(6, 3, shares=[0.6, 0.38, 0.02]),
    }

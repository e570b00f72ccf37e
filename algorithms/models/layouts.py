"""Format 2: every part of a stored model, with its type and shape.

This table is the format, whatever the classes that compute with it look like. To add a part, make
it a `Maybe`. Any other change needs a new VERSION, a migration and a fixture in tests/formats.

Throughout, p counts the columns (with the response last, if there is one) and k the clusters.
"""

from trimwatch.algorithms.models.shapes import Layout, Many, Maybe

VERSION = 2

_FEATURE = "int: >=0 <features"
# A row x is standardised as (x - offsets) / (scales * unit). Estimates are in those units.
_SCALING = {"offsets": "f8 p", "scales": "f8 p", "unit": float}
_MOMENTS = {"counts": "f8 1 k", "centers": "f8 1 k p", "scatters": "f8 1 k p _"}
# A row's log density in a cluster is constant - |whitening (x - center)|² / 2.
_QUADRATICS = {"centers": "f8 1 k p", "whitening": "f8 1 k _ _", "constants": "f8 1 k"}
# Rising scores of the fitted rows, and how many of those score at least each.
_REFERENCE = {"levels": "f8 ranks: rising", "at_least": "f8 ranks: >=0 <9e15"}

_TRIMMED = {"scaling": _SCALING, "moments": _MOMENTS, "quadratics": _QUADRATICS, "cutoff": float}
_CLUSTERS = _TRIMMED | {"is_mixture": bool}
_LINES = _TRIMMED | {
    "response_unit": float,
    "m": Maybe(float),
    "reaches": Maybe(_QUADRATICS),
    "growth": Maybe({"line": "f8 _", "floor": float, "power": float, "intercept": bool}),
    "reweighted": Maybe({"lines": _QUADRATICS, "degrees": "f8 k", "level": float}),
}
_LOGARITHMS = Maybe({"edges": "f8 p", "widths": "f8 p"})
_POPULATIONS = {"clusters": _CLUSTERS, "reaches": "f8 k", "logarithms": _LOGARITHMS}
_REWEIGHTED = {
    "scaling": _SCALING,
    "densities": _QUADRATICS,
    "choosers": _QUADRATICS,
    "squared_reach": float,
}
_FUZZY_CENTERS = {
    "scaling": _SCALING,
    "centers": "f8 1 k p",
    "m": "float: >=1 <inf",
    "variant": str,
    "eta": float,
    "spreads": "f8 k",
}
_FENCES = {
    "scaling": _SCALING,
    "centers": "f8 k p",
    "power": float,
    "fences": "f8 k",
    "is_open": "b1 k",
    "references": "f8 k",
}

_SPHERES = {"counts": "f8 k", "centers": "f8 k p", "variances": "f8 k p"}
_GAUSSIANS = _SPHERES | {
    "covariances": "f8 k p p",
    "precisions": "f8 k p p",
    "log_determinants": "f8 k",
}
_SNIPPED = {
    "scaling": _SCALING,
    "limits": {"ratio": float, "rounding": "f8 p"},
    "is_released": bool,
    "logarithms": _LOGARITHMS,
    "flagging": {
        "cutoffs": "f8 k",
        "normal_cutoff": float,
        "effort": {"far_alone": float, "hope": float, "many_cells": "int: >=0 <65536"},
    },
}
_BLOCKS = {
    "scaling": _SCALING,
    "centers": "f8 k groups",
    "column_labels": "i2 p: >=-1 <groups",
    "rules": {
        "trim_rows": int,
        "trim_columns": int,
        "snips": int,
        "charge": float,
        "max_iterations": int,
        "tolerance": float,
    },
    "cost": float,
    "cap": float,
    "cutoff": float,
    "deviation": float,
    "cell_cutoff": float,
    "contenders": {
        "centers": "f8 best _ g",
        "column_labels": "i2 best p: >=-1 <g",
        "caps": "f8 best",
    },
}


def _projection(directions: str) -> Layout:
    weights, starts = f"f8 {directions} _", f"i8 {directions}: >=0 <p"
    return {"weights": weights, "starts": starts, "offsets": f"f8 {directions}"}


_ENSEMBLE = {
    # Mixtures on successive runs of the columns, which fill gaps and give the reasons.
    "imputer": {
        "blocks": Many({"centers": "f8 k q", "precisions": "f8 k q q", "constants": "f8 k"})
    },
    "views": {
        "relations": _projection("p"),
        "major": _projection("major"),
        # The first half of a batch is the tight view's, and the second the loose view's.
        "members": Many(
            {
                "centers": "f8 fits k major",
                "whitening": "f8 fits k major major",
                "constants": "f8 fits k",
            }
        ),
        "minor": _projection("minor"),
        "minor_precisions": "f8 2 minor",
    },
    "middles": "f8 3 1",
    "weights": "f8 3 1",
    "regulars": Maybe(Many({"whitening": _projection("p"), "middle": float, "unit": float})),
}
_STANDARD = {
    "cofactors": "f8 p",
    "centers": "f8 segments p",
    "scales": "f8 segments p",
    "soft_from": float,
}
# Here p counts only the numbers that are no flags, and `at` is a place among the features. A sign
# of 0 takes each cell's absolute value.
_NUMBERS = {"at": "i8 p: >=0 <features", "are_whole": "b1 p"} | dict.fromkeys(
    ("signs", "missing_codes", "directions", "lows", "highs"), "f8 p"
)
_TREND = {"column": int, "times": "f8 knots: rising", "levels": "f8 knots"} | dict.fromkeys(
    ("scale", "slope", "drift"), float
)
_EFFECT = {"variable": int, "axes": "f8 axes p", "sums": "f8 codes axes", "counts": "f8 codes axes"}
_GIVEN = {
    "effects": Many(_EFFECT | dict.fromkeys(("centers", "reaches", "priors", "doubts"), "f8 axes")),
    "spreads": Maybe({"variable": int, "factors": "f8 _ p"}),
    "centers": "f8 p",
    "scales": "f8 p",
    "ensemble": _ENSEMBLE,
    "most_doubt": float,
    "plain_weight": float,
}
# A variable's code 0 is a missing cell, and the next ones are its names or values.
_VARIABLE = {
    "at": _FEATURE,
    "kind": str,
    "names": Many(str),
    "values": "f8 _: rising",
    "harmless": "f8 2",
}
_TALLY = {
    "target": int,
    "context": int,
    "strength": float,
    "totals": "i4 _: >=0",
    "starts": "i4 _: rising",
    "cells": "i4 _ 4: >=0",
}
_BURSTS = {
    "variable": int,
    "windows": "f8 windows: >=0 <9e15",
    "rates": "f8 windows",
    "activities": "f8 _",
    "allowance": float,
}
_LEVELS = {
    "variables": Many(_VARIABLE),
    "rarity": {"tallies": Many(_TALLY), "terms": "f8 _ 3"},
    "bursts": Many(_BURSTS),
    "flag_ranges": "f8 _ 3",
} | dict.fromkeys(("knee", "weight", "mild_total", "burst_weight", "middle"), float)
_SCREEN = {
    "scorer": {
        "segment_names": Many(str),
        "standard": Maybe(_STANDARD),
        "ensemble": Maybe(_ENSEMBLE),
        "numbers": Maybe(_NUMBERS),
        "trends": Maybe(Many(_TREND)),
        "given": Maybe(_GIVEN),
        "sums": Maybe(Many({"weights": "f8 p", "total": float})),
        "levels": Maybe(_LEVELS),
        "clock": Maybe(_FEATURE),
    },
    "reference": _REFERENCE,
    "threshold": float,
    "cutoff": float,
}
_MERGED = {
    "view": {
        "scaling": _SCALING,
        "bends": "f8 p",
        "knees": "f8 p",
        "stretches": "f8 p",
        "middle": Maybe("f8 p"),
        "directions": Maybe("f8 _ p"),
        "least_residual": float,
    },
    # Student's t, whose constants are their weighted log densities at their centres.
    "components": {"centers": "f8 1 m q", "whitening": "f8 1 m q q", "constants": "f8 1 m"},
    "freedom": float,
    "clusters": "i2 m: >=-1 <m",
    "log_noise": float,
    "log_sides": "f8 q",
    "reaches": "f8 q",
}

ESTIMATES: dict[str, Layout] = {
    "screen": _SCREEN,
    "cluster": _MERGED,
    **dict.fromkeys(("tclust", "tkmeans", "mcd"), _CLUSTERS),
    "rlg": _CLUSTERS | {"ends": Maybe("f8 k: >0")},
    "rtclust": _REWEIGHTED,
    "tclustreg": _LINES,
    "fuzzy_regression": _LINES,
    "cmeans": _FUZZY_CENTERS,
    "fuzzy_outliers": _FENCES,
    "skmeans": {"clusters": _SPHERES} | _SNIPPED,
    **dict.fromkeys(("sclust", "snipem", "stem"), {"clusters": _GAUSSIANS} | _SNIPPED),
    "double_kmeans": _BLOCKS,
    "snipped_double_kmeans": _BLOCKS,
    "forward_search": _POPULATIONS,
    "forward_clusters": _POPULATIONS,
}
"""By method: all that a row's score depends on. A fit and a model each hold it as `model`."""

MODEL = {
    "method": str,
    "params": dict,
    "features": Many(str),
    "types": dict,
    "kinds": Maybe(dict),
    "id_column": Maybe(str),
    "seed": int,
    "data_hash": str,
    "training_rows": int,
    "matrix_width": Maybe(int),
    "reading": Maybe(dict),
    "reference": {"levels": "f8 scores: rising", "at_least": "f8 scores: >=0 <9e15"},
    "default_alert_rate": "float: >0 <1",
    "usual_alert_rate": "float: >=0 <=1",
    "profile": {
        "levels": "f8 edges",
        "edges": "f8 features edges: rising",
        "counts": "i8 features _: >=0 <2e14",
        "categories": Maybe(Many({"at": _FEATURE, "names": Many(str)})),
    },
}

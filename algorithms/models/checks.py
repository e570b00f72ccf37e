"""What must hold in a model's file besides its layout, since kernels trust their arrays.

A rule's parameters name the parts that it is about, and it applies to every record that has them
all. So a new layout that reuses a part is checked with no new rule.
"""

import inspect
import json
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypedDict

import msgspec
import numpy as np

from trimwatch.algorithms.catalog import METHODS
from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.data.roles import ColumnType, check_names
from trimwatch.algorithms.models.shapes import Mismatch

Record = Mapping[str, Any]

_RULES: list[tuple[Callable[..., Any], list[str]]] = []
_MAY_BE_NAN = {"missing_codes", "edges"}
# These place or stretch a row, or count. Bounds and log weights can be infinite.
_FINITE = {"offsets", "scales", "unit", "whitening", "precisions", "weights", "counts", "axes"}
_POSITIVE = {"scales", "unit", "response_unit", "soft_from", "freedom", "training_rows"}


class _Reading(TypedDict, total=False):
    decimal: Literal[".", ","] | None
    delimiter: str | None
    dates: Literal["dmy", "mdy"] | None
    units: dict[str, str]
    missing: list[str]
    unit_rows: int


def check(record: Any, place: str = "") -> None:
    """Inner parts come first, so that a rule can rely on them."""
    if isinstance(record, list):
        for item in record:
            check(item, place)
    elif isinstance(record, dict):
        for name, part in record.items():
            if name not in ("params", "types", "kinds", "reading"):
                check(part, f"{place}.{name}")
        for holds, names in _RULES:
            if record.keys() >= set(names) and not holds(*(record[name] for name in names)):
                raise Mismatch(f"{place} has wrong {holds.__name__.strip('_').replace('_', ' ')}")
    elif isinstance(record, np.ndarray | float | int):
        name, values = place.rpartition(".")[2], np.asarray(record, float)
        if (
            (name not in _MAY_BE_NAN and np.isnan(values).any())
            or (name in _FINITE and np.isinf(values).any())
            or (name in _POSITIVE and (values <= 0).any())
        ):
            raise Mismatch(f"{place} holds an impossible number")


def _rule(holds: Callable[..., Any]) -> Callable[..., Any]:
    _RULES.append((holds, list(inspect.signature(holds).parameters)))
    return holds


def _within(values: Any, start: int, stop: int) -> bool:
    return bool(np.all((start <= np.asarray(values)) & (np.asarray(values) < stop)))


def _rises(values: Any) -> bool:
    return not (values[..., 1:] < values[..., :-1]).any()


@_rule
def _settings(method: str, params: Record, types: Record, reading: Record | None, seed: int) -> Any:
    try:
        json.dumps([params, reading], allow_nan=False)
        msgspec.convert([types, reading], tuple[dict[str, ColumnType], _Reading | None])
        return METHODS[method].settings.parse(dict(params)) and _within(seed, 0, 2**63)
    except (InvalidInput, TypeError, ValueError):
        return False


@_rule
def _alert_rates(default_alert_rate: float, usual_alert_rate: float) -> bool:
    return 0 < default_alert_rate < 1 and 0 <= usual_alert_rate <= 1


@_rule
def _columns(features: list[str], params: Record, profile: Record, model: Record) -> bool:
    check_names(features)
    places = [category["at"] for category in profile.get("categories") or ()]
    if not (len(features) == len(profile["edges"]) > 0 and _within(places, 0, len(features))):
        return False
    if "scorer" in model:
        return _reads_within(model["scorer"], len(features))
    parts = [model, *(part for part in model.values() if isinstance(part, dict))]
    [scaling] = (part["scaling"] for part in parts if "scaling" in part)
    columns = len(features) + (params.get("response") is not None)
    if growth := model.get("growth"):  # Rows are divided by their noise, the intercept's 1 too.
        return len(growth["line"]) == columns == len(scaling["offsets"]) - growth["intercept"]
    return len(scaling["offsets"]) == columns


@_rule
def _roles(features: list[str], kinds: Record | None, profile: Record, model: Record) -> bool:
    """A column that is looked up by its names must be read as names."""
    roles = list(map(msgspec.convert(kinds or {}, dict[str, str]).get, features))
    variables = (model.get("scorer", {}).get("levels") or {}).get("variables", ())
    named = [each for each in (*variables, *(profile["categories"] or ())) if each["names"]]
    return all(roles[each["at"]] == "category" for each in named)


@_rule
def _ranks(levels: Any, at_least: Any) -> bool:
    is_counts = len(levels) > 0 and _within(at_least, 0, 2**53) and _rises(-at_least)
    return is_counts and _rises(levels)


@_rule
def _bins(levels: Any, edges: Any, counts: Any) -> bool:
    has_rows = _within(counts, 0, 2**48) and counts.sum(axis=1).all()
    return has_rows and _rises(edges) and counts.shape[1] == 2 * len(levels) + 2 > 4


@_rule
def _clusters(centers: Any) -> bool:
    return bool(centers.size > 0 and np.isfinite(centers).all())


@_rule
def _whitening(centers: Any, whitening: Any) -> bool:
    p, (directions, reach) = centers.shape[-1], whitening.shape[-2:]
    return bool((reach == p and directions <= p) or (reach == 1 and directions == p))


@_rule
def _scatters(centers: Any, scatters: Any) -> bool:
    return scatters.shape[-1] in (1, centers.shape[-1])


@_rule
def _column_groups(centers: Any, column_labels: Any) -> bool:
    return _within(column_labels, -1, centers.shape[-1])


@_rule
def _effort(many_cells: int) -> bool:
    return _within(many_cells, 0, 2**16)


@_rule
def _fuzziness(m: float, variant: str, eta: float) -> bool:
    return 1 <= m < np.inf and 0 < eta < np.inf


@_rule
def _components(view: Record, components: Record, clusters: Any, freedom: float) -> bool:
    directions, width = view["directions"], components["centers"].shape[-1]
    return (
        (directions is None) == (view["middle"] is None)
        and width == (len(view["bends"]) if directions is None else len(directions) + 1)
        and _within(clusters, -1, len(clusters))
        and freedom < np.inf
    )


@_rule
def _views(imputer: Record, views: Record) -> bool:
    p = len(views["relations"]["starts"])
    starts = (views[name]["starts"] for name in ("major", "minor", "relations"))
    fits = {len(batch["constants"]) for batch in views["members"]}
    return (
        sum(block["centers"].shape[1] for block in imputer["blocks"]) == p
        and all(_within(each, 0, p) for each in starts)
        and len(fits) == 1
        and fits.pop() % 2 == 0
    )


@_rule
def _regular(whitening: Record, middle: float, unit: float) -> bool:
    return _within(whitening["starts"], 0, len(whitening["starts"]))


@_rule
def _segments(segment_names: list[str], standard: Record | None, ensemble: Record | None) -> bool:
    if standard is None or ensemble is None:
        return standard is ensemble
    return len(standard["centers"]) == len(segment_names) + 1


def _reads_within(scorer: Record, columns: int) -> bool:
    """Whether all that `screen` looks up by a place or a code is there."""
    p = len(scorer["standard"]["cofactors"]) if scorer["standard"] else 0
    numbers, levels, given = map(scorer.get, ("numbers", "levels", "given"))
    variables = levels["variables"] if levels else []
    places = [*(numbers["at"] if numbers else range(p)), *(each["at"] for each in variables)]
    places += [] if scorer.get("clock") is None else [scorer["clock"]]
    sizes = dict(enumerate(1 + len(each["names"]) + len(each["values"]) for each in variables))
    coded = [(each, "activities") for each in levels["bursts"]] if levels else []
    if given:
        coded += [(each, "sums") for each in given["effects"]]
        coded += [(given["spreads"], "factors")] if given["spreads"] else []
    return (
        _within(places, 0, columns)
        and bool(numbers or levels or p == columns)
        and (not given or bool(given["effects"] and p))
        and all(len(each[name]) == sizes.get(each["variable"]) for each, name in coded)
        and all(_within(trend["column"], 0, p) for trend in scorer.get("trends") or ())
    )


@_rule
def _times(times: Any, levels: Any) -> bool:
    return len(times) > 0 and _rises(times) and bool(np.isfinite(times).all())


@_rule
def _windows(windows: Any, rates: Any) -> bool:
    return len(windows) > 0 and _within(windows, 0, 2**53)


@_rule
def _values(kind: str, names: list[str], values: Any) -> bool:
    sizes = {"category": len(values) == 0, "weekday": len(values) == 7}
    is_sized = sizes.get(kind, kind in ("flag", "hour") and len(values) > 0)
    return is_sized and _rises(values) and len(set(names)) == len(names)


@_rule
def _counts(totals: Any, starts: Any, cells: Any) -> bool:
    is_cut = len(starts) == len(totals) + 1 and starts[0] == 0 and starts[-1] == len(cells)
    return is_cut and _rises(starts) and _within(totals, 0, 2**31) and _within(cells, 0, 2**31)


@_rule
def _tallies(variables: list[Record], rarity: Record, flag_ranges: Any) -> bool:
    sizes = dict(enumerate(1 + len(each["names"]) + len(each["values"]) for each in variables))
    tallies = rarity["tallies"]
    links = [(tally["target"], tally["context"]) for tally in tallies]
    return (
        len(flag_ranges) <= len(sizes) > 0
        and len(rarity["terms"]) == len(tallies)
        and links[: len(sizes)] == [(at, -1) for at in sizes]
        and all(
            tally["target"] in sizes
            and len(tally["totals"]) == (sizes | {-1: 1}).get(tally["context"])
            and _within(tally["cells"][:, 0], 0, sizes[tally["target"]])
            for tally in tallies
        )
    )

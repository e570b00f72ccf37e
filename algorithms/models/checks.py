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
_FINITE |= {"centers", "times", "freedom", "eta"}
_NEVER_EMPTY = {"centers", "at_least", "edges", "times", "windows"}
_POSITIVE = {"scales", "unit", "response_unit", "soft_from", "freedom", "training_rows", "eta"}


class _Reading(TypedDict, total=False):
    decimal: Literal[".", ","] | None
    delimiter: str | None
    dates: Literal["dmy", "mdy"] | None
    units: dict[str, str]
    missing: list[str]
    unit_rows: int


def check(part: Any, place: str) -> None:
    """Refuse a record that breaks a rule, or numbers that no fit gives."""
    if isinstance(part, dict):
        for holds, names in _RULES:
            if part.keys() >= set(names) and not holds(*(part[name] for name in names)):
                raise Mismatch(f"{place} has wrong {holds.__name__.strip('_').replace('_', ' ')}")
    elif not isinstance(part, str):
        name, values = place.rpartition(".")[2], np.asarray(part, float)
        if (
            (name not in _MAY_BE_NAN and np.isnan(values).any())
            or (name in _FINITE and np.isinf(values).any())
            or (name in _NEVER_EMPTY and not values.size)
            or (name in _POSITIVE and (values <= 0).any())
        ):
            raise Mismatch(f"{place} holds an impossible number")


def _rule(holds: Callable[..., Any]) -> Callable[..., Any]:
    _RULES.append((holds, list(inspect.signature(holds).parameters)))
    return holds


@_rule
def _settings(method: str, params: Record, types: Record, reading: Record | None, seed: int) -> Any:
    try:
        json.dumps([params, reading], allow_nan=False)
        msgspec.convert([types, reading], tuple[dict[str, ColumnType], _Reading | None])
        return METHODS[method].settings.parse(dict(params)) and 0 <= seed < 2**63
    except (InvalidInput, TypeError, ValueError):
        return False


@_rule
def _columns(features: list[str], params: Record, profile: Record, model: Record) -> bool:
    check_names(features)
    if len(features) != len(profile["edges"]):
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
def _bins(levels: Any, edges: Any, counts: Any) -> bool:
    return bool(counts.sum(axis=1).all() and counts.shape[1] == 2 * len(levels) + 2 > 4)


@_rule
def _ranks(at_least: Any) -> bool:
    return not (np.diff(at_least) > 0).any()


@_rule
def _whitening(centers: Any, whitening: Any) -> bool:
    p, (directions, reach) = centers.shape[-1], whitening.shape[-2:]
    return bool((reach == p and directions <= p) or (reach == 1 and directions == p))


@_rule
def _scatters(centers: Any, scatters: Any) -> bool:
    return scatters.shape[-1] in (1, centers.shape[-1])


@_rule
def _components(view: Record, components: Record) -> bool:
    directions, width = view["directions"], components["centers"].shape[-1]
    needed = len(view["bends"]) if directions is None else len(directions) + 1
    return (directions is None) == (view["middle"] is None) and bool(width == needed)


@_rule
def _views(imputer: Record, views: Record) -> bool:
    p = len(views["relations"]["starts"])
    fits = {len(batch["constants"]) for batch in views["members"]}
    is_covered = sum(block["centers"].shape[1] for block in imputer["blocks"]) == p
    return is_covered and len(fits) == 1 and fits.pop() % 2 == 0


@_rule
def _segments(segment_names: list[str], standard: Record | None, ensemble: Record | None) -> bool:
    if standard is None or ensemble is None:
        return standard is ensemble
    return len(standard["centers"]) == len(segment_names) + 1


def _sizes(variables: list[Record]) -> dict[int, int]:
    """How many codes each has."""
    return {at: 1 + len(each["names"]) + len(each["values"]) for at, each in enumerate(variables)}


def _reads_within(scorer: Record, columns: int) -> bool:
    """Whether all that `screen` looks up by a place or a code is there."""
    p = len(scorer["standard"]["cofactors"]) if scorer["standard"] else 0
    numbers, levels, given = map(scorer.get, ("numbers", "levels", "given"))
    variables = levels["variables"] if levels else []
    sizes = _sizes(variables)
    coded = [(each, "activities") for each in levels["bursts"]] if levels else []
    if given:
        coded += [(each, "sums") for each in given["effects"]]
        coded += [(given["spreads"], "factors")] if given["spreads"] else []
    return (
        bool(numbers or (levels and p <= columns) or p == columns)
        and (not given or bool(given["effects"] and p))
        and all(len(each[name]) == sizes.get(each["variable"]) for each, name in coded)
        and all(0 <= trend["column"] < p for trend in scorer.get("trends") or ())
    )


@_rule
def _values(kind: str, names: list[str], values: Any) -> bool:
    sizes = {"category": len(values) == 0, "weekday": len(values) == 7}
    is_sized = sizes.get(kind, kind in ("flag", "hour") and len(values) > 0)
    return is_sized and len(set(names)) == len(names)


@_rule
def _counts(totals: Any, starts: Any, cells: Any) -> bool:
    return bool(len(starts) == len(totals) + 1 and starts[0] == 0 and starts[-1] == len(cells))


@_rule
def _tallies(variables: list[Record], rarity: Record, flag_ranges: Any) -> bool:
    sizes = _sizes(variables)
    tallies = rarity["tallies"]
    links = [(tally["target"], tally["context"]) for tally in tallies]
    return (
        len(flag_ranges) <= len(sizes) > 0
        and len(rarity["terms"]) == len(tallies)
        and links[: len(sizes)] == [(at, -1) for at in sizes]
        and all(
            tally["target"] in sizes
            and len(tally["totals"]) == (sizes | {-1: 1}).get(tally["context"])
            and (tally["cells"][:, 0] < sizes[tally["target"]]).all()
            for tally in tallies
        )
    )

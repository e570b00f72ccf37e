"""From a table to its scorer, part by part."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.steps import take
from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.methods.screening.block_diagonal import related_order
from trimwatch.algorithms.methods.screening.bursts import learn_bursts
from trimwatch.algorithms.methods.screening.contexts import learn_rarity
from trimwatch.algorithms.methods.screening.encoded import Encoded
from trimwatch.algorithms.methods.screening.numbers import Numbers, learn_numbers
from trimwatch.algorithms.methods.screening.quantities import SAMPLE_ROWS, learn_quantities
from trimwatch.algorithms.methods.screening.scorer import Levels, Scorer, encode
from trimwatch.algorithms.methods.screening.segments import learn_standard
from trimwatch.algorithms.methods.screening.variables import Codes, Variable, variables_of

_ORDERING_ROWS = 1024
# A nat of surprise, against the numbers' score, which is 1 at about their 90th percentile.
_KNEE, _WEIGHT, _BURST_WEIGHT = 2.5, 0.85, 0.6
# Higher lets fewer harmless oddities dilute the numbers, and finds fewer rows by levels alone.
_MILD_TOTAL = 5.0
# How skewed an amount must be to be logged. Categories mostly act as factors, such as a rate.
_SKEW, _SKEW_WITH_LEVELS = 3.0, 2.0
# A count that is mostly one value adds this for each factor of e beyond its usual step.
_FAR_WEIGHT = 1.5
# A constant may differ by its rounding. Any real change then outweighs all else.
_ROUNDING, _CONSTANT_WEIGHT = 1e-12, 1000.0


def learn_scorer(
    table: Table, directions: Mapping[int, int], entities: Sequence[int], seed: int
) -> tuple[Scorer, Floats]:
    """And the scores of the usable rows, in canonical order. Columns are given by their places."""
    variables = variables_of(table, directions)
    flags = {variable.at for variable in variables if variable.kind == "flag"}
    numbers = learn_numbers(
        table, [at for at in table.having("number") if at not in flags], directions
    )
    order = _order(table, numbers)
    numbers = take(numbers, related_order(numbers.read(table.values[order[:_ORDERING_ROWS]])))
    names, clock = table.segments.names if table.segments else (), clock_of(table)
    encoded = encode(table, numbers, variables, names, clock)
    # Levels and times are taken from every row. For numbers a sample is enough.
    rows = encoded.take(order[:SAMPLE_ROWS] if not variables and clock is None else order)
    sizes = [variable.size for variable in variables]
    scorer = Scorer(names, None, None, clock=clock)
    if len(numbers.at):
        skew = _SKEW_WITH_LEVELS if table.levels else _SKEW
        standard = learn_standard(encoded, order, len(names), skew)
        found = learn_quantities(numbers, standard, rows, sizes, np.random.default_rng(seed))
        parts = found.numbers, tuple(found.trends), found.given, tuple(found.sums)
        scorer = Scorer(names, standard, found.ensemble, *parts, clock=clock)
    if variables:
        scorer = replace(scorer, levels=_levels(variables, rows, entities))
        encoded = scorer.with_evidence(encoded, table)
    return scorer, scorer.fitted_scores(encoded)[table.order]


def clock_of(table: Table) -> int | None:
    return next(iter(table.having("time") or table.having("period")), None)


def _order(table: Table, numbers: Numbers) -> Indices:
    """The canonical order of the table as it is read, so that no column's sign matters."""
    if (numbers.signs > 0).all():
        return table.order
    values = table.values.copy()
    values[:, numbers.at] = numbers.oriented(values[:, numbers.at])
    return replace(table, values=values).order


def _levels(variables: Sequence[Variable], rows: Encoded, entities: Sequence[int]) -> Levels:
    sizes = [variable.size for variable in variables]
    bursts = [
        learn_bursts(at, rows.codes[:, at], variable.size, rows.clock)
        for at, variable in enumerate(variables)
        if variable.at in entities
    ]
    ranges = [
        _range(v.values, codes)
        for v, codes in zip(variables, rows.codes.T, strict=True)
        if v.kind == "flag"
    ]
    # Constants alone change no score.
    knee = _KNEE if any(len(v.values) != 1 for v in variables) else 1e300
    levels = Levels(
        tuple(variables),
        learn_rarity(rows.codes, sizes, rows.clock),
        tuple(bursts),
        np.reshape(ranges, (-1, 3)),
        *(knee, _WEIGHT, _MILD_TOTAL, _BURST_WEIGHT, 0.0),
    )
    sample = rows.take(slice(4 * SAMPLE_ROWS))
    return levels._replace(middle=float(np.median(levels.totals(sample, sample))))


def _range(values: Floats, codes: Codes) -> tuple[float, float, float]:
    counts = np.bincount(codes, minlength=len(values) + 1)[1:]
    usual = values[counts.argmax()]
    if len(values) == 1:
        return usual, max(_ROUNDING * abs(usual), 1e-15 * (usual == 0), 1e-300), _CONSTANT_WEIGHT
    gaps = np.abs(values / 2 - usual / 2).repeat(counts)
    return usual, min(2 * float(np.median(gaps[gaps > 0])), 1e100), _FAR_WEIGHT

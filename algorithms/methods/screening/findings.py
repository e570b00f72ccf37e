"""What a scorer made of the table's columns, for the result."""

import numpy as np

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.details import Details
from trimwatch.algorithms.methods.screening.scorer import Scorer


def details_of(scorer: Scorer, table: Table) -> Details:
    names, variables = table.columns, scorer.levels.variables if scorer.levels else ()
    logged, pairs = [], []
    if (quantities := scorer.quantities) is not None:
        places = quantities.numbers.at
        logged = sorted(places[quantities.standard.cofactors > 0])
        pairs += [(places[trend.column], scorer.clock) for trend in quantities.trends]
        for effect in quantities.given.effects if quantities.given else ():
            moved = places[(effect.axes**2).sum(axis=0) > 0.1]
            pairs += [(at, variables[effect.variable].at) for at in moved]
    for tally in scorer.levels.rarity.tallies[len(variables) :] if scorer.levels else ():
        pairs.append((variables[tally.target].at, variables[tally.context].at))
    given: dict[str, list[str]] = {}
    for target, context in dict.fromkeys(pairs):
        if context is not None and context != target:
            given.setdefault(names[target], []).append(names[context])
    return Details(
        logged_columns=[names[at] for at in logged],
        roles={**table.roles, **{name: table.roles.get(name, "number") for name in names}},
        judged_given=given,
        entities=[names[variable.at] for variable in variables if variable.is_entity],
    )


def notices_of(scorer: Scorer, table: Table) -> list[Notice]:
    if (numbers := scorer.numbers) is None or np.isnan(numbers.missing_codes).all():
        return []
    pairs = zip(numbers.at, numbers.missing_codes, strict=True)
    found = ", ".join(f"{code:g} in {table.columns[at]!r}" for at, code in pairs if code == code)
    return [Notice("missing_codes", f"Taken as a code for a missing cell: {found}.")]

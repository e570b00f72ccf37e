"""What a response's noise is like: how coarsely it is rounded, and how it grows with the amount."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats, Labels

_ROUNDED_SHARE = 0.9
_LARGEST = 1e100
# Above 1, a wild amount would excuse its own row.
_POWERS = (0.5, 0.75, 1.0)
_FLOOR_LEVELS = (0.02, 0.2, 0.5)
# In log-likelihood. Lower follows fainter growth, and more often follows chance.
_LEAST_GAIN, _LEAST_GAIN_PER_ROW = 3.0, 0.04
_SMALL_SHARE = 0.75
# Of a line's log scale. With more, lines for small and for large amounts would hide the growth.
_LEEWAY = 0.3


@dataclass(frozen=True)
class Growth:
    """A row's noise is in proportion to hypot(amount, floor) ** power."""

    line: Floats
    """The amount as a line in the covariates, intercept first. It is 1 for a typical row."""
    floor: float
    power: float
    intercept: bool
    """Whether the regression has one."""

    def amounts(self, covariates: Floats) -> Floats:
        return np.abs(_along(self.line, covariates))

    def factors(self, covariates: Floats) -> Floats:
        return np.asarray(np.hypot(self.amounts(covariates), self.floor) ** self.power)


def _along(line: Floats, covariates: Floats) -> Floats:
    with np.errstate(over="ignore", invalid="ignore"):
        terms = (covariates * line[1:]).clip(-_LARGEST, _LARGEST)
    return np.asarray(line[0] + terms.sum(axis=1))


def rounding_step(values: Floats) -> float:
    """The step of a lattice that nearly all the values lie on, or 0."""
    halves = np.sort(values / 2)
    gaps = np.sort(np.diff(np.unique(halves)))
    for level in (0.5, 0.25, 0.1, 0.0) if len(gaps) > 1 else ():
        step = gaps[int(level * len(gaps))]
        with np.errstate(over="ignore", invalid="ignore"):
            places = (halves - halves[len(halves) // 2]) / step
            if np.mean(np.abs(places - places.round()) < 1e-4) >= _ROUNDED_SHARE:
                return 2 * float(step)
    return 0.0


def are_amounts(values: Floats) -> bool:
    """Whether they have one sign, and range widely enough for their size to matter."""
    low, high = np.quantile(values / 2, [0.05, 0.95], method="nearest")
    return bool(0 <= low < high / 2 or low / 2 < high <= 0)


def likeliest_growth(
    covariates: Floats,
    errors: Floats,
    labels: Labels,
    fitted_line: Floats,
    power: float | None,
    intercept: bool,
    is_final: bool,
) -> Growth | None:
    """The amount is a covariate or the fitted response. With no `power`, noise may be constant:
    a first look asks only for a hint of growth, and the final one for plain evidence."""
    lines = [*np.eye(len(fitted_line))[1:], fitted_line]
    candidates = []
    for line in lines:
        amounts = _along(line, covariates)
        if amounts.any() and (power or are_amounts(amounts)):
            sizes = np.abs(amounts[amounts != 0])
            typical, *floors = np.quantile(sizes, [0.5, *_FLOOR_LEVELS])
            candidates += [
                Growth(line / typical, float(floor / typical), each, intercept)
                for floor, each in product(floors, [power] if power else _POWERS)
            ]
    if not candidates:
        return None
    factors = np.array([growth.factors(covariates) for growth in candidates])
    gains = _gains(errors, labels, factors)
    best = int(gains.argmax())
    if power or not is_final:
        return candidates[best] if power or gains[best] > _LEAST_GAIN else None
    # Outliers with far covariates also have large errors, so the small amounts must agree.
    amounts = candidates[best].amounts(covariates)
    small = amounts <= np.quantile(amounts, _SMALL_SHARE)
    is_plain = (
        gains[best] > _LEAST_GAIN + _LEAST_GAIN_PER_ROW * len(errors)
        and _gains(errors[small], labels[small], factors[best][None, small])[0] > 0
    )
    return candidates[best] if is_plain else None


def _gains(errors: Floats, labels: Labels, factors: Floats) -> Floats:
    """Of each row of factors over constant noise, under Student's t with 3 degrees of freedom,
    which outliers cannot sway. Each line has a scale of its own."""
    logs = np.log(np.vstack([np.ones(len(errors)), factors]))
    sizes, losses = np.log(errors) - logs, logs.sum(axis=1)
    usual = np.median(sizes, axis=1, keepdims=True)
    for label in np.unique(labels):
        own = sizes[:, labels == label]
        middle = np.median(own, axis=1, keepdims=True).clip(usual - _LEEWAY, usual + _LEEWAY)
        # A third of the squared median of |t| is 0.195.
        terms = 2 * np.log1p(0.195 * np.exp(np.minimum(2 * (own - middle), 100)))
        losses += (middle + terms).sum(axis=1)
    return np.asarray(losses[0] - losses[1:])

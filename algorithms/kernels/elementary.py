"""The exponential and the logarithm on vectors, to within a few units in the last place."""

import math

from trimwatch.algorithms.kernels.compiled import inlined
from trimwatch.algorithms.kernels.vectors import (
    Vector,
    exponent_of,
    fill,
    if_above,
    nearest_whole,
    power_of_two,
)

_LOG_2 = math.log(2.0)
_LEAST = -1023 * _LOG_2
_EXP_SERIES = tuple(1 / math.factorial(power) for power in range(12, -1, -1))
_ATANH_SERIES = tuple(2 / power for power in range(19, 0, -2))


@inlined
def exp(values: Vector) -> Vector:
    """e to the power of values below 709. Those under -709, and minus infinity, give 0."""
    bounded = if_above(values, _LEAST, values, _LEAST)
    halvings = nearest_whole(bounded * (1 / _LOG_2))
    rest = bounded - halvings * _LOG_2
    series = fill(0.0)
    for coefficient in _EXP_SERIES:
        series = series * rest + coefficient
    return series * power_of_two(halvings)


@inlined
def log(values: Vector) -> Vector:
    """The natural logarithm of values from 1e-300 to 1e300."""
    halvings = exponent_of(values * math.sqrt(2.0))
    rest = values * power_of_two(0.0 - halvings)
    ratio = (rest - 1.0) / (rest + 1.0)
    series = fill(0.0)
    for coefficient in _ATANH_SERIES:
        series = series * (ratio * ratio) + coefficient
    return series * ratio + halvings * _LOG_2

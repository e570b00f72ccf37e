"""Repeating a step until the centres stand still."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.compiled import kernel

_REMEMBERED_STEPS = 6


class Settled(NamedTuple):
    centers: Floats
    """(1, k, p)"""
    objective: float
    iterations: int
    converged: bool


def settle(
    step: Callable[[Floats], tuple[Floats, Floats]],
    centers: Floats,
    tolerance: float,
    most_steps: int,
) -> Settled:
    """Repeat `step`, which gives the objective (1,) at some centres and then better centres.

    Plain steps close in slowly, so the last few are extrapolated (Anderson, 1965). A leap that
    raises the objective is taken back.
    """
    images, moves = np.empty((2, _REMEMBERED_STEPS + 1, centers.size))
    (objective, image), count = step(centers), 0
    for done in range(most_steps):
        if _remember(centers, image, images, moves) <= tolerance:
            return Settled(centers, float(objective[0]), done, True)
        count = min(count + 1, len(moves))
        leap = _extrapolated(images[-count:], moves[-count:]).reshape(image.shape)
        reached, onward = step(leap)
        if count > 1 and not reached[0] <= objective[0] * (1 + 1e-13):
            count, leap = 0, image
            reached, onward = step(leap)
        centers, objective, image = leap, reached, onward
    return Settled(centers, float(objective[0]), most_steps, False)


@kernel
def _remember(centers: Floats, image: Floats, images: Floats, moves: Floats) -> float:
    """Push a step onto the end of the history, and return its longest move."""
    longest = 0.0
    for i in range(centers.size):
        for at in range(len(moves) - 1):
            images[at, i], moves[at, i] = images[at + 1, i], moves[at + 1, i]
        images[-1, i], moves[-1, i] = image.flat[i], image.flat[i] - centers.flat[i]
        longest = max(longest, abs(moves[-1, i]))
    return longest


@kernel
def _extrapolated(images: Floats, moves: Floats) -> Floats:
    """The mix of the images whose mix of moves is shortest, by least squares."""
    last, size = len(moves) - 1, moves.shape[1]
    # The normal equations, with their right side as the last column.
    system = np.zeros((last, last + 1))
    for a in range(last):
        for b in range(last + 1):
            for i in range(size):
                other = moves[b, i] - moves[last, i] if b < last else moves[last, i]
                system[a, b] += (moves[a, i] - moves[last, i]) * other
        system[a, a] = system[a, a] * (1 + 1e-10) + 1e-300
    # They are positive definite, so elimination needs no pivoting.
    for a in range(last):
        for b in range(last):
            factor = system[b, a] / system[a, a] if b != a else 0.0
            for column in range(a, last + 1):
                system[b, column] -= factor * system[a, column]
    leap: Floats = images[last].copy()
    for a in range(last):
        for i in range(size):
            leap[i] -= system[a, last] / system[a, a] * (images[a, i] - images[last, i])
    return leap

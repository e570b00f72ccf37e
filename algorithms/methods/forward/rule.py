"""The automatic outlier rule of Riani, Atkinson and Cerioli (2009), as FSDA applies it.

A curve is indexed by the size of the subset, from 0 to n. Its NaNs exceed nothing.
"""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.methods.forward.envelopes import chance_bound, envelope, tails

_LAST_STEPS = 3


@dataclass(frozen=True)
class Verdict:
    size: int
    """The step whose subset holds the good rows."""
    signal: int | None = None
    """The step that first shows outliers."""
    stop: int | None = None
    """The least sample size whose envelopes the curve leaves."""
    overlapping: bool = False


def fewest_rows(columns: int) -> int:
    """The rule needs four steps to look at."""
    return max(columns + 5, 8)


def first_step(rows: int, columns: int) -> int:
    return max(rows * 3 // 5, columns + 1)


def final_step(rows: int) -> int:
    """Where the final part of a search begins, in which single rows decide."""
    return rows - int(13 * np.sqrt(rows / 200))


def judge(curve: Floats, columns: int, first: int, published: bool = False) -> Verdict:
    """Look for outliers from step `first` on."""
    signal = _signal(curve, columns, first, published)
    return Verdict(len(curve) - 1) if signal is None else good_size(curve, columns, signal)


def curve_tails(curve: Floats, columns: int, first: int) -> Floats:
    """How unlikely the curve is at each step from `first`; NaN elsewhere."""
    steps = _known_steps(curve, first)
    chances = np.full(len(curve), np.nan)
    chances[steps] = tails(curve[steps], steps, len(curve) - 1, columns)
    return chances


def _known_steps(curve: Floats, first: int) -> Indices:
    return first + np.flatnonzero(~np.isnan(curve[first:]))


def _signal(curve: Floats, columns: int, first: int, published: bool) -> int | None:
    """The first confirmed signal. The published rule also takes early ones that chance explains."""
    rows, here = len(curve) - 1, curve_tails(curve, columns, first)
    before, after = np.roll(here, 1), np.roll(here, -1)
    weakest = np.maximum(here, np.maximum(before, after))
    is_high = curve > envelope(0.01, rows - 1, rows, columns)
    is_final = np.arange(rows + 1) >= final_step(rows)

    in_final = (here < 1e-3) & (np.minimum(before, after) < 1e-3) & (weakest < 0.01)
    signals = np.where(is_final, in_final, weakest < 1e-4) | (here < 1e-5) | is_high
    signals[rows - 2] = here[rows - 2] < 1e-3 or is_high[rows - 2]
    signals[rows - 1] = here[rows - 1] < 0.01
    signals[: first + 2] = False

    is_sustained = np.count_nonzero(here < 1e-4) >= 10
    for step in np.flatnonzero(signals).tolist():
        if is_final[step] or step >= rows - 2:
            return int(step)
        if not published and curve[step] <= chance_bound(step, rows, columns):
            continue
        if (
            is_sustained
            or is_high[step]
            or weakest[step] < 1e-5
            or np.count_nonzero(here[step + 1 : step + 32] > 0.99) >= 2
            or curve[step] >= envelope(0.99, step, step + 1, columns)
        ):
            return int(step)
    return None


def good_size(curve: Floats, columns: int, signal: int) -> Verdict:
    stop, exit_step = resuperimpose(curve, columns, signal)
    if stop is None:
        return Verdict(len(curve) - 1, signal)
    # A dip after the exit means that rows of a second group have begun to enter.
    later = _known_steps(curve[:stop], exit_step + 1)
    dips = later[tails(curve[later], later, stop, columns) > 0.99]
    if len(dips) and not np.isnan(curve[signal : dips[0]]).all():
        return Verdict(signal + int(np.nanargmax(curve[signal : dips[0]])), signal, stop, True)
    return Verdict(stop - 1, signal, stop)


def resuperimpose(curve: Floats, columns: int, signal: int) -> tuple[int | None, int]:
    """The least sample size from `signal` whose envelopes the curve leaves, and where it does."""
    steps = _known_steps(curve, signal - 1)

    def exits(size: int, lenient: bool = False) -> Indices:
        seen = steps[steps < size]
        is_last = (seen >= size - _LAST_STEPS) & (not lenient)
        return seen[tails(curve[seen], seen, size, columns) < np.where(is_last, 0.01, 0.001)]

    # An envelope falls as the sample size grows, so one that is left stays left: bisect.
    sizes = range(signal, len(curve))
    stop = signal + bisect_left(sizes, True, key=lambda size: len(exits(size, lenient=True)) > 0)
    # Not so the lower level of each size's last steps, which are tried all at once.
    near = steps[steps < stop]
    for ahead in range(1, _LAST_STEPS + 1):
        near = near[near + ahead < stop]
        left = near[tails(curve[near], near, near + ahead, columns) < 0.01]
        stop = int(left[0]) + ahead if len(left) else stop
    return (stop, int(exits(stop)[0])) if stop < len(curve) else (None, 0)

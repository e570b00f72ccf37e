"""The decision that monitoring ends in."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RunnerUp:
    index: int
    reason: str


@dataclass(frozen=True)
class StableSolution:
    """A partition that holds over a range of restr_factor. Ranges give their two ends."""

    index: int
    best_range: tuple[float, float]
    """Where it beats every later solution with another k."""
    stable_range: tuple[float, float]
    is_spurious: bool
    """It all but repeats an earlier solution."""


@dataclass(frozen=True)
class Recommendation:
    index: int
    reason: str
    """One plain sentence."""
    is_decisive: bool = True
    """False where the evidence does not decide, and this point is only a sensible default."""
    runners_up: tuple[RunnerUp, ...] = ()
    solutions: tuple[StableSolution, ...] = ()
    """Of a grid of k and restr_factor, by rising BIC."""

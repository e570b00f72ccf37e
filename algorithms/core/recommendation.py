"""The decision that monitoring ends in."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RunnerUp:
    index: int
    reason: str


@dataclass(frozen=True)
class Recommendation:
    index: int
    reason: str
    """One plain sentence."""
    is_decisive: bool = True
    """False where the evidence does not decide, and this point is only a sensible default."""
    runners_up: tuple[RunnerUp, ...] = ()

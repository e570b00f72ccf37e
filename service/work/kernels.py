"""Compiling the kernels ahead of jobs, loading them, and keeping a process from compiling."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
from numba.core import event

from trimwatch.algorithms import METHODS, screen
from trimwatch.algorithms.fitting.method import AnyMethod
from trimwatch.algorithms.fitting.settings import Role
from trimwatch.algorithms.kernels.compiled import CACHE, package_digest
from trimwatch.algorithms.library import Estimator
from trimwatch.algorithms.models.encoding import decode_fit, encode_fit
from trimwatch.service.work.example import COLUMNS, example_rows
from trimwatch.service.work.payments import example_payments

_EXAMPLE = dict(zip(COLUMNS, np.array(example_rows()).T, strict=True))
_LIKELIEST = list(METHODS.values())[:2]
_ALL_COMPILED = CACHE / f"{package_digest()}.compiled"


class NotCompiled(Exception):
    """A kernel is not in the cache on disk, and this process may not compile it."""


class _Refusal(event.Listener):  # type: ignore[misc]
    def on_start(self, _: Any) -> None:
        raise NotCompiled

    def on_end(self, _: Any) -> None:
        return


@contextmanager
def forbid_compiling() -> Iterator[None]:
    """In every thread of this process."""
    with event.install_listener("numba:compile", _Refusal()):
        yield


def are_all_compiled() -> bool:
    return _ALL_COMPILED.exists()


def compile_kernels() -> None:
    """Run every method's example, which leaves its kernels in the cache."""
    for method in METHODS.values():
        _run_example(method, with_stability=True)
    # A long table has kernels of its own.
    random = np.random.default_rng(0)
    long = {name: random.normal(column.repeat(80)) for name, column in _EXAMPLE.items()}
    for method in _LIKELIEST:
        Estimator(method)(long, **method.example)
    _screen_payments()
    with suppress(OSError):  # With a read-only cache, each process compiles what it lacks.
        CACHE.mkdir(parents=True, exist_ok=True)
        _ALL_COMPILED.touch()


def load_likeliest() -> None:
    """Load the kernels that most jobs need, as far as they are compiled."""
    for method in _LIKELIEST:
        with forbid_compiling(), suppress(NotCompiled):
            _run_example(method, with_stability=False)
    with forbid_compiling(), suppress(NotCompiled):
        _screen_payments()


def _screen_payments() -> None:
    """Categories, times and bursts have kernels of their own."""
    payments = example_payments()
    screen.subject(screen(payments, bursts_by=["customer_id"]), payments)


def _run_example(method: AnyMethod, *, with_stability: bool) -> None:
    estimator = Estimator(method)
    fit = fitted = estimator(_EXAMPLE, **method.example)
    fit = decode_fit(encode_fit(fit), params=fit.params, labels=fit.labels)
    estimator.rows(fit, _EXAMPLE)
    estimator.cells(fit, _EXAMPLE)
    estimator.reasons(fit, _EXAMPLE, [0])
    if method.assigns:
        estimator.model(fitted, _EXAMPLE).warm_up()
    # A grid and resampling have kernels of their own.
    params = dict(method.example)
    grid = {k: [params.pop(k), 4] for k in method.settings.names(Role.CLUSTERS) if k in params}
    stability = {"resamples": 2} if method.assigns and with_stability else None
    estimator.monitor(_EXAMPLE, grid, stability=stability, **params)

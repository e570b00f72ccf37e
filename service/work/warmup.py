"""Compiling the kernels before a job needs them, and loading them before a job arrives."""

import gc
import importlib
from pathlib import Path

import numpy as np

from trimwatch.algorithms import METHODS
from trimwatch.algorithms.core.compiled import CACHE, package_digest
from trimwatch.algorithms.core.method import AnyMethod
from trimwatch.algorithms.core.results import Fit
from trimwatch.algorithms.library import Estimator
from trimwatch.service.example import COLUMNS, example_rows
from trimwatch.service.storage.packing import pack, unpack

_EXAMPLE = dict(zip(COLUMNS, np.array(example_rows()).T, strict=True))
_LIKELIEST = list(METHODS.values())[:2]


def is_compiled(name: str | None = None) -> bool:
    """Whether the kernels of this method, or of all methods, are in the cache on disk."""
    return all(_marker(each).exists() for each in ([name] if name else METHODS))


def _marker(name: str) -> Path:
    return CACHE / package_digest() / name


def compile_kernels() -> None:
    """Run every method's example, which leaves its kernels in the cache."""
    for method in METHODS.values():
        _run_example(method)
        # A grid and resampling have kernels of their own.
        params = dict(method.example)
        grid = {"k": [params.pop("k"), 4]} if "k" in params else {}
        stability = {"resamples": 2} if method.assigns else None
        Estimator(method).monitor(_EXAMPLE, grid, stability=stability, **params)
        _marker(method.name).parent.mkdir(parents=True, exist_ok=True)
        _marker(method.name).touch()


def warm_up() -> None:
    """Load the shared kernels, if that needs no compiling: a job may be waiting behind this."""
    importlib.import_module("trimwatch.service.work.execute")
    for method in _LIKELIEST:
        if is_compiled(method.name):
            _run_example(method)
    # What is loaded by now lives for good, and scanning it would stall a fit for 100 ms.
    gc.freeze()


def _run_example(method: AnyMethod) -> None:
    estimator = Estimator(method)
    fit = estimator(_EXAMPLE, **method.example)
    fit = unpack(pack(fit), Fit[method.model])  # type: ignore[name-defined]
    estimator.rows(fit, _EXAMPLE)
    estimator.cells(fit, _EXAMPLE)

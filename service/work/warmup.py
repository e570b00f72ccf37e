"""Compiling the kernels before a job needs them, and loading them before a job arrives."""

import gc

import numpy as np

from trimwatch.algorithms import METHODS, tclust
from trimwatch.algorithms.core.compiled import CACHE, package_digest
from trimwatch.algorithms.core.method import AnyMethod
from trimwatch.algorithms.core.results import Fit
from trimwatch.algorithms.library import Estimator
from trimwatch.service.example import COLUMNS, example_rows
from trimwatch.service.storage.packing import pack, unpack
from trimwatch.service.work.execute import engine_for


def is_compiled() -> bool:
    return (CACHE / f"{package_digest()}.compiled").exists()


def compile_kernels() -> None:
    """Run every method's example, which leaves its kernels in the cache on disk."""
    for method in METHODS.values():
        _run_example(method)
    (CACHE / f"{package_digest()}.compiled").touch()


def warm_up(url: str) -> None:
    """Load the shared kernels, if that needs no compiling: a job may be waiting behind this."""
    engine_for(url).connect().close()
    if is_compiled():
        _run_example(tclust.method)
    # What is loaded by now lives for good, and scanning it would stall a fit for 100 ms.
    gc.freeze()


def _run_example(method: AnyMethod) -> None:
    data = dict(zip(COLUMNS, np.array(example_rows()).T, strict=True))
    estimator = Estimator(method)
    fit = estimator(data, **method.example)
    fit = unpack(pack(fit), Fit[method.model])  # type: ignore[name-defined]
    estimator.rows(fit, data)
    estimator.cells(fit, data)

"""The one way to compile a kernel, and the place where compiled code is kept."""

import hashlib
import inspect
import os
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite.binding import get_host_cpu_name
from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])

CACHE = Path(os.environ.get("TRIMWATCH_CACHE_DIR") or user_cache_path("trimwatch"))
_PACKAGE = Path(__file__).parent.parent
_IMPORT = re.compile(rb"^from trimwatch\.algorithms\.([\w.]+) import", re.MULTILINE)

# Sums may be reordered and fused, but NaN and infinity keep their meaning.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"contract", "reassoc", "nsz"}}


def kernel(function: F) -> F:
    """Compile `function` at its first call, free of the interpreter lock, and cache it on disk."""
    folder = CACHE / _digest(Path(inspect.getfile(function)))
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return cast(F, numba.njit(cache=True, no_cfunc_wrapper=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = users_folder


def inlined(function: F) -> F:
    """Compile a helper that only kernels call, as part of each caller."""
    return cast(F, numba.extending.register_jitable(forceinline=True, **_OPTIONS)(function))


@cache
def package_digest() -> str:
    """A name for this version of all the kernels, on this Python, numba and processor."""
    machine = (sys.implementation.cache_tag, numba.__version__, get_host_cpu_name())
    return "-".join([_digest(_PACKAGE / "__init__.py"), *machine])


@cache
def _digest(module: Path) -> str:
    """Hash a module with all it imports from here: numba's cache misses an edit to a callee."""
    source = module.read_bytes()
    digest = hashlib.sha256(bytes(module) + source)
    for name in _IMPORT.findall(source):
        imported = _PACKAGE.joinpath(*name.decode().split("."))
        for file in sorted(imported.glob("*.py")) or [imported.with_suffix(".py")]:
            digest.update(file.read_bytes() if imported.is_dir() else _digest(file).encode())
    return digest.hexdigest()[:16]

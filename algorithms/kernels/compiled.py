"""The one way to compile a kernel, and the place where compiled code is kept."""

import hashlib
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite.binding import get_host_cpu_name
from numba.core import caching
from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])

CACHE = Path(os.environ.get("TRIMWATCH_CACHE_DIR") or user_cache_path("trimwatch"))
_PACKAGE = Path(__file__).parent.parent
_IMPORT = re.compile(rb"^from trimwatch\.algorithms\.([\w.]+) import", re.MULTILINE)

# Sums may be reordered and fused, but NaN and infinity keep their meaning.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"contract", "reassoc", "nsz"}}


class _Locator(caching.UserProvidedCacheLocator):  # type: ignore[misc]
    """Kernels are filed by their source alone, so every installation of it shares them."""

    def __init__(self, function: Any, file: str) -> None:
        self._lineno, self._digest = function.__code__.co_firstlineno, _digest(Path(file))
        self._folder = CACHE / f"{Path(file).parent.name}-{self._digest}"

    @classmethod
    def from_function(cls, function: Any, file: str) -> "_Locator":
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._digest


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """numba's own cache refuses even to read a folder that it cannot write to."""

    class _impl_class(caching.CompileResultCacheImpl):  # type: ignore[misc]
        _locator_classes = (_Locator,)

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, result)


def kernel(function: F) -> F:
    """Compile `function` at its first call, free of the interpreter lock, and cache it on disk."""
    compiled = numba.njit(no_cfunc_wrapper=True, **_OPTIONS)(function)
    compiled._cache = _Cache(function)  # As `cache=True` does, which takes no other kind of cache.
    return cast(F, compiled)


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
    digest = hashlib.sha256(bytes(module.relative_to(_PACKAGE)) + source)
    for name in _IMPORT.findall(source):
        imported = _PACKAGE.joinpath(*name.decode().split("."))
        for file in sorted(imported.glob("*.py")) or [imported.with_suffix(".py")]:
            digest.update(file.read_bytes() if imported.is_dir() else _digest(file).encode())
    return digest.hexdigest()[:16]

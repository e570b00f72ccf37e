"""Robust clustering and outlier screening, as a library and a REST service.

Each method is a function of a table: `trimwatch.screen(frame)`, `trimwatch.tclust(frame, k=3)`.
`trimwatch.METHODS` lists them, and `trimwatch.load` reads a saved model.
"""

import sys
from importlib import import_module

__version__ = "0.1.0"

# `from trimwatch import service` asks for the name before it imports the folder.
_FOLDERS = ("algorithms", "migrations", "schemas", "service", "sklearn")


def __getattr__(name: str) -> object:
    """The library loads at its first use, so that the command starts quickly."""
    if name in _FOLDERS:
        return import_module(f"{__name__}.{name}")
    if name == "__all__" or not name.startswith("_"):
        library = import_module("trimwatch.algorithms")
        if name in ("__all__", *library.__all__):
            return getattr(library, name)
    raise AttributeError(f"module 'trimwatch' has no attribute {name!r}")


def __dir__() -> list[str]:
    return ["__version__", *sys.modules[__name__].__all__]

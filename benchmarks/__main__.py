"""python -m benchmarks [SUITE | SUITE.PART]...: time Trimwatch and its peers, side by side."""

import importlib
import pkgutil
import sys

from threadpoolctl import threadpool_limits

from benchmarks import suites
from trimwatch.algorithms import thread_limit

available = [module.name for module in pkgutil.iter_modules(suites.__path__)]
for name in sys.argv[1:] or available:
    suite, _, part = name.partition(".")
    if suite not in available:
        sys.exit(f"There is no suite {suite!r}. Choose from: {', '.join(available)}.")
    module = importlib.import_module(f"benchmarks.suites.{suite}")
    with thread_limit(1), threadpool_limits(1):
        getattr(module, part or "run")()

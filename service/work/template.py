"""What every fitting process inherits. Only the template imports this, and importing loads it."""

import importlib

from trimwatch.service.collector import loading

with loading():
    importlib.import_module("trimwatch.service.cli")  # Each fork imports the command again.
    importlib.import_module("trimwatch.service.work.execute")
    importlib.import_module("trimwatch.service.work.slots")
    importlib.import_module("trimwatch.service.work.kernels").load_likeliest()

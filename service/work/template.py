"""What every fitting process inherits. Only the template imports this, and importing loads it."""

import importlib
import signal

from trimwatch.service.work.loading import loading

# Ctrl-C reaches the whole process group, and the parent decides what stops.
signal.signal(signal.SIGINT, signal.SIG_IGN)
with loading():
    importlib.import_module("trimwatch.service.cli.main")  # Each fork imports the command again.
    importlib.import_module("trimwatch.service.work.execute")
    importlib.import_module("trimwatch.service.work.slots")
    importlib.import_module("trimwatch.service.work.kernels").load_likeliest()

"""Each module here has a `run()`, and is a suite that `python -m benchmarks NAME` runs."""

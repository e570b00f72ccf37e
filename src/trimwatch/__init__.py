"""Robust clustering and outlier screening, as a library and a REST service."""

__version__ = "0.1.0"

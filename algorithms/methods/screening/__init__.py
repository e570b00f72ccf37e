"""Outlier screening that needs no parameters."""

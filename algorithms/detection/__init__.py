"""Judging new rows against a fit that no longer moves."""

"""The compiled loops that all methods share, and the layouts that they read."""

"""The forward search: fit a small subset, grow it row by row, and watch the nearest row outside."""

"""What every method shares: the table, the kernels, the search and the parts of a result."""

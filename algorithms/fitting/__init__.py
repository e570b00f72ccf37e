"""What methods are built from: parameters, results and the multi-start search."""

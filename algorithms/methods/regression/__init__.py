"""Methods whose clusters are lines, planes and other subspaces."""

"""Clusters of any shape, made by merging the components of a robust mixture."""

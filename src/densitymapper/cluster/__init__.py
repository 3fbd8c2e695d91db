"""Nodes: the clusters of each set of the cover."""

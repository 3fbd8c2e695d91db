"""Nodes: the clusters of each set of the cover, and running other people's clusterers on them."""

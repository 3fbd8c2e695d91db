"""Decide which neighbours belong together: the graph behind the default clusterer."""

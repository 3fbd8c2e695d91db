"""The default clusterer. It reads the neighbour graph once, and every cover uses the result.

Its groups of points, from small to large:

cell        about one neighbourhood
community   some dozens to a data set; the leaves of the hierarchy
section     the communities of one cluster that lie equally far from an end of the data
arc         the sections of a branch between two folds of the lens
branch      the sections of a cluster between its forks and ends
cluster     communities with no neck between them

`skeleton.py` is the outline, and needs no lens. `level.py` cuts the hierarchy and lays it along a
lens. `reach.py`, `places.py` and `joining.py` then make the nodes of one cover.
"""

"""Union-find, for every kernel that needs connected components."""

from numba import njit

from ..arrays import Ints


@njit(cache=True, nogil=True, inline="always")
def root(parent: Ints, item: int) -> int:
    while parent[item] != item:
        parent[item] = parent[parent[item]]
        item = parent[item]
    return item


@njit(cache=True, nogil=True, inline="always")
def join(parent: Ints, first: int, second: int) -> None:
    """The least item of a component is its root."""
    first, second = root(parent, first), root(parent, second)
    parent[max(first, second)] = min(first, second)

"""Parts of KeplerMapper's dictionary that every route writes alike."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ..arrays import Ints

DEFAULT_CLUSTERER = "neighbour graph"  # its name in "meta_data"


def links_and_simplices(ids: Sequence[str], ends: Ints) -> tuple[Any, list[list[str]]]:
    """Edges in the two forms that KeplerMapper keeps."""
    pairs = [[ids[a], ids[b]] for a, b in ends.tolist()]
    links = defaultdict(list)
    for first, second in pairs:
        links[first].append(second)
    return links, [[node] for node in ids] + pairs

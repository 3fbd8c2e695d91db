"""A page's branch labels, at each of its resolutions.

Branches differ from one resolution to the next, so what the author typed or hid goes by rows.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from ...arrays import Ints
from ...explain.labels import place_labels
from ...graph import MapperGraph
from ...topology.branches import rows_held
from ..thumbnails import Thumbnails
from .privacy import Pools, whole_pools

# The mean of fewer images than this may still be recognised as one of them.
FEWEST_IMAGES = 20
_MOST_THUMBNAILS = 40

Labels = dict[int, str]


def level_labels(
    graphs: Sequence[MapperGraph],
    shown: MapperGraph,
    automatic: Callable[[MapperGraph], Labels],
    typed: Mapping[int, str],
    named_rows: Iterable[tuple[Ints, str]],
) -> list[Labels]:
    """The labels of each of `graphs`. `typed` is for the branches of `shown`, which is one."""
    place_labels(shown, typed)  # refuses a key that is no branch
    branches = shown.branches()
    names = [*((branches[number].rows, text) for number, text in typed.items()), *named_rows]
    own = {each: typed if each is shown else _inherited(each, names) for each in graphs}
    found = {each: automatic(each) for each in graphs}
    # A word that the author replaced must not come back on a neighbour that has some of its rows.
    replaced = _terms(found[each].get(number, "") for each in graphs for number in own[each])
    replaced -= _terms(text for number, text in found[shown].items() if number not in typed)
    levels = []
    for each in graphs:
        kept = {at: text for at, text in found[each].items() if not _terms([text]) & replaced}
        levels.append({at: text for at, text in {**kept, **own[each]}.items() if text is not None})
    return levels


def _inherited(graph: MapperGraph, names: Sequence[tuple[Ints, str]]) -> Mapping[int, str | None]:
    """Labels for the branches that lie mostly in some named rows, or hold most of them.

    Unless visible names cover most of its rows, such a branch gets no text: "" if one is hidden,
    which hides its picture too, and else None.
    """
    branches = graph.branches() if names else []
    held = rows_held(graph, [branch.nodes for branch in branches]).tocsc()
    sizes = held.sum(axis=1)
    related: dict[int, list[tuple[Ints, str]]] = {}
    for rows, text in names:
        shared = held[:, rows].sum(axis=1)
        for number in np.flatnonzero(2 * shared > np.minimum(sizes, len(rows))).tolist():
            related.setdefault(number, []).append((rows, text))
    labels = {}
    for number, its_names in related.items():
        visible = [(rows, str(text)) for rows, text in its_names if text]
        is_named = np.isin(branches[number].rows, np.concatenate([[], *(x for x, _ in visible)]))
        texts = dict.fromkeys(text for _, text in visible)
        no_text = "" if len(visible) < len(its_names) else None
        labels[number] = " and ".join(texts) if is_named.mean() > 0.5 else no_text
    return labels


def _terms(labels: Iterable[str]) -> set[str]:
    """The keywords, categories and traits that automatic labels are made of."""
    return {term for label in labels for term in re.split(", | and ", label.lower()) if term}


def mean_images(graph: MapperGraph, images: Thumbnails, pools: Pools) -> Labels:
    """Of whole pools, or two branches that differ by a row would give its image by subtraction."""
    members, largest = pools.among(), graph.branches()[:_MOST_THUMBNAILS]
    counts = whole_pools(rows_held(graph, [branch.nodes for branch in largest]), members)
    counted = (counts @ members).tolil().rows
    return {
        number: images.mean(np.array(rows))
        for number, rows in enumerate(counted)
        if len(rows) >= FEWEST_IMAGES
    }

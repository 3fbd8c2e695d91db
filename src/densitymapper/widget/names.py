"""Labels that the user typed. They belong to rows, so they outlive the graph they were typed on."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..graph import MapperGraph
from ..topology.branches import branches

_LEAST_OVERLAP = 0.5


class Name(NamedTuple):
    rows: Ints
    text: str  # empty to hide the automatic label


def attach(names: Sequence[Name], graph: MapperGraph) -> dict[int, Name]:
    """Give each name to the branch most like its rows, if the two share half of all their rows."""
    found = branches(graph) if names else []
    attached: dict[int, tuple[float, Name]] = {}
    for name in names if found else ():
        is_named = np.zeros(graph.n_rows, bool)
        is_named[name.rows] = True
        shared = np.array([is_named[branch.rows].sum() for branch in found])
        overlaps = shared / ([len(branch.rows) + len(name.rows) for branch in found] - shared)
        best = int(overlaps.argmax())
        if overlaps[best] >= attached.get(best, (_LEAST_OVERLAP,))[0]:
            attached[best] = overlaps[best], name
    return {number: name for number, (_, name) in attached.items()}


def typed_labels(names: Sequence[Name], graph: MapperGraph) -> dict[int, str]:
    return {number: name.text for number, name in attach(names, graph).items()}


def renamed(
    names: Sequence[Name], graph: MapperGraph, texts: Mapping[int, str]
) -> tuple[Name, ...]:
    """With `texts` as the names of this graph's branches. Names that are on none of them stay."""
    found, attached = branches(graph), attach(names, graph)
    if strangers := [number for number in texts if number not in range(len(found))]:
        raise ValueError(
            f"labels has the key {strangers[0]!r}, but keys are branch numbers, and the graph has "
            f"{len(found):,} branches, numbered from 0."
        )
    kept = [name for name in names if not any(name is each for each in attached.values())]
    for number, text in texts.items():
        is_as_it_was = number in attached and attached[number].text == text
        kept.append(attached[number] if is_as_it_was else Name(found[number].rows, str(text)))
    return tuple(kept)

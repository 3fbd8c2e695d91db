"""Labels that the user typed. They belong to rows, so they outlive the graph they were typed on."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..graph import MapperGraph
from ..topology.branches import branches
from .snapshot import Snapshot

_LEAST_OVERLAP = 0.5


class Name(NamedTuple):
    rows: Ints
    text: str  # empty to hide the automatic label
    focus: Ints | None = None  # in which it was typed. It shows there, and in any focus within.


def _typed_in(focus: Ints | None, chosen: Snapshot) -> list[Name]:
    return [name for name in chosen["names"] if np.array_equal(name.focus, focus)]  # type: ignore[arg-type]


def _attach(names: Sequence[Name], graph: MapperGraph) -> dict[int, Name]:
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


def _levels(chosen: Snapshot) -> list[list[Name]]:
    return [_typed_in(rows, chosen) for rows in (None, *(each.rows for each in chosen["focus"]))]


def in_reach(chosen: Snapshot) -> list[Name]:
    """The names of the present focus and of those round it, the widest first."""
    return [name for names in _levels(chosen) for name in names]


def typed_labels(chosen: Snapshot, graph: MapperGraph) -> dict[int, str]:
    levels = _levels(chosen)
    return {at: name.text for names in levels for at, name in _attach(names, graph).items()}


def without_a_branch(chosen: Snapshot, graph: MapperGraph) -> list[str]:
    """The labels of the present focus that this graph has no place for."""
    names = _typed_in(chosen["rows"], chosen)
    attached = set(map(id, _attach(names, graph).values()))
    return [name.text for name in names if name.text and id(name) not in attached]


def with_labels(chosen: Snapshot, graph: MapperGraph, texts: Mapping[int, str]) -> tuple[Name, ...]:
    """With these on top of the names that there are."""
    found, typed = branches(graph), typed_labels(chosen, graph)
    if strangers := [number for number in texts if number not in range(len(found))]:
        raise ValueError(
            f"labels has the key {strangers[0]!r}, but keys are branch numbers, and the graph has "
            f"{len(found):,} branches, numbered from 0."
        )
    new = {at: str(text) for at, text in texts.items() if str(text) != typed.get(at)}
    return *chosen["names"], *(Name(found[at].rows, new[at], chosen["rows"]) for at in new)


def renamed(
    chosen: Snapshot, graph: MapperGraph, texts: Mapping[int, str] | None
) -> tuple[Name, ...]:
    """With `texts` in place of the names on this graph's branches. None drops the others too."""
    old = _typed_in(chosen["rows"], chosen)
    if texts is not None:
        old = [name for at, name in _attach(old, graph).items() if texts.get(at) != name.text]
    kept = tuple(name for name in chosen["names"] if not any(name is each for each in old))
    return with_labels(chosen.but(names=kept), graph, texts or {})

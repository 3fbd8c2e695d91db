"""The extended persistence diagram of a Mapper graph, and its levelset zigzag barcode."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..arrays import Floats, read_only
from .extended import KINDS, Extended, Kind
from .triangles import filled_triangles

if TYPE_CHECKING:
    from ..graph import MapperGraph


class Feature(NamedTuple):
    """A downward branch (Ord0), an upward branch (Rel1), a component (Ext0) or a loop (Ext1).

    `birth` and `death` are lens values, and `nodes` are node ids.
    """

    kind: Kind
    birth: float
    death: float
    nodes: tuple[str, ...]  # a loop's are in order around it

    @property
    def length(self) -> float:
        """The range of the lens that the feature spans."""
        return abs(self.death - self.birth)


class Bar(NamedTuple):
    """The lens interval over which a feature is present in the level sets."""

    kind: Kind
    low: float
    high: float
    nodes: tuple[str, ...]

    @property
    def closed(self) -> tuple[bool, bool]:
        """Whether the low and the high end belong to the interval."""
        return self.kind in ("Ord0", "Ext0"), self.kind in ("Rel1", "Ext0")

    def __str__(self) -> str:
        return f"{'(['[self.closed[0]]}{self.low:.6g}, {self.high:.6g}{')]'[self.closed[1]]}"


class Barcode(tuple[Bar, ...]):
    """The levelset zigzag barcode: one `Bar` for each feature of the diagram, in its order."""

    def __repr__(self) -> str:
        shown = ", ".join(f"{bar.kind} {bar}" for bar in self[:12])
        return f"Barcode({shown}{f', and {len(self) - 12:,} more' if len(self) > 12 else ''})"


class Diagram:
    """The extended persistence diagram of a graph.

    Iterating gives each `Feature`, by kind and longest first. Indexing by a kind, as in
    `diagram["Ext1"]`, gives an array with the (birth, death) of each feature of that kind.
    """

    def __init__(self, extended: Extended, node_ids: Sequence[str]) -> None:
        self._extended = extended
        self._node_ids = node_ids
        points = {kind: extended.values[extended.pairs[kind]] for kind in KINDS}
        self._order = {
            kind: np.argsort(-np.abs(each[:, 1] - each[:, 0]), kind="stable")
            for kind, each in points.items()
        }
        self._points = {kind: read_only(points[kind][self._order[kind]]) for kind in KINDS}

    def __getitem__(self, kind: Kind) -> Floats:
        """The (birth, death) of each feature of one kind."""
        if kind not in KINDS:
            raise KeyError(f"A diagram is indexed by one of {', '.join(KINDS)}; got {kind!r}.")
        return self._points[kind]

    def __iter__(self) -> Iterator[Feature]:
        return iter(self._features)

    def __len__(self) -> int:
        return sum(map(len, self._points.values()))

    @cached_property
    def _features(self) -> list[Feature]:
        ids = np.array(self._node_ids, object)
        features = []
        for kind in KINDS:
            nodes = self._extended.vertices(kind)
            for at, (birth, death) in zip(self._order[kind], self[kind].tolist(), strict=True):
                features.append(Feature(kind, birth, death, tuple(ids[nodes[at]].tolist())))
        return features

    def zigzag(self) -> Barcode:
        """The same features as intervals of the lens, with open and closed ends."""
        return Barcode(
            Bar(kind, min(birth, death), max(birth, death), nodes)
            for kind, birth, death, nodes in self
        )

    def __repr__(self) -> str:
        return f"Diagram({', '.join(f'{len(self[kind]):,} {kind}' for kind in KINDS)})"


def require_one_column(graph: MapperGraph, what: str) -> None:
    """Refuse a graph whose nodes have no single value to be ordered by."""
    if (columns := graph.lens.values.shape[1]) != 1:
        raise ValueError(
            f"{what} needs a one-column lens, but this graph's has {columns} columns "
            f"({', '.join(graph.lens.names)}). Fit with one of them, or use graph.betti, "
            "which takes any lens."
        )


def persistence(graph: MapperGraph) -> Diagram:
    """Extended persistence of the nodes' mean lens."""
    require_one_column(graph, "Persistence")
    extended = Extended(graph.node_lens[:, 0], graph.edges, filled_triangles(graph))
    return Diagram(extended, graph.node_ids)

"""One result of the estimator, with what the viewer needs to know it by."""

from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from zlib import crc32

from ..data.table import Table
from ..estimator import DensityMapper
from ..graph import MapperGraph
from .snapshot import ARGUMENTS, PARAMETERS, Snapshot


@dataclass(frozen=True, eq=False)
class Fit:
    graph: MapperGraph
    chosen: Snapshot
    mapper: DensityMapper | None = None  # a finished graph has none
    plain: MapperGraph | None = None

    @cached_property
    def version(self) -> int:
        return version_of(self.graph)


def version_of(graph: MapperGraph) -> int:
    """A number that is the same whenever the same nodes and edges come back, in any run."""
    parts = graph.node_sizes, graph.node_rows[graph.node_starts[:-1]], graph.edges
    # Positions are in the lens's units, but its last digits differ from one machine to another.
    extent = f"{abs(graph.node_lens).max(initial=0):.3g}".encode()
    return crc32(b"".join(part.astype("<i8").tobytes() for part in parts) + extent)


def refit(table: Table, chosen: Snapshot, last: Fit | None, color: Any) -> Fit:
    """Hand the estimator what changed since `last`. It knows which work that makes stale."""
    if last is None or last.mapper is None:
        mapper = DensityMapper(**chosen.pick(PARAMETERS))
        mapper.fit(table, lens=chosen["lens"], color=color, rows=chosen["rows"])
    elif changed := chosen.differences(last.chosen, ARGUMENTS):
        mapper = copy(last.mapper).update(**chosen.pick(changed))
    else:
        mapper = last.mapper
    if not chosen["compare"]:
        return Fit(mapper.graph_, chosen, mapper)
    plain = copy(mapper).update(widening="none", n_cubes=mapper.n_cubes_)
    return Fit(mapper.graph_, chosen, mapper, plain.graph_)

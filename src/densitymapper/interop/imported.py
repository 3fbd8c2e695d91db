"""Read the nodes and graphs that KeplerMapper builds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Ints, offsets
from ..cluster.nodes import Nodes
from ..data.frames import row_labels
from ..data.lens import Lens
from ..graph import MapperGraph
from ..lenses.request import read_lens
from ..nerve import Edges, are_adjacent, overlaps
from ..pipeline import Pipeline, assemble
from ..unassigned import Reason, Unassigned


def _cubes(node_id: str) -> list[int]:
    """Merged duplicates have several."""
    return [int(cube) for cube in re.findall(r"cube(\d+)_cluster", node_id)] or [0]


def read_nodes(members: Mapping[str, Sequence[int]], n_rows: int) -> Nodes:
    """Every row has weight 1."""
    ids = tuple(node for node, rows in members.items() if len(rows))
    starts = offsets(np.array([len(members[node]) for node in ids], int)).astype(np.int32)
    rows = np.fromiter(chain.from_iterable(members.values()), np.int32, starts[-1])
    if len(rows) and rows.max() >= n_rows:
        raise ValueError(
            f"The graph holds row {rows.max():,}, but the data has only {n_rows:,} rows. "
            "Pass the X and lens that it was built from."
        )
    of_rows = csr_array((np.ones(len(rows)), rows, starts), (len(ids), n_rows)).T.tocsr()
    lost = np.flatnonzero(np.diff(of_rows.indptr) == 0)
    sets = np.array([_cubes(node)[0] for node in ids], int)
    return Nodes(ids, sets, of_rows, Unassigned(lost, np.full(len(lost), Reason.UNKNOWN)))


def connect(nodes: Nodes, pipeline: Pipeline) -> Edges:
    cubes = [_cubes(node) for node in nodes.ids]
    counts, flat = np.array([len(each) for each in cubes], int), np.fromiter(chain(*cubes), int)
    starts = offsets(counts)

    def adjacent(ends: Ints, shape: tuple[int, ...]) -> Bools:
        """Whether any cube of one end is next to any cube of the other."""
        n_pairs = counts[ends].prod(axis=1)
        edge = np.repeat(np.arange(len(ends)), n_pairs)
        first, second = ends[edge].T
        i, j = np.divmod(np.arange(len(edge)) - offsets(n_pairs)[edge], counts[second])
        is_next = are_adjacent(flat[starts[first] + i], flat[starts[second] + j], shape)
        return np.bincount(edge[is_next], minlength=len(ends)) > 0

    return pipeline.edges(nodes, adjacent)


def weighted(nodes: Nodes, pipeline: Pipeline, remedy: str) -> Nodes:
    """With the cover's kernel weights. Refuses nodes that do not lie in its sets."""
    sets, held = pipeline.sets(), nodes.of_rows
    n_sets = int(np.prod(sets.shape))
    weights = csr_array(
        (pipeline.cover().kernel.weigh(sets.u), sets.set_of_slot, sets.starts),
        (held.shape[0], n_sets),
    )
    rows = np.repeat(np.arange(held.shape[0]), np.diff(held.indptr))
    if not len(rows):
        return nodes
    if nodes.sets.max() >= n_sets or not (data := weights[rows, nodes.sets[held.indices]]).all():
        raise ValueError(f"This graph was not built with this cover as it is now. {remedy}")
    return replace(nodes, of_rows=csr_array((data, held.indices, held.indptr), held.shape))


def from_kmapper(
    graph: Mapping[str, Any], X: Any = None, lens: Any = None, cover: Any = None
) -> MapperGraph:
    """A KeplerMapper graph as a `MapperGraph`.

    With a `DensityCover` it gains β, kernel weights and adjacent edges; else it keeps its links.
    """
    if not (isinstance(graph, Mapping) and {"nodes", "links"} <= graph.keys()):
        raise ValueError("graph must be the dictionary that KeplerMapper.map returns.")
    meta = graph.get("meta_data", {})
    least = meta.get("nerve_min_intersection", 1)
    known = {"clusterer": meta.get("clusterer", "unknown"), "min_intersection": least}
    pipeline: Pipeline | None = getattr(cover, "pipeline", None)
    read = _lens(graph, X, lens, pipeline)
    nodes = read_nodes(graph["nodes"], len(read.values))
    if pipeline:
        pipeline = pipeline.but(min_intersection=least)
        nodes, settings = weighted(nodes, pipeline, "Leave cover out."), pipeline.settings
        edges = connect(nodes, pipeline)
    else:
        settings = {name: meta[name] for name in ("n_cubes", "perc_overlap") if name in meta}
        settings["nerve"] = "full"
        edges = _linked(nodes, graph["links"])
    return assemble(nodes, edges, read, row_labels(X), settings | known, pipeline)


def _linked(nodes: Nodes, links: Mapping[str, Sequence[str]]) -> Edges:
    pairs = {frozenset((a, b)) for a, others in links.items() for b in others}
    edges = overlaps(nodes, 1)
    is_linked = [frozenset((nodes.ids[a], nodes.ids[b])) in pairs for a, b in edges.ends.tolist()]
    return edges.where(np.array(is_linked, bool))


def _lens(graph: Mapping[str, Any], X: Any, lens: Any, pipeline: Pipeline | None) -> Lens:
    if lens is not None:
        if X is None and (callable(lens) or hasattr(lens, "fit_transform")):
            raise ValueError("lens is computed from X, so pass X too.")
        read = read_lens(lens, lens if X is None else X)
        if pipeline and not _is_same_lens(read, pipeline.lens):
            raise ValueError(
                "lens is not the one that cover was last fitted on. Pass the lens that "
                "KeplerMapper.map was given, or leave it out."
            )
        return read
    if pipeline:
        if X is not None and np.shape(X)[0] != pipeline.features.n_rows:
            raise ValueError(
                f"X has {np.shape(X)[0]:,} rows but cover has {pipeline.features.n_rows:,}. "
                "Pass the X that the graph was built from."
            )
        return pipeline.lens
    # KeplerMapper keeps no lens, but its cubes are in the lens's order.
    last_row = max((max(rows, default=0) for rows in graph["nodes"].values()), default=0)
    nodes = read_nodes(graph["nodes"], last_row + 1 if X is None else np.shape(X)[0])
    cubes = nodes.of_rows @ nodes.sets / np.maximum(np.diff(nodes.of_rows.indptr), 1)
    return Lens(cubes[:, None], ("cube",), ("number",))


def _is_same_lens(first: Lens, second: Lens) -> bool:
    a, b = first.values, second.values
    return a.shape == b.shape and bool((np.abs(a - b) <= 1e-6 * np.ptp(b, axis=0)).all())

"""Read the nodes and graphs that KeplerMapper builds."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Ints, offsets, packed
from ..cluster.nodes import Nodes
from ..cover.kernels import EPSILON
from ..data.frames import row_labels
from ..data.lens import Lens
from ..graph import MapperGraph
from ..lenses.request import read_lens
from ..nerve import Edges
from ..pipeline import Pipeline, assemble
from ..unassigned import Reason, Unassigned
from .dictionary import DEFAULT_CLUSTERER

_PAIRS_AT_ONCE = 1000


def _cubes(node_id: str) -> list[int]:
    """Merged duplicates have several."""
    return [int(cube) for cube in re.findall(r"cube(\d+)_cluster", node_id)] or [0]


def read_nodes(members: Mapping[Any, Sequence[int]], n_rows: int) -> Nodes:
    """Every row has weight 1. Ids become text."""
    members = {str(node): rows for node, rows in members.items() if len(rows)}
    starts = offsets(np.array([len(rows) for rows in members.values()], int)).astype(np.int32)
    rows = np.fromiter(chain.from_iterable(members.values()), np.int32, starts[-1])
    if len(rows) and not 0 <= rows.min() <= rows.max() < n_rows:
        raise ValueError(
            f"The graph holds rows {rows.min():,} to {rows.max():,}, but the data has only "
            f"{n_rows:,} rows. Pass the X and lens that it was built from."
        )
    of_rows = csr_array((np.ones(len(rows), bool), rows, starts), (len(members), n_rows)).T.tocsr()
    of_rows.sum_duplicates()
    lost = np.flatnonzero(np.diff(of_rows.indptr) == 0)
    sets = np.array([_cubes(node)[0] for node in members], int)
    unassigned = Unassigned(lost, np.full(len(lost), Reason.UNKNOWN))
    return Nodes(tuple(members), sets, of_rows.astype(float), unassigned)


def connect(nodes: Nodes, pipeline: Pipeline) -> Edges:
    """The pipeline's edges, for nodes in any order. A merged node has those of all its cubes."""
    places = sorted((cube, node) for node, name in enumerate(nodes.ids) for cube in _cubes(name))
    sets, owner = np.array(places, int).reshape(-1, 2).T
    ids = tuple(nodes.ids[node] for node in owner)
    found = pipeline.edges(Nodes(ids, sets, nodes.rows[owner].T.tocsr(), nodes.unassigned))
    ends = np.sort(owner[found.ends], axis=1)
    # Of the places that join two nodes, keep the first, with its parallel edges.
    _, first, pair = np.unique(packed(*ends.T), return_index=True, return_inverse=True)
    is_kept = (found.ends == found.ends[first[pair]]).all(axis=1) & (ends[:, 0] != ends[:, 1])
    kept = np.flatnonzero(is_kept)[np.argsort(pair[is_kept], kind="stable")]
    parallel = found.parallel_rows or {}
    rows = {new: parallel[old] for new, old in enumerate(kept.tolist()) if old in parallel}
    return Edges(ends[kept], found.shared[kept], found.weights[kept], rows)


def weighted(nodes: Nodes, pipeline: Pipeline, remedy: str) -> Nodes:
    """With the cover's kernel weights. Refuses nodes that do not lie in its sets."""
    is_of_points = pipeline.settings["clusterer"] is None
    sets, held = pipeline.point_sets() if is_of_points else pipeline.sets(), nodes.of_rows
    n_sets = int(np.prod(sets.shape))
    weights = csr_array(
        (pipeline.cover().kernel.weigh(sets.u), sets.set_of_slot, sets.starts),
        (len(sets.starts) - 1, n_sets),
    )
    rows = np.repeat(np.arange(held.shape[0]), np.diff(held.indptr))
    if not len(rows):
        return nodes
    if is_of_points:
        rows = pipeline.neighbours().point_of_row[rows]
    data = np.zeros(len(rows))
    if nodes.sets.max() < n_sets:
        data = weights[rows, nodes.sets[held.indices]]
    if is_of_points:  # at a seam, a node takes in a few rows of another, whose set may differ
        data = data.clip(min=EPSILON * (np.bincount(held.indices, data) > 0)[held.indices])
    if not data.all():
        raise ValueError(f"This graph was not built with this cover as it is now. {remedy}")
    return replace(nodes, of_rows=csr_array((data, held.indices, held.indptr), held.shape))


def from_kmapper(
    graph: Mapping[str, Any], X: Any = None, lens: Any = None, cover: Any = None
) -> MapperGraph:
    """A KeplerMapper graph as a `MapperGraph`.

    Parameters
    ----------
    graph : dict
        What `KeplerMapper.map` returns, or any dictionary with its "nodes" and "links".
        Node ids that are numbers become text.
    X : array, table or AnnData, optional
        The rows that the graph was built from.
    lens : optional
        Its values, or anything else that `DensityMapper.fit` takes. Without a lens or a
        `DensityCover`, cube numbers stand in for it.
    cover : optional
        A `DensityCover`, still fitted as it was for this graph, adds β and kernel weights, and
        drops the links that skip a cube. Any other cover is ignored.
    """
    if not (isinstance(graph, Mapping) and {"nodes", "links"} <= graph.keys()):
        raise ValueError("graph must be the dictionary that KeplerMapper.map returns.")
    meta = graph.get("meta_data", {})
    least = meta.get("nerve_min_intersection", 1)
    known = {"clusterer": meta.get("clusterer", "unknown"), "min_intersection": least}
    pipeline: Pipeline | None = getattr(cover, "pipeline", None)
    read = _lens(graph, X, lens, pipeline)
    nodes = read_nodes(graph["nodes"], len(read.values))
    ends = _links(nodes, graph["links"])
    if pipeline:
        if not cover.could_have_built(graph):
            raise ValueError(
                "This graph was not built with this cover as it is now: the cover has been fitted "
                "again since. Leave cover out, or build the graph again."
            )
        clusterer = None if known["clusterer"] == DEFAULT_CLUSTERER else known["clusterer"]
        pipeline = pipeline.but(min_intersection=least, clusterer=clusterer)
        if clusterer is None and cover.edges_of(graph) and pipeline.nerve()[0].ids == nodes.ids:
            # It is the default clusterer's own graph, which also knows its branches and contacts.
            graph_of_cover = pipeline.finished_graph()
            if np.array_equal(graph_of_cover.edges, cover.edges_of(graph).ends):
                return replace(graph_of_cover, lens=read, index=row_labels(X))
        nodes, settings = weighted(nodes, pipeline, "Leave cover out."), dict(pipeline.settings)
        edges = cover.edges_of(graph) or _without_shortcuts(_linked(nodes, ends), nodes, pipeline)
    else:
        settings = {name: meta[name] for name in ("n_cubes", "perc_overlap") if name in meta}
        settings["nerve"], edges = "full", _linked(nodes, ends)
    if len(np.unique(ends, axis=0)) < len(ends):
        settings["nerve"] = "multi"
    return assemble(nodes, edges, read, row_labels(X), settings | known, pipeline)


def _links(nodes: Nodes, links: Mapping[Any, Sequence[Any]]) -> Ints:
    """Sorted pairs of nodes. A link listed from both ends is one; listed twice from one, two."""
    number = {node: at for at, node in enumerate(nodes.ids)}
    listed = Counter(
        (number.get(str(a), -1), number.get(str(b), -1))
        for a, others in links.items()
        for b in others
    )
    both_ways = listed | Counter({(b, a): count for (a, b), count in listed.items()})
    return np.array(sorted((a, b) for a, b in both_ways.elements() if 0 <= a < b), int).reshape(
        -1, 2
    )


def _linked(nodes: Nodes, ends: Ints) -> Edges:
    """Edges between those of these pairs that share rows. Parallel ones each count them all."""
    held, shared, weights = nodes.rows, [], []
    for part in np.array_split(ends, 1 + len(ends) // _PAIRS_AT_ONCE):  # a pair copies its rows
        both = held[part[:, 0]].multiply(held[part[:, 1]].astype(bool))
        shared.append(np.diff(both.indptr))
        weights.append(both.sum(axis=1))
    edges = Edges(ends, np.concatenate(shared).astype(int), np.concatenate(weights))
    return edges.where(edges.shared > 0)


def _without_shortcuts(edges: Edges, nodes: Nodes, pipeline: Pipeline) -> Edges:
    """Less the edges that skip a cube, unless they stand for a node that is gone."""
    first, second = edges.ends.T
    is_adjacent = np.isin(packed(first, second), packed(*connect(nodes, pipeline).ends.T))
    one_way = csr_array((np.ones(len(first), bool), (first, second)), (len(nodes.ids),) * 2)
    around, skips = one_way + one_way.T, np.flatnonzero(~is_adjacent)
    is_kept = np.ones(len(first), bool)
    is_kept[skips] = around[first[skips]].multiply(around[second[skips]]).sum(axis=1) == 0
    return edges.where(is_kept)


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

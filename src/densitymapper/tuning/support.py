"""How often each component, branch and loop comes back when the rows are resampled."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Floats, Ints, offsets
from ..data.features import Features
from ..forest import component_labels
from ..graph import MapperGraph
from ..pipeline import Pipeline
from ..topology.betti import components
from ..topology.branches import branches, rows_held
from ..topology.homology import as_bits, loop_space
from ..topology.loops import Loop, loops
from ..topology.triangles import filled_triangles

_RESAMPLES = 10
# Rows are left out and never repeated, since a repeated row would be its own nearest neighbour.
_SHARE_KEPT = 0.8
# Jaccard indices. Two components of one size that merge would each reach a half. A branch or a
# loop is given more play, because forks slide along it from one sample to the next.
_SAME_COMPONENT = 0.6
_SAME_PART = 0.5


@dataclass(frozen=True, eq=False, repr=False)
class Support:
    """How far to believe one part of a graph.

    Attributes
    ----------
    kind : "component", "branch" or "loop"
    number : int
        The component's or branch's number, as in `graph.node_table()`. Loops count from 0.
    nodes : array of int
    rows : array of int
        The sorted positions of the rows in those nodes.
    support : float
        The share of resamples in which the part came back, from 0 to 1.
    """

    kind: str
    number: int
    nodes: Ints
    rows: Ints
    support: float

    def __repr__(self) -> str:
        return f"Support({self.kind} {self.number}: {len(self.rows):,} rows, {self.support:.2f})"


def support(
    graph: MapperGraph,
    pipeline: Pipeline,
    fitted_rows: Ints,
    on_progress: Callable[[int, int], None] | None = None,
) -> list[Support]:
    """The support of each component, branch and loop of `graph`, in that order.

    `pipeline` built the graph, from the rows at the positions `fitted_rows`. `on_progress` is
    called with the number of resamples done and the number in all.
    """
    if not graph.n_nodes:
        return []
    cycles = loops(graph)
    parts = {
        "component": _grouped(components(graph)),
        "branch": [branch.nodes for branch in branches(graph)],
        "loop": [np.array(loop.nodes) for loop in cycles],
    }
    held = {kind: rows_held(graph, nodes) for kind, nodes in parts.items()}
    returns = []
    for done, kept in enumerate(_resamples(len(fitted_rows))):
        if on_progress:
            on_progress(done, _RESAMPLES)
        other, rows = _refit(pipeline, kept), fitted_rows[kept]
        returns.append(
            np.r_[
                _has_twin(
                    held["component"][:, rows], rows_held(other, _grouped(components(other)))
                ),
                _branches_return(graph, held["branch"][:, rows], rows, other),
                _loops_return(cycles, graph, rows, other)
                | _short_loops_return(cycles, held["loop"][:, rows], other),
            ]
            if other.n_nodes
            else np.zeros(sum(map(len, parts.values())))
        )
    if on_progress:
        on_progress(_RESAMPLES, _RESAMPLES)
    shares = iter(np.mean(returns, axis=0).tolist())
    return [
        Support(kind, number, nodes, rows, next(shares))
        for kind, groups in parts.items()
        for number, (nodes, rows) in enumerate(
            zip(groups, np.split(held[kind].indices, held[kind].indptr[1:-1]), strict=False)
        )
    ]


def node_support(graph: MapperGraph, supports: Iterable[Support]) -> Floats:
    """For each node, the support of its branch."""
    values = np.ones(graph.n_nodes)
    for each in supports:
        if each.kind == "branch":
            if each.nodes.max() >= graph.n_nodes or len(graph.rows(each.nodes)) != len(each.rows):
                raise ValueError("support is that of another graph. Call mapper.support() again.")
            values[each.nodes] = each.support
    return values


def _resamples(n_rows: int) -> list[Ints]:
    """Each row is left out of the same number of them, so that none is luckier than another."""
    rng = np.random.default_rng(0)
    turns = rng.permuted(np.tile(np.arange(_RESAMPLES), (n_rows, 1)), axis=1)
    kept = [np.flatnonzero(turn < round(_SHARE_KEPT * _RESAMPLES)) for turn in turns.T]
    return [rows if len(rows) > 1 else np.arange(n_rows) for rows in kept]


def _refit(pipeline: Pipeline, rows: Ints) -> MapperGraph:
    values = pipeline.features.values[rows]
    if pipeline.settings["metric"] == "precomputed":
        values = values[:, rows]
    lens = replace(pipeline.lens, values=pipeline.lens.values[rows])
    return Pipeline(Features(values), lens, pipeline.settings).graph()


def _grouped(labels: Ints) -> list[Ints]:
    return np.split(np.argsort(labels, kind="stable"), offsets(np.bincount(labels))[1:-1])


def _columns(matrix: csr_array, row: int) -> Ints:
    return np.asarray(matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]])


def _jaccard(shared: Any, first: Any, second: Any) -> Any:
    return shared / np.maximum(first + second - shared, 1e-12)


def _has_twin(ours: csr_array, theirs: csr_array) -> Bools:
    """For each of our sets of rows, whether one of theirs is much the same."""
    shared = (ours @ theirs.T).tocoo()
    match = _jaccard(shared.data, ours.sum(axis=1)[shared.row], theirs.sum(axis=1)[shared.col])
    return np.isin(np.arange(ours.shape[0]), shared.row[match >= _SAME_COMPONENT])


def _branches_return(graph: MapperGraph, held: csr_array, rows: Ints, other: MapperGraph) -> Bools:
    """Whether `other` has connected nodes that hold much the same rows, and few others.

    They need not be one branch, or a chance twig there would count against its trunk. But if the
    branch has a free end, so must they: an arm that became part of a path has not come back.
    """
    members, shared = graph.membership[:, rows], (held @ other.membership.T).tocsr()
    degrees = np.bincount(graph.edges.ravel(), minlength=graph.n_nodes)
    by_lens = np.take_along_axis(other.edges, other.node_lens[other.edges, 0].argsort(), axis=1)
    is_end = ~np.isin(np.arange(other.n_nodes), np.intersect1d(*by_lens.T))
    returns = np.zeros(held.shape[0], bool)
    for branch, (start, stop) in zip(branches(graph), pairwise(shared.indptr), strict=True):
        nodes, counts = shared.indices[start:stop], shared.data[start:stop]
        overlap = np.zeros(other.n_nodes)
        overlap[nodes] = counts * (2 * counts > other.node_sizes[nodes])
        if not overlap.any():
            continue
        pieces = component_labels(other.n_nodes, other.edges[overlap[other.edges].all(axis=1)])
        piece = np.flatnonzero(pieces == np.bincount(pieces, overlap).argmax())
        if degrees[branch.nodes].min() <= 1 and not is_end[piece].any():
            continue
        is_theirs = np.zeros(other.n_rows)
        is_theirs[other.rows(piece)] = 1
        precision = is_theirs[_columns(held, branch.number)].sum() / is_theirs.sum()
        # Each node counts the same, or one large node at the fork would outweigh a thin arm.
        ours = (_columns(members, node) for node in branch.nodes)
        recall = np.mean([is_theirs[each].mean() for each in ours if len(each)])
        returns[branch.number] = _jaccard(precision * recall, precision, recall) > _SAME_PART
    return returns


def _short_loops_return(cycles: list[Loop], held: csr_array, other: MapperGraph) -> Bools:
    """A loop of two nodes has no node on either arm to be traced by, so it goes by its rows."""
    if not cycles:
        return np.zeros(0, bool)
    theirs = [np.array(loop.nodes) for loop in loops(other)]
    pairs = [nodes for nodes in theirs if len(nodes) == 2]
    like_any, like_a_pair = (_has_twin(held, rows_held(other, each)) for each in (theirs, pairs))
    return np.where([len(loop.nodes) == 2 for loop in cycles], like_any, like_a_pair)


def _loops_return(cycles: list[Loop], graph: MapperGraph, rows: Ints, other: MapperGraph) -> Bools:
    """Whether each cycle, traced through the most similar nodes of `other`, is still a loop."""
    if not cycles:
        return np.zeros(0, bool)
    import networkx as nx

    held = graph.membership[:, rows]
    match = (held @ other.membership.T).tocoo()
    match.data = _jaccard(match.data, held.sum(axis=1)[match.row], other.node_sizes[match.col])
    image, has_image = np.ravel(match.argmax(axis=1)), match.sum(axis=1) > 0
    space = loop_space(other.n_nodes, other.edges, filled_triangles(other))
    network = nx.MultiGraph()
    network.add_nodes_from(range(other.n_nodes))
    network.add_edges_from((a, b, edge, {}) for edge, (a, b) in enumerate(other.edges.tolist()))

    def most_like(edge: int, choices: list[int]) -> int:
        if len(choices) == 1:
            return choices[0]
        ours = graph.edge_rows(edge)
        return max(choices, key=lambda each: np.isin(rows[other.edge_rows(each)], ours).sum())

    def returns(loop: Loop) -> bool:
        steps = [(int(image[n]), edge) for n, edge in zip(*loop, strict=True) if has_image[n]]
        # An edge that is walked twice, there and back, is no part of the loop.
        walked: set[int] = set()
        for (start, edge), (end, _) in pairwise(steps + steps[:1]):
            try:
                path = nx.bidirectional_shortest_path(network, start, end)
            except nx.NetworkXNoPath:
                return False
            walked ^= {most_like(edge, list(network[a][b])) for a, b in pairwise(path)}
        edges = list(walked)
        if not space.relations.reduce(as_bits(space.generators[edges].tolist())):
            return False
        # By nodes and not by rows, or any two loops through one large node would be the same.
        ours, theirs = np.unique([node for node, _ in steps]), np.unique(other.edges[edges])
        both = np.isin(ours, theirs).sum()
        return bool(both > _SAME_PART * max(len(ours), len(theirs)))

    return np.array([returns(loop) for loop in cycles])

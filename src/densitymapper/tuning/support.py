"""How often each part of a graph comes back when the rows are resampled."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Floats, Ints, offsets, pair_keys
from ..data.features import Features
from ..forest import component_labels
from ..graph import MapperGraph
from ..neighbours.dimension import inverse_dimensions
from ..pipeline import Pipeline
from ..skeleton.constants import CURVE
from ..topology.betti import components
from ..topology.branches import branches, main_edges, node_branches, rows_held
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
_FORK_PLAY = 2  # edges
_IN_ORDER = 0.6  # the share of rows that have the next row among their neighbours
_BLOCK = 2  # neighbourhoods, so that no link leaps one


@dataclass(frozen=True, eq=False, repr=False)
class Support:
    """How far to believe one part of a graph.

    Attributes
    ----------
    kind : "component", "branch", "loop", "fork" or "contact"
    number : int
        The component's or branch's number, as in `graph.node_table()`. A contact's is its place
        in `graph.contacts`. Loops and forks count from 0.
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
    """The support of each component, branch, loop, fork and contact of `graph`, in that order.

    `pipeline` built the graph, from the rows at the positions `fitted_rows`. `on_progress` is
    called with the number of resamples done and the number in all.
    """
    if not graph.n_nodes:
        return []
    cycles, forks = loops(graph), _forks(graph)
    parts = {
        "component": _grouped(components(graph)),
        "branch": [branch.nodes for branch in branches(graph)],
        "loop": [np.array(loop.nodes) for loop in cycles],
        "fork": list(forks[:, None]),
        "contact": list(graph.contacts),
    }
    held = {kind: rows_held(graph, nodes) for kind, nodes in parts.items()}
    returns = []
    for done, kept in enumerate(_resamples(pipeline)):
        if on_progress:
            on_progress(done, _RESAMPLES)
        other, rows = _refit(pipeline, kept), fitted_rows[kept]
        if not other.n_nodes:
            returns.append(np.zeros(sum(map(len, parts.values()))))
            continue
        images = _images(graph, rows, other)
        theirs = rows_held(other, _grouped(components(other)))
        is_back = _branches_return if graph._row_branches is None else _kinds_return
        # A part that was mostly left out has not been seen again, whatever is left of it.
        is_seen = [2 * each[:, rows].sum(axis=1) >= each.sum(axis=1) for each in held.values()]
        found = [
            _has_twin(held["component"][:, rows], theirs, _SAME_COMPONENT),
            is_back(graph, held["branch"][:, rows], rows, other),
            _loops_return(cycles, graph, rows, other, images)
            | _short_loops_return(cycles, held["loop"][:, rows], other),
            _forks_return(held["fork"][:, rows], other),
            _contacts_return(graph, rows, other),
        ]
        returns.append(np.concatenate(found) & np.concatenate(is_seen))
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


def _resamples(pipeline: Pipeline) -> list[Ints]:
    """Each row is left out of the same number of them, so that none is luckier than another.

    Where each row is much like the one before, as in a time series, its neighbours would stand in
    for it. Then whole blocks are left out.
    """
    neighbours, rng = pipeline.neighbours(), np.random.default_rng(0)
    points, blocks = neighbours.point_of_row, np.arange(len(neighbours.point_of_row))
    some = np.arange(0, len(points) - 1, 1 + len(points) // 1000)
    is_next = (neighbours.positions[points[some], 1:] == points[some + 1, None]).any(axis=1)
    # Along a mere curve, sorting the rows would do that too.
    is_curve = inverse_dimensions(neighbours.distances[points[some]]).mean() * CURVE > 1
    if (
        is_next.sum() > _IN_ORDER * len(some)
        and len(points) > _RESAMPLES * neighbours.k
        and not is_curve
    ):
        blocks = blocks // (_BLOCK * neighbours.k)
    turns = rng.permuted(np.tile(np.arange(_RESAMPLES), (blocks[-1] + 1, 1)), axis=1)[blocks]
    kept = [np.flatnonzero(turn < round(_SHARE_KEPT * _RESAMPLES)) for turn in turns.T]
    return [rows if len(rows) > 1 else np.arange(len(points)) for rows in kept]


def _refit(pipeline: Pipeline, rows: Ints) -> MapperGraph:
    values = pipeline.features.values[rows]
    if pipeline.settings["metric"] == "precomputed":
        values = values[:, rows]
    lens = replace(pipeline.lens, values=pipeline.lens.values[rows])
    return Pipeline(Features(values), lens, pipeline.settings, pipeline.unfolds).graph()


def _images(graph: MapperGraph, rows: Ints, other: MapperGraph) -> Ints:
    """For each node, the most similar one of `other`, or -1."""
    held = graph.membership[:, rows]
    match = (held @ other.membership.T).tocoo()
    match.data = _jaccard(match.data, held.sum(axis=1)[match.row], other.node_sizes[match.col])
    return np.where(match.sum(axis=1) > 0, np.ravel(match.argmax(axis=1)), -1)


def _forks(graph: MapperGraph) -> Ints:
    return np.flatnonzero(np.bincount(graph.edges[main_edges(graph)].ravel()) > 2)


def _forks_return(held: csr_array, other: MapperGraph) -> Bools:
    """Whether most of each one's rows are still near a fork."""
    is_near = np.zeros(other.n_nodes, bool)
    is_near[_forks(other)] = True
    for _ in range(_FORK_PLAY):
        is_near[other.edges[is_near[other.edges].any(axis=1)]] = True
    return np.asarray(held @ (is_near @ other.membership > 0) > _SAME_PART * held.sum(axis=1))


def _contacts_return(graph: MapperGraph, rows: Ints, other: MapperGraph) -> Bools:
    """Whether the branches that hold most of each side's rows still touch, or are now joined."""
    if not len(graph.contacts):
        return np.zeros(0, bool)
    held = (rows_held(each, [b.nodes for b in branches(each)]) for each in (graph, other))
    image = np.ravel((next(held)[:, rows] @ next(held).T).argmax(axis=1))
    ours = image[node_branches(graph)[graph.contacts]]
    theirs = node_branches(other)[np.vstack([other.contacts, other.edges])]
    return np.isin(pair_keys(ours), pair_keys(theirs[theirs[:, 0] != theirs[:, 1]]))


def _kinds_return(graph: MapperGraph, held: csr_array, rows: Ints, other: MapperGraph) -> Bools:
    """Whether one branch of `other` holds much the same rows."""
    return _has_twin(held, rows_held(other, [each.nodes for each in branches(other)]), _SAME_PART)


def _grouped(labels: Ints) -> list[Ints]:
    return np.split(np.argsort(labels, kind="stable"), offsets(np.bincount(labels))[1:-1])


def _columns(matrix: csr_array, row: int) -> Ints:
    return np.asarray(matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]])


def _jaccard(shared: Any, first: Any, second: Any) -> Any:
    return shared / np.maximum(first + second - shared, 1e-12)


def _has_twin(ours: csr_array, theirs: csr_array, least: float) -> Bools:
    """For each of our sets of rows, whether one of theirs is much the same."""
    shared = (ours @ theirs.T).tocoo()
    match = _jaccard(shared.data, ours.sum(axis=1)[shared.row], theirs.sum(axis=1)[shared.col])
    return np.isin(np.arange(ours.shape[0]), shared.row[match > least])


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
    like_any, like_a_pair = (
        _has_twin(held, rows_held(other, each), _SAME_COMPONENT) for each in (theirs, pairs)
    )
    return np.where([len(loop.nodes) == 2 for loop in cycles], like_any, like_a_pair)


def _loops_return(
    cycles: list[Loop], graph: MapperGraph, rows: Ints, other: MapperGraph, images: Ints
) -> Bools:
    """Whether each cycle, traced through the most similar nodes of `other`, is still a loop."""
    if not cycles:
        return np.zeros(0, bool)
    import networkx as nx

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
        steps = [(int(images[n]), edge) for n, edge in zip(*loop, strict=True) if images[n] >= 0]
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

"""Drop each node whose rows are all in a neighbour, so that no row is drawn as a flare by itself.

The neighbour takes over the node's edges, which keeps the graph's components and loops.
"""

from dataclasses import replace

import numpy as np

from .arrays import Ints
from .cluster.nodes import Nodes
from .nerve import Edges


def contract(nodes: Nodes, edges: Edges, fills_triangles: bool) -> tuple[Nodes, Edges]:
    """Where triangles are not filled, a node stays if two of its neighbours are neighbours."""
    held = nodes.rows
    sizes = np.diff(held.indptr)
    if not (edges.shared == sizes[edges.ends].min(axis=1, initial=len(held.indices))).any():
        return nodes, edges

    def overlap(first: int, second: int) -> tuple[int, float]:
        """The rows that two nodes share, and their weight in the earlier one."""
        ours, theirs = (slice(*held.indptr[node : node + 2]) for node in sorted((first, second)))
        at = np.intersect1d(held.indices[ours], held.indices[theirs], True, True)[1]
        return len(at), held.data[ours][at].sum()

    # For each node, the number of the edge to each neighbour.
    around: list[dict[int, int]] = [{} for _ in sizes]
    for number, (first, second) in enumerate(edges.ends.tolist()):
        around[first][second] = around[second][first] = number
    has_parallel = np.zeros(len(sizes), bool)
    has_parallel[edges.ends[list(edges.parallel_rows or ())]] = True
    ends, shared, weights = (each.tolist() for each in edges[:3])
    is_kept = np.ones(len(sizes), bool)
    for node in np.argsort(sizes, kind="stable").tolist():
        mine = around[node]
        hosts = (other for other, edge in mine.items() if shared[edge] == sizes[node])
        host = next(
            (h for h in hosts if fills_triangles or mine.keys().isdisjoint(around[h])), None
        )
        if host is None or has_parallel[node]:
            continue
        is_kept[node] = False
        for other, edge in mine.items():
            del around[other][node]
            if other != host and other not in around[host]:
                around[host][other] = around[other][host] = len(ends)
                # The host shares no more rows if it is a copy, or if they were all shared.
                is_copy = sizes[host] == sizes[node] or shared[edge] == sizes[other]
                ends.append(sorted((host, other)))
                shared.append(shared[edge] if is_copy else overlap(host, other)[0])
                weights.append(0.0)

    pairs: Ints = np.array(ends, np.int64)
    order = np.lexsort(pairs.T[::-1])
    order = order[is_kept[pairs[order]].all(axis=1)]
    for edge in order[order >= len(edges.ends)].tolist():
        weights[edge] = overlap(*ends[edge])[1]
    old_rows = edges.parallel_rows or {}
    parallel_rows = {
        new: old_rows[old] for new, old in enumerate(order.tolist()) if old in old_rows
    }
    kept = np.flatnonzero(is_kept)
    return (
        replace(
            nodes,
            ids=tuple(nodes.ids[node] for node in kept),
            sets=nodes.sets[kept],
            of_rows=nodes.of_rows[:, kept],
        ),
        Edges(
            (np.cumsum(is_kept) - 1)[pairs[order]],
            np.array(shared)[order],
            np.array(weights)[order],
            parallel_rows,
        ),
    )

"""What keeps a picture the same way up from one resolution to the next.

Node numbers change with every setting, but rows stay. So each free choice in a layout (which arm
of a loop is on top, which component comes first) is made from the rows.
"""

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Bools, Floats, Ints
from ...forest import component_labels
from ...graph import MapperGraph

ASPECT = 2.0  # width over height of a notebook's picture
_CONTACT = 0.2  # rows that a contact pulls like


def depths(graph: MapperGraph) -> Floats:
    """How far down each node lies along the data's main direction across the lens."""
    return graph.node_means(np.arange(graph.n_rows) if graph.across is None else -graph.across)


def ranked_components(graph: MapperGraph, depth: Floats) -> Ints:
    """Each node's component, contacts included, from the largest. Those alike go by depth."""
    labels = component_labels(graph.n_nodes, np.vstack([graph.edges, graph.contacts]))
    # Node sizes would count a row once for each set that it is in, which changes with the cover.
    label_of_row = np.zeros(graph.n_rows, np.int32)
    label_of_row[graph.node_rows] = np.repeat(labels.astype(np.int32) + 1, graph.node_sizes)
    rows = np.maximum(np.bincount(label_of_row, minlength=labels.max() + 2)[1:], 1)
    mean_depth = np.bincount(labels, depth * graph.node_sizes) / np.bincount(
        labels, graph.node_sizes
    )
    size_class = np.floor(np.log(rows.max() / rows) / np.log(3.5))
    return np.asarray(np.argsort(np.lexsort((mean_depth, size_class)))[labels])


def simple_edges(graph: MapperGraph, chosen: Bools | slice = slice(None)) -> tuple[Ints, Floats]:
    """The pairs of nodes that have an edge or a contact, and the rows that each pair shares."""
    ends = np.vstack([graph.edges[chosen], graph.contacts]).T
    counts = np.r_[graph.edge_shared[chosen], np.full(len(graph.contacts), _CONTACT)]
    shared = csr_array((counts, ends), (graph.n_nodes,) * 2).tocoo()
    return np.column_stack(shared.coords).astype(np.int64), np.maximum(shared.data, _CONTACT)


def strengths(edges: Ints, shared: Floats) -> Floats:
    """Each edge's rows as a share of the heaviest edge's at each of its ends, as edges × 2."""
    heaviest = np.zeros(edges.max(initial=0) + 1)
    np.maximum.at(heaviest, edges, shared[:, None])
    return np.asarray(shared[:, None] / heaviest[edges])


def centred(values: Floats, labels: Ints) -> Floats:
    """`values` less the mean of those with the same label."""
    return np.asarray(values - (np.bincount(labels, values) / np.bincount(labels))[labels])

"""Each tool's graph of a table, at its usual settings. The peers need the "benchmark" extra."""

import random
from functools import partial

import numpy as np
from scipy.sparse import csr_array, csr_matrix, triu
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.cluster import HDBSCAN
from sklearn.decomposition import PCA

import densitymapper as dm
from densitymapper.arrays import Floats, Ints

from .scores import Found, as_found, as_nodes


def ours(X: Floats, lens: Floats | None = None) -> Found:
    return as_found(dm.DensityMapper().fit(X, lens=lens).graph_)


def _communities(X: Floats) -> tuple[Ints, csr_matrix]:
    """Leiden's, and the neighbour graph: 50 components, 15 neighbours, UMAP's weights."""
    import igraph
    from sklearn.neighbors import NearestNeighbors
    from umap.umap_ import fuzzy_simplicial_set

    X = PCA(50, random_state=0).fit_transform(X) if X.shape[1] > 50 else X
    distances, positions = NearestNeighbors(n_neighbors=15).fit(X).kneighbors(X)
    weights = fuzzy_simplicial_set(X, 15, 0, "euclidean", {}, positions, distances)[0]
    links = triu(weights).tocoo()
    graph = igraph.Graph(len(X), np.column_stack([links.row, links.col]))
    random.seed(0)
    labels = np.array(graph.community_leiden("modularity", links.data.tolist()).membership)
    starts = np.arange(len(X) + 1) * 14
    return labels, csr_matrix((np.ones(starts[-1]), positions[:, 1:].ravel(), starts), links.shape)


def _joined(labels: Ints, adjacency: csr_array) -> Found:
    return Found(as_nodes(labels), np.transpose(adjacency.nonzero()), np.empty((0, 2)), labels)


def leiden(X: Floats, lens: Floats | None = None) -> Found:
    """At resolution 1, joined by the shortest spanning tree of the communities' centres."""
    labels = _communities(X)[0]
    centres = as_nodes(labels) @ X / np.bincount(labels)[:, None]
    return _joined(labels, minimum_spanning_tree(cdist(centres, centres)))


def paga(X: Floats, lens: Floats | None = None, *, is_tree: bool) -> Found:
    """Scanpy's, on the same communities: its tree, or every connectivity over 0.1."""
    import pandas as pd
    import scanpy as sc

    labels, neighbours = _communities(X)
    cells = sc.AnnData(
        obs={"leiden": pd.Categorical(labels)}, uns={"neighbors": {"params": {"n_neighbors": 15}}}
    )
    cells.obsp["distances"] = cells.obsp["connectivities"] = neighbours
    sc.tl.paga(cells, "leiden")
    found = cells.uns["paga"]
    return _joined(
        labels, found["connectivities_tree"] if is_tree else found["connectivities"] > 0.1
    )


def kepler(X: Floats, lens: Floats | None = None) -> Found:
    """HDBSCAN on five UMAP columns, in 10 cubes of the lens with overlap 0.3."""
    import kmapper as km
    from umap import UMAP

    embedded = UMAP(n_components=5, random_state=0, n_jobs=1).fit_transform(X)
    lens = PCA(1, random_state=0).fit_transform(X) if lens is None else lens[:, None]
    parts = {"cover": km.Cover(10, 0.3), "clusterer": HDBSCAN(5, copy=True)}
    return as_found(dm.from_kmapper(km.KeplerMapper().map(lens, embedded, **parts), X, lens))


RECIPES = {
    "densitymapper": ours,
    "Leiden": leiden,
    "PAGA's tree": partial(paga, is_tree=True),
    "PAGA's graph": partial(paga, is_tree=False),
    "KeplerMapper": kepler,
}

"""KeplerMapper's class, with a faster `map` that knows the density cover."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import kmapper as km
import numpy as np
from scipy.sparse import hstack, issparse
from sklearn.cluster import DBSCAN

from ..arrays import Ints
from ..cluster.clusterers import label_with_dbscan
from ..data.features import read_features
from ..data.frames import is_anndata
from ..nerve import overlaps
from ..pipeline import Pipeline
from .dictionary import DEFAULT_CLUSTERER, links_and_simplices
from .imported import connect, read_nodes, weighted
from .kepler import DensityCover, DensityNerve

Members = dict[str, list[int]]


class KeplerMapper(km.KeplerMapper):  # type: ignore[misc]
    """`kmapper.KeplerMapper` with its own `map`. Every other method is KeplerMapper's.

    Parameters
    ----------
    verbose : int
        Above 0, `map` prints what it was given and what it made.
    """

    def map(
        self,
        lens: Any,
        X: Any = None,
        clusterer: Any = None,
        cover: Any = None,
        nerve: Any = None,
        precomputed: bool = False,
        remove_duplicate_nodes: bool = False,
    ) -> dict[str, Any]:
        """Build the graph. With KeplerMapper's own parts it is KeplerMapper's, ids included.

        Parameters
        ----------
        lens : array of rows × lens columns
        X : array, sparse matrix, table or AnnData, optional
            The rows to cluster. Without it, the lens is clustered.
        clusterer : scikit-learn clusterer or "auto", optional
            "auto" is densitymapper's default clusterer, which needs no radius. None means "auto"
            with a `DensityCover`, and otherwise KeplerMapper's `DBSCAN(0.5, min_samples=3)`.
        cover : kmapper.Cover or DensityCover, optional
            By default, `kmapper.Cover(10, 0.1)`.
        nerve : optional
            By default `kmapper.GraphNerve()`. With a `DensityCover`, the default gives the graph
            that `DensityMapper` would.
        precomputed : bool
            Whether X is a square matrix of distances.
        remove_duplicate_nodes : bool
            Merge nodes that hold the same rows.

        Returns
        -------
        KeplerMapper's dictionary of nodes, links, simplices and meta_data.
        """
        started = datetime.now()
        if isinstance(clusterer, str) and clusterer != "auto":
            raise ValueError(f"clusterer must be a clusterer, 'auto' or None; got {clusterer!r}.")
        self.cover = cover = cover or km.Cover(n_cubes=10, perc_overlap=0.1)
        X = lens if X is None else read_features(X).values if is_anndata(X) else X
        if self.verbose > 0:
            print(f"Mapping on data shaped {X.shape} using lens shaped {lens.shape}\n")
        numbered = np.c_[np.arange(lens.shape[0]), lens]
        if isinstance(cover, DensityCover):
            cover.measure(X, precomputed)
            clusterer = clusterer or "auto"
        else:
            clusterer, nerve = clusterer or DBSCAN(0.5, min_samples=3), nerve or km.GraphNerve()
        is_auto = isinstance(clusterer, str)

        n_cubes = len(list(cover.fit(numbered)))
        if self.verbose > 0:
            print(f"Creating {n_cubes} hypercubes.")
        edges, least = None, nerve.min_intersection if nerve else 1
        is_own_nerve = nerve is None or (is_auto and isinstance(nerve, DensityNerve))
        settings = (
            {"nerve": nerve.nerve if nerve else "auto", "min_intersection": least}
            if is_own_nerve
            else {}
        )
        nodes: Members
        if is_auto:
            pipeline = _default_pipeline(cover, numbered, X, precomputed).but(**settings)
            found, edges = pipeline.nerve()
            members = np.split(found.rows.indices, found.rows.indptr[1:-1])
            nodes = defaultdict(
                list, zip(found.ids, (rows.tolist() for rows in members), strict=False)
            )
        else:
            nodes = _nodes(_sets(cover, numbered), X, clusterer, precomputed)
        if remove_duplicate_nodes:
            count, nodes = len(nodes), self._remove_duplicate_nodes(nodes)
            edges = edges if len(nodes) == count else None
        if is_own_nerve:
            if edges is None:
                pipeline = pipeline if is_auto else cover.pipeline.but(**settings)
                read = weighted(read_nodes(nodes, len(numbered)), pipeline, "")
                read, edges = pipeline.contracted(read, connect(read, pipeline))
                nodes = defaultdict(list, {node: nodes[node] for node in read.ids})
            links, simplices = links_and_simplices(tuple(nodes), edges.ends)
        else:
            edges, (links, simplices) = None, _compute(nerve, nodes, len(numbered))
        if isinstance(cover, DensityCover) and (edges or not isinstance(nerve, DensityNerve)):
            cover.remember(nodes, links, edges)

        graph = {
            "nodes": nodes,
            "links": links,
            "simplices": simplices,
            "meta_data": {
                "projection": self.projection or "custom",
                "n_cubes": cover.n_cubes,
                "perc_overlap": cover.perc_overlap,
                "clusterer": DEFAULT_CLUSTERER if is_auto else str(clusterer),
                "scaler": str(self.scaler),
                "nerve_min_intersection": least,
            },
            "meta_nodes": defaultdict(list),
        }
        if self.verbose > 0:
            self._summary(graph, str(datetime.now() - started))
        return graph


def _is_grid(cover: Any) -> bool:
    return type(cover) in (km.Cover, km.CubicalCover)


def _sets(cover: Any, numbered: Any) -> list[Ints]:
    """The rows of each set that `cover.transform` gives."""
    if not _is_grid(cover):
        return [cube[:, 0].astype(int) for cube in cover.transform(numbered)]
    columns = numbered[:, 1:].T.copy()
    centres = np.reshape(cover.centers_, (*np.broadcast_to(cover.n_cubes, len(columns)), -1))

    def split(rows: Ints, centres: Any, column: int) -> Iterator[Ints]:
        """One column at a time, so that no row is compared with every cube."""
        values, radius = columns[column][rows], cover.radius_[column]
        for inner in centres:
            centre = inner.flat[column]
            inside = rows.compress((values >= centre - radius) & (values <= centre + radius))
            if len(inside):
                yield from split(inside, inner, column + 1) if inner.ndim > 1 else [inside]

    return list(split(np.arange(len(numbered)), centres, 0))


def _nodes(sets: list[Ints], X: Any, clusterer: Any, precomputed: bool) -> Members:
    # KeplerMapper adds a column of row numbers and drops it again, which sets X's type.
    numbers = np.arange(X.shape[0] if hasattr(X, "shape") else len(X))[:, None]
    if issparse(X):
        values = hstack([numbers, X], format="csr")[:, 1:]
    else:
        values = np.ascontiguousarray(np.c_[numbers, X][:, 1:])
    sizes = map(clusterer.get_params().get, ("n_clusters", "min_cluster_size", "min_samples"))
    smallest = next((size for size in sizes if size and isinstance(size, int)), 2)
    large = {cube: rows for cube, rows in enumerate(sets) if len(rows) >= smallest}

    is_plain = not (precomputed or issparse(X)) and values.dtype.kind in "if"
    known: list[Ints | None] = [None] * len(large)
    if is_plain and np.isfinite(values).all():
        known = label_with_dbscan(clusterer, values.astype(float, copy=False), [*large.values()])
    nodes: Members = defaultdict(list)
    for (cube, rows), found in zip(large.items(), known, strict=True):
        if found is None:
            found = clusterer.fit_predict(values[rows][:, rows] if precomputed else values[rows])
        order = np.argsort(found, kind="stable")
        labels = np.asarray(found)[order]
        starts = np.flatnonzero(np.r_[True, labels[1:] != labels[:-1]])
        for label, members in zip(labels[starts], np.split(rows[order], starts[1:]), strict=True):
            if label != -1 and not np.isnan(label):
                nodes[f"cube{cube}_cluster{int(label)}"] = members.tolist()
    return nodes


def _default_pipeline(cover: Any, numbered: Any, X: Any, precomputed: bool) -> Pipeline:
    if _is_grid(cover):
        limits = np.column_stack(cover.bounds_)
        cover = DensityCover(
            None, cover.n_cubes, cover.perc_overlap, limits=limits, widening="none"
        )
        cover.measure(X, precomputed)
        cover.fit(numbered)
    elif not isinstance(cover, DensityCover):
        raise ValueError(
            f"clusterer='auto' needs a kmapper.Cover or a DensityCover; got {cover!r}."
        )
    pipeline: Pipeline = cover.pipeline.but(clusterer=None)
    return pipeline


def _compute(nerve: Any, nodes: Members, n_rows: int) -> Any:
    if type(nerve) is not km.GraphNerve or nerve.min_intersection <= 0:
        return nerve.compute(nodes)
    read = read_nodes(nodes, n_rows)
    return links_and_simplices(read.ids, overlaps(read, int(np.ceil(nerve.min_intersection))).ends)

"""Each peer, set to KeplerMapper's cover and given the workload's DBSCAN.

Each function imports its own library, since no one environment holds them all.
"""

from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.cluster import DBSCAN

from .workloads import MIN_SAMPLES, Workload

# The rows of each node, and the edges as pairs of those keys.
Graph = tuple[Mapping[Any, Any], Iterable[Iterable[Any]]]


class Job(NamedTuple):
    build: Callable[[], Any]  # what is timed
    read: Callable[[Any], Graph] | None = None  # None if the graph is not meant to be the same


def dbscan(case: Workload) -> DBSCAN:
    return DBSCAN(case.eps, min_samples=MIN_SAMPLES)


def read_kepler(graph: dict[str, Any]) -> Graph:
    return graph["nodes"], [(a, b) for a, ends in graph["links"].items() for b in ends]


def kepler_mapper(case: Workload) -> Job:
    import kmapper as km

    def build() -> Any:
        cover = km.Cover(case.n_cubes, case.perc_overlap)
        return km.KeplerMapper().map(case.lens, case.X, clusterer=dbscan(case), cover=cover)

    return Job(build, read_kepler)


def _grid(case: Workload) -> tuple[Any, Any]:
    """KeplerMapper's interval centres (n_cubes × lens columns) and widths."""
    low, step = case.lens.min(axis=0), np.ptp(case.lens, axis=0) / case.n_cubes
    return low + np.outer(np.arange(case.n_cubes) + 0.5, step), step / (1 - case.perc_overlap)


def zen_mapper(case: Workload) -> Job:
    import zen_mapper as zen

    centres, widths = _grid(case)

    def cover(lens: Any) -> Any:
        return zen.rectangular_cover(np.array(list(product(*centres.T))), widths, lens)

    return Job(
        lambda: zen.mapper(case.X, case.lens, cover, zen.sk_learn(dbscan(case)), dim=1),
        lambda result: (dict(enumerate(result.nodes)), result.nerve[1]),
    )


def gudhi(case: Workload) -> Job:
    from gudhi.cover_complex import MapperComplex

    columns = case.lens.shape[1]
    mapper = MapperComplex(
        resolutions=[case.n_cubes] * columns,
        gains=[case.perc_overlap] * columns,
        clustering=dbscan(case),
    )

    def read(fitted: Any) -> Graph:
        edges = [ends for ends, _ in fitted.simplex_tree_.get_skeleton(1) if len(ends) == 2]
        return {node: info["indices"] for node, info in fitted.node_info_.items()}, edges

    return Job(lambda: mapper.fit(case.X, filters=case.lens), read)


def giotto_tda(case: Workload) -> Job:
    from gtda.mapper import CubicalCover, make_mapper_pipeline
    from sklearn.preprocessing import FunctionTransformer

    centres, widths = _grid(case)

    class Overhanging(CubicalCover):  # type: ignore[misc]
        def fit_transform(self, X: Any, y: Any = None) -> Any:
            ends = np.array([centres[0] - widths / 2, centres[-1] + widths / 2])
            return self.fit(ends).transform(X)

    pipeline = make_mapper_pipeline(
        filter_func=FunctionTransformer(lambda X: case.lens),
        cover=Overhanging(n_intervals=case.n_cubes, overlap_frac=case.perc_overlap),
        clusterer=dbscan(case),
        n_jobs=-1,
        parallel_backend_prefer="threads",
    )

    def read(graph: Any) -> Graph:
        # It keeps each set's noise as a node.
        nodes = {v.index: v["node_elements"] for v in graph.vs if v["partial_cluster_label"] >= 0}
        return nodes, [ends for ends in graph.get_edgelist() if set(ends) <= nodes.keys()]

    return Job(lambda: pipeline.fit_transform(case.X), read)


def tda_mapper(case: Workload) -> Job:
    from tdamapper.core import mapper_graph
    from tdamapper.cover import CubicalCover

    cover = CubicalCover(case.n_cubes, case.perc_overlap, algorithm="standard")
    return Job(
        lambda: mapper_graph(case.X, case.lens, cover, dbscan(case), n_jobs=-1),
        lambda graph: (dict(graph.nodes(data="ids")), graph.edges),
    )


class InOriginalUnits(BaseEstimator):  # type: ignore[misc]
    """Undoes temporal-mapper's standardising, so that DBSCAN's radius keeps its meaning."""

    def __init__(self, clusterer: Any, scale: Any) -> None:
        self.clusterer, self.scale = clusterer, scale

    def fit(self, X: Any) -> Any:
        return self.clusterer.fit(X * self.scale)


def temporal_settings(case: Workload) -> dict[str, Any]:
    """Its overlap is a share of the step, not of the interval: twice ours gives our radius."""
    clusterer = InOriginalUnits(dbscan(case), case.X.std(axis=0))
    return {"clusterer": clusterer, "n_slices": case.n_cubes, "overlap": 2 * case.perc_overlap}


def temporal_mapper(case: Workload) -> Job:
    from temporalmapper import Mapper

    mapper = Mapper(n_neighbors=15, **temporal_settings(case))
    return Job(lambda: mapper.fit(np.c_[case.X, case.lens]))

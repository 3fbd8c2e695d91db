"""The ways of running densitymapper that the speed report times."""

from copy import copy
from typing import Any

import densitymapper as dm
from densitymapper.datasets import GRID

from .peers import Graph, Job, dbscan, read_kepler
from .workloads import Workload


def same_work(case: Workload) -> Job:
    mapper = dm.DensityMapper(
        case.n_cubes, case.perc_overlap, widening="none", clusterer=dbscan(case), nerve="full"
    )

    def read(graph: dm.MapperGraph) -> Graph:
        return {node: graph.rows(node) for node in range(graph.n_nodes)}, graph.edges.tolist()

    return Job(lambda: mapper.fit(case.X, lens=case.lens).graph_, read)


def _fit(case: Workload) -> dm.DensityMapper:
    return dm.DensityMapper(case.n_cubes, case.perc_overlap).fit(case.X, lens=case.lens)


def default_fit(case: Workload) -> Job:
    return Job(lambda: _fit(case))


def update(case: Workload) -> Job:
    fitted = _fit(case._replace(n_cubes=case.n_cubes - 1))
    return Job(lambda: copy(fitted).update(n_cubes=case.n_cubes))


def plug_in(case: Workload) -> Job:
    import kmapper as km

    def build() -> Any:
        cover = dm.DensityCover(case.X, case.n_cubes, case.perc_overlap, widening="none")
        parts = {"clusterer": dbscan(case), "cover": cover, "nerve": cover.nerve("full")}
        return km.KeplerMapper().map(case.lens, case.X, **parts)

    return Job(build, read_kepler)


def subclass(case: Workload) -> Job:
    import kmapper as km

    def build() -> Any:
        cover = km.Cover(case.n_cubes, case.perc_overlap)
        return dm.KeplerMapper().map(case.lens, case.X, clusterer=dbscan(case), cover=cover)

    return Job(build, read_kepler)


def sweep(case: Workload) -> Job:
    fitted = _fit(case)
    n_cubes, overlaps = (sorted(set(values)) for values in zip(*GRID, strict=True))
    return Job(lambda: fitted.sweep(n_cubes, overlaps))

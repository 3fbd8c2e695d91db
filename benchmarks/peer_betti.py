"""The peers' Betti numbers over a grid of settings, in the peers' own environments.

Both join only consecutive intervals when the overlap is under a half, so their graphs have no
triangles to fill, and every independent cycle counts as a loop.
"""

from typing import Any

import networkx as nx
import numpy as np

from .peers import kepler_mapper, read_kepler, temporal_settings
from .workloads import load

Grid = list[tuple[int, float]]
TEMPORAL_NEIGHBOURS = 50


def on_each(function: str, paths: list[str], grid: Grid) -> list[list[tuple[int, int]]]:
    return [{"kepler": kepler, "temporal": temporal}[function](path, grid) for path in paths]


def _betti(graph: nx.Graph) -> tuple[int, int]:
    components = nx.number_connected_components(graph)
    return components, graph.number_of_edges() - len(graph) + components


def kepler(path: str, grid: Grid) -> list[tuple[int, int]]:
    case, found = load(path), []
    for n_cubes, overlap in grid:
        job = kepler_mapper(case._replace(n_cubes=n_cubes, perc_overlap=overlap))
        nodes, edges = read_kepler(job.build())
        graph = nx.Graph(edges)
        graph.add_nodes_from(nodes)
        found.append(_betti(graph))
    return found


def temporal(path: str, grid: Grid) -> list[tuple[int, int]]:
    from temporalmapper import Mapper

    case, found = load(path), []
    densities = {}

    class Remembering(Mapper):  # type: ignore[misc]
        """The density does not depend on n_slices, and takes most of the time."""

        def _compute_density(self, data: Any, time: Any) -> None:
            if self.overlap not in densities:
                densities[self.overlap] = super()._compute_density(data, time)
            self.density_ = densities[self.overlap]

    for n_cubes, overlap in grid:
        mapper = Remembering(
            n_neighbors=min(TEMPORAL_NEIGHBOURS, len(case.X) // 2),
            kernel=_square,
            **temporal_settings(case._replace(n_cubes=n_cubes, perc_overlap=overlap)),
        )
        found.append(_betti(mapper.fit(np.c_[case.X, case.lens]).graph_.to_undirected()))
    return found


def _square(centre: float, time: float, density: float, width: float, params: Any) -> int:
    """Its default kernel, without NumPy's cost on scalars: it is called for each row and slice."""
    return 1 if abs(time - centre) < width / density else 0

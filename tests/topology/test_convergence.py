import numpy as np
import pytest

import densitymapper as dm
from benchmarks.convergence import SPACES, WIDENINGS, measure
from densitymapper.datasets import ring


@pytest.mark.parametrize("name", SPACES)
def test_the_diagram_approaches_the_reeb_diagram(name):
    sizes = (1_000, 4_000, 16_000)
    steps = [[measure(SPACES[name], rows, seed) for seed in range(3)] for rows in sizes]
    for widening in WIDENINGS:
        # Plain Mapper tears at a chance gap now and then, so take the median over samples.
        found = [[sample[widening] for sample in step] for step in steps]
        resolutions, distances = np.median(found, axis=1).T
        assert (np.diff(resolutions) < 0).all()
        assert (np.diff(distances) <= 0).all()
        assert distances[-1] < min(0.6 * distances[0], resolutions[-1])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("nerve", "edges"), [("adjacent", 1), ("multi", 2)])
def test_a_circle_under_two_intervals(nerve, edges, seed):
    X = ring(np.random.default_rng(seed), 1000, 1, (0, 0), 0.02)
    graph = dm.DensityMapper(2, nerve=nerve).fit(X, lens=X[:, 0]).graph_
    assert (graph.n_nodes, graph.n_edges) == (2, edges)
    assert graph.betti == (1, edges - 1)
    assert len(graph.persistence()["Ext1"]) == edges - 1


@pytest.mark.parametrize("n_cubes", [5, 20, 60])
@pytest.mark.parametrize("overlap", [0.02, 0.3])
def test_the_multinerve_adds_no_loop_to_a_filled_square(n_cubes, overlap):
    X = np.random.default_rng(0).uniform(size=(5000, 2))
    mapper = dm.DensityMapper(n_cubes, overlap).fit(X, lens=X[:, 0])
    adjacent = mapper.graph_
    assert mapper.update(nerve="multi").graph_.betti == adjacent.betti
    assert adjacent.betti == (1, 0)

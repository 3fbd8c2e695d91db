from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

import densitymapper as dm
from densitymapper.datasets import ring
from densitymapper.topology.branches import rows_held
from densitymapper.topology.loops import loops
from densitymapper.tuning.support import _branches_return, _short_loops_return, node_support


def of_kind(supports, kind):
    return [each for each in supports if each.kind == kind]


@pytest.mark.parametrize("seed", range(20))
def test_each_loop_is_a_cycle_and_they_are_as_many_as_betti_says(random_graph, random_nerve, seed):
    for graph in (random_graph(seed), random_nerve(seed)):
        found = loops(graph)
        assert len(found) == graph.betti[1]
        for nodes, edges in found:
            steps = [sorted(pair) for pair in pairwise([*nodes, nodes[0]])]
            assert graph.edges[edges].tolist() == steps


def test_real_rings_come_back():
    rings = dm.datasets.rings()
    mapper = dm.DensityMapper("auto").fit(rings.X, lens=rings.lens)
    supports = mapper.support()
    assert [each.support >= 0.8 for each in of_kind(supports, "component")] == [True, True]
    assert [each.support >= 0.8 for each in of_kind(supports, "loop")] == [True, True]
    for each in supports:
        np.testing.assert_array_equal(each.rows, mapper.graph_.rows(each.nodes))


def test_a_loop_that_hangs_on_three_rows_does_not():
    angles = np.r_[np.linspace(2.0, 2 * np.pi + 1.2, 2000), 1.4, 1.6, 1.8]
    X = np.c_[np.cos(angles), np.sin(angles)]
    mapper = dm.DensityMapper(3, widening="none", clusterer=DBSCAN(0.25, min_samples=1))
    supports = mapper.fit(X, lens=X[:, 0]).support()
    (loop,), (component,) = of_kind(supports, "loop"), of_kind(supports, "component")
    assert loop.support < 0.7
    assert component.support == 1


def test_an_arm_of_five_rows_does_not():
    x = np.linspace(0, 3, 600)
    X = np.c_[x, np.zeros(600)]
    X = np.r_[X, np.c_[np.linspace(1.9, 2.6, 5), np.linspace(0.1, 0.7, 5)]]
    mapper = dm.DensityMapper(6, widening="none", clusterer=DBSCAN(0.25, min_samples=2))
    supports = mapper.fit(X, lens=X[:, 0]).support()
    branches = of_kind(supports, "branch")
    assert [each.support for each in branches[:2]] == [1, 1]
    assert branches[2].rows.min() >= 600
    assert branches[2].support < 0.8
    assert node_support(mapper.graph_, supports)[branches[2].nodes[0]] == branches[2].support


@pytest.mark.parametrize(
    "settings", [{"nerve": "full"}, {"metric": "precomputed"}, {"n_cubes": 2, "nerve": "multi"}]
)
def test_a_circle_comes_back_under_other_settings(settings):
    X = ring(np.random.default_rng(0), 800, 1, (0, 0), 0.02)
    data = cdist(X, X) if "metric" in settings else X
    mapper = dm.DensityMapper(**{"n_cubes": 8} | settings).fit(data, lens=X[:, 0])
    assert [each.support >= 0.8 for each in of_kind(mapper.support(), "loop")] == [True]


def test_rows_keep_their_positions_when_only_some_are_fitted():
    rings = dm.datasets.rings()
    outer = np.flatnonzero(np.hypot(*rings.X.T) > 1)
    steps = []
    mapper = dm.DensityMapper(10).fit(rings.X, lens=rings.lens, rows=outer)
    (component,) = of_kind(mapper.support(lambda *step: steps.append(step)), "component")
    np.testing.assert_array_equal(component.rows, outer)
    assert component.support >= 0.8
    assert steps[0][0] == 0 < steps[-1][0] == steps[-1][1]


def test_an_arm_that_becomes_part_of_a_path_has_not_come_back(graph_of):
    """The large arm's rows are still most of their nodes in the path, but it has no end there."""
    trunk, arm, thin = [range(10), range(8, 20)], [range(18, 40)], [[19, 40, 41], range(41, 60)]
    fork = graph_of(trunk + arm + thin, [(0, 1), (1, 2), (1, 3), (3, 4)], np.arange(60))
    path = graph_of([*trunk, range(18, 42), thin[1]], [(0, 1), (1, 2), (2, 3)], np.arange(60))
    held = rows_held(fork, [branch.nodes for branch in fork.branches()])
    assert _branches_return(fork, held, np.arange(60), fork).all()
    back = _branches_return(fork, held, np.arange(60), path)
    assert [each.nodes.tolist() for each in fork.branches() if not back[each.number]] == [[2]]


def test_a_loop_comes_back_under_a_fine_cover():
    X = ring(np.random.default_rng(0), 3000, 1, (0, 0), 0.03)
    supports = dm.DensityMapper(64).fit(X, lens=X[:, 0]).support()
    assert [each.support >= 0.8 for each in of_kind(supports, "loop")] == [True]


def test_a_loop_of_two_nodes_is_the_same_as_one_of_four(graph_of):
    two = graph_of([range(6), range(4, 10)], [(0, 1), (0, 1)], range(10))
    four = graph_of(
        [range(4), [3, 4, 6], [3, 5, 6], range(6, 10)], [(0, 1), (0, 2), (1, 3), (2, 3)], range(10)
    )
    path = graph_of([range(6), range(4, 10)], [(0, 1)], range(10))
    for graph, other, expected in ((two, four, True), (four, two, True), (two, path, False)):
        (loop,) = loops(graph)
        held = rows_held(graph, [np.array(loop.nodes)])
        assert _short_loops_return([loop], held, other).tolist() == [expected]

import numpy as np
import pytest

import densitymapper as dm
from densitymapper.datasets import torus
from densitymapper.topology.reeb import reeb_distance


def test_the_resolution_of_a_plain_cover_is_its_interval_length():
    X = np.linspace(0, 7, 7001)[:, None]
    graph = dm.DensityMapper(10, 0.3, widening="none").fit(X, lens=X[:, 0]).graph_
    assert graph.resolution == pytest.approx(1, abs=0.002)


def test_the_resolution_counts_the_widening():
    X, lens, *_ = dm.datasets.rings()
    mapper = dm.DensityMapper(40).fit(X, lens=lens)
    graph = mapper.graph_
    spans = [np.ptp(lens[graph.rows(node)]) for node in range(graph.n_nodes)]
    assert graph.resolution >= max(spans) > mapper.update(widening="none").graph_.resolution


def test_without_a_cover_the_resolution_comes_from_the_nodes(graph_of):
    assert graph_of([{0, 1}, {1, 2}], [(0, 1)], [0, 1, 3.5]).resolution == 2.5
    assert graph_of([], [], [0.0]).resolution == 0


def test_noise_is_told_from_a_missed_loop(valued):
    # A ring of unit steps from 0 up to 20 and back, and one chord that closes a triangle.
    values = np.r_[0:21, 19:0:-1].astype(float)
    links = np.array([*((i, (i + 1) % 40) for i in range(40)), (5, 7), (7, 5), (3, 3)])
    diamond = valued([0.25, 10, 10, 20], [(0, 1), (0, 2), (1, 3), (2, 3)])
    assert reeb_distance(diamond, links, values) == (1, 1, 0.25)
    assert reeb_distance(valued([0, 20], [(0, 1)]), links, values) == (10, 1, 10)


def test_a_fine_cover_of_a_torus_reaches_the_noise_floor():
    X = torus(np.random.default_rng(0), 5000)
    mapper = dm.DensityMapper(5).fit(X, lens=X[:, 0])
    coarse, fine = mapper.reeb_distance(), mapper.update(n_cubes=80).reeb_distance()
    assert coarse.noise_floor == fine.noise_floor
    assert coarse.distance > 2 * coarse.noise_floor
    assert fine.distance == pytest.approx(fine.noise_floor, rel=0.2)


def test_one_row_is_at_no_distance():
    assert dm.DensityMapper().fit([[1.0, 2.0]]).reeb_distance() == (0, 0, 0)

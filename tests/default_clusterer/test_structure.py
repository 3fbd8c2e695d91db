"""Forks, loops and contacts are the data's own, on random families with known answers."""

import networkx as nx
import numpy as np
import pytest
from numpy.random import default_rng
from sklearn.datasets import load_digits
from sklearn.metrics import adjusted_rand_score

import densitymapper as dm
from benchmarks.hard_shapes import HARD_SHAPES, streaks_in_noise
from benchmarks.made_up import cell_cycle, cloud, differentiation, faint_topics
from benchmarks.real_data import seasons
from benchmarks.recipes import ours
from benchmarks.scores import as_found, goes_round, is_path, lasting, routes

SEEDS = range(20)


def n_ends(net):
    return sum(degree == 1 for _, degree in net.degree)


def test_a_lineage_has_its_routes_and_no_more_forks():
    trees = [differentiation(default_rng(seed)) for seed in SEEDS]
    found = [(ours(tree.X), tree) for tree in trees]
    assert np.mean([routes(graph, tree.stages, tree.edges) for graph, tree in found]) >= 0.92
    assert all(nx.is_forest(graph.network()) for graph, _ in found)
    whole = [(g.network(), nx.Graph(t.edges)) for g, t in found if nx.is_tree(g.network())]
    assert len(whole) >= 17
    assert all(n_ends(net) <= n_ends(truth) for net, truth in whole)


def test_a_cycle_is_a_ring_and_mostly_has_no_tail():
    found = [(ours(X), angles) for X, angles in map(cell_cycle, map(default_rng, SEEDS))]
    rings = [graph for graph, angles in found if goes_round(graph, angles) == 1]
    assert len(rings) >= 15
    assert sum(n_ends(graph.network()) > 0 for graph in rings) <= 3


@pytest.mark.parametrize("days", [60, 80, 100])
def test_the_year_is_a_loop(days):
    X, angles = seasons(days)
    assert goes_round(ours(X), angles) == 1


@pytest.mark.parametrize("seed", range(30))
def test_a_cloud_is_one_branch(seed):
    found = ours(cloud(default_rng(seed)))
    assert is_path(found)
    assert found.branches.max() == 0


@pytest.mark.parametrize("family", HARD_SHAPES)
def test_hard_shapes(family):
    shapes = [family(default_rng(seed)) for seed in range(10)]
    graphs = [dm.DensityMapper().fit(shape.X, lens=shape.lens).graph_ for shape in shapes]
    assert sum(g.betti == shape.betti for g, shape in zip(graphs, shapes, strict=True)) >= 8


@pytest.mark.parametrize("seed", range(5))
def test_streaks_stay_apart_in_noise(seed):
    X, streaks = streaks_in_noise(default_rng(seed))
    counts = ours(X).membership[:, streaks >= 0] @ np.eye(streaks.max() + 1)[streaks[streaks >= 0]]
    assert counts.max(axis=1).sum() > 0.9 * counts.sum()


@pytest.mark.parametrize("X", [load_digits().data, faint_topics(0).X], ids=["digits", "topics"])
@pytest.mark.parametrize("seed", range(3))
def test_dates_that_mean_nothing_change_no_branch_and_make_no_fork(X, seed):
    dates = default_rng(seed).uniform(1980, 2020, len(X))
    found = ours(X, dates)
    assert adjusted_rand_score(found.branches, ours(X).branches) > 0.99
    assert lasting(found, dates) >= 0.95
    assert max(degree for _, degree in found.network().degree) <= 2


@pytest.mark.parametrize("seed", range(5))
def test_clouds_that_only_touch_get_a_contact_and_no_edge(seed):
    rng, sides = default_rng(seed), np.repeat([0, 1], 800)
    X = rng.normal(size=(1600, int(rng.integers(6, 30))))
    X[:, 0] += 5.5 * sides
    mapper = dm.DensityMapper().fit(X)
    graph = mapper.graph_
    assert adjusted_rand_score(mapper.labels_, sides) > 0.95
    assert graph.betti == (2, 0)
    assert sorted(graph.node_table()["branch"].iloc[graph.contacts.ravel()]) == [0, 1]
    supports = {(each.kind, each.support) for each in mapper.support()}
    assert supports == {("component", 1), ("branch", 1), ("contact", 1)}


def test_clouds_that_lie_apart_have_no_contact():
    X = default_rng(0).normal(size=(600, 8)) + np.repeat([0, 9], 300)[:, None]
    graph = dm.DensityMapper().fit(X).graph_
    assert (graph.betti, len(graph.contacts)) == ((2, 0), 0)


@pytest.mark.parametrize("seed", range(3))
def test_a_real_fork_has_support(seed):
    rng = default_rng(seed)
    X = np.eye(20)[rng.integers(3, size=2400)] * rng.uniform(0, 8, (2400, 1))
    supports = dm.DensityMapper().fit(X + rng.normal(0, 0.4, X.shape)).support()
    assert [each.support >= 0.8 for each in supports if each.kind == "fork"] == [True]


@pytest.mark.parametrize("seed", range(3))
def test_a_random_walk_has_few_supported_branches(seed):
    X = default_rng(seed).normal(size=(5000, 5)).cumsum(axis=0)
    supports = dm.DensityMapper().fit(X).support()
    assert sum(each.support >= 0.8 for each in supports if each.kind == "branch") <= 3


def test_the_default_lens_runs_along_a_bent_tube():
    rng = default_rng(0)
    along = rng.uniform(0, 5, 3000)
    X = np.c_[np.cos(along), np.sin(along), np.zeros((3000, 18))] + rng.normal(0, 0.1, (3000, 20))
    graph = dm.DensityMapper().fit(X).graph_
    assert abs(np.corrcoef(graph.lens.values[:, 0], along)[0, 1]) > 0.98
    assert is_path(as_found(graph))

"""The default graph shows the groups of real data, and none where there are none."""

from functools import cache

import networkx as nx
import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import IsolationForest

import densitymapper as dm
from benchmarks.made_up import faint_topics, featureless, lineage, plain_shapes
from benchmarks.real_data import TUNED, over_time
from benchmarks.recipes import ours
from benchmarks.scores import agreement, as_found, is_path, tips

# 0.08 under Leiden's agreement, or more.
LEAST = {"wine": 0.86, "cancer": 0.9, "penguins": 0.95, "digits": 0.95, "pbmc": 0.68}


@cache
def fitted(name):
    X, labels, lens = TUNED[name]()
    return dm.DensityMapper().fit(X, lens=lens).graph_, labels


@pytest.mark.parametrize("name", LEAST)
def test_nodes_agree_with_the_labels(name):
    graph, labels = fitted(name)
    assert agreement(graph.membership, labels) >= LEAST[name]
    assert len(graph.unassigned) <= 0.005 * graph.n_rows


@pytest.mark.parametrize("name", LEAST)
def test_rows_are_not_smeared_and_no_node_is_within_a_neighbour(name):
    graph, _ = fitted(name)
    assert len(graph.node_rows) <= 2.5 * graph.n_rows
    assert (graph.edge_shared < graph.node_sizes[graph.edges].min(axis=1)).all()


def test_each_digit_has_a_branch_of_its_own_and_contacts_tie_them():
    graph, digits = fitted("digits")
    counts = np.array([np.bincount(digits[b.rows], minlength=10) for b in graph.branches()])
    is_pure = (counts.max(axis=1) >= 0.9 * counts.sum(axis=1)) & (counts.sum(axis=1) >= 40)
    assert set(counts[is_pure].argmax(axis=1)) == set(range(10))
    assert graph.betti[0] >= 6  # most digits do not run into another
    assert nx.number_connected_components(as_found(graph).network(with_contacts=True)) <= 2


def test_groups_over_time():
    X, labels, lens = over_time(TUNED["digits"](), seed=3)
    assert agreement(dm.DensityMapper().fit(X, lens=lens).graph_.membership, labels) >= 0.95


@pytest.mark.parametrize(("family", "allowed"), [(featureless, 0), (plain_shapes, 1)])
def test_one_cloud_is_one_path(family, allowed):
    clouds = {(name, seed): X for seed in (11, 12) for name, X in family(seed).items()}
    wrong = [key for key, X in clouds.items() if not is_path(ours(X))]
    assert len(wrong) <= allowed, wrong


def test_a_lineage_forks_twice():
    cases = [lineage(seed) for seed in range(11, 21)]
    graphs = [dm.DensityMapper().fit(X, lens=lens).graph_ for X, _, lens in cases]
    assert {graph.betti for graph in graphs} == {(1, 0)}
    assert [len(tips(graph)) for graph in graphs].count(4) >= 9
    scores = [agreement(g.membership, case.labels) for g, case in zip(graphs, cases, strict=True)]
    assert np.mean(scores) >= 0.83


def test_many_faint_topics_are_mostly_not_swallowed_by_one():
    cases = map(faint_topics, range(12))
    scores = [agreement(ours(X, lens).membership, topics) for X, topics, lens in cases]
    assert sum(score >= 0.6 for score in scores) >= 7


def test_a_lower_separation_keeps_more_rows():
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal(size=(1000, 3)), rng.standard_cauchy((100, 3))])
    mapper = dm.DensityMapper(15).fit(X)
    lost = [set(mapper.update(separation=s).graph_.unassigned) for s in (0, 0.3, 1, 3)]
    assert set() == lost[0] < lost[1] < lost[2] == lost[3]


def test_two_lens_columns_keep_the_flares_of_plain_mapper():
    X = load_breast_cancer().data
    lens = np.c_[IsolationForest(random_state=0).fit(X).score_samples(X), np.linalg.norm(X, axis=1)]
    settings = {"perc_overlap": 0.4, "clusterer": KMeans(2)}
    plain, ours = (
        dm.DensityMapper(15, widening=widening, **settings).fit(X, lens=lens).graph_
        for widening in ("none", "local")
    )
    assert ours.n_nodes <= 1.25 * plain.n_nodes
    assert ours.betti[0] >= 0.8 * plain.betti[0]
    numbered = np.c_[np.arange(len(X)), lens]
    sizes = [
        sum(
            len(rows) > 1
            for rows in dm.DensityCover(X, 15, 0.4, widening=w).fit_transform(numbered)
        )
        for w in ("none", "local")
    ]
    assert sizes[1] <= 1.25 * sizes[0]

"""Each stage against the definition, computed the slow way."""

from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import rankdata
from sklearn.cluster import DBSCAN

import densitymapper as dm
from densitymapper.datasets import shapes
from tests.core.compare import content

ONE_NODE_A_SET = DBSCAN(1e9, min_samples=1)


def data(seed, columns=1):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(400, 3)) * [3, 1, 0.5]
    return X, X[:, :columns] + rng.normal(0, 0.3, (400, columns))


@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("k", [5, 15])
def test_beta(columns, k):
    X, lens = data(k, columns)
    scaled = lens / lens.std(axis=0) * 0.5 * np.sqrt(X.var(axis=0).sum() / columns)
    distances = cdist(np.c_[X, scaled], np.c_[X, scaled])
    near = np.argsort(distances, axis=1)[:, : k + 1]
    away = np.take_along_axis(distances, near, axis=1)
    window = 1 + np.cos(np.pi * away / away[:, -1:])
    raw = np.ptp(lens[near], axis=1)
    expected = (raw[near] * window[:, :, None]).sum(axis=1) / window.sum(axis=1, keepdims=True)
    found = dm.DensityMapper(n_neighbors=k).fit(X, lens=lens).beta_
    np.testing.assert_allclose(found, expected, rtol=1e-4)


def distances_in_reaches(lens, beta, n, overlap, widening):
    """u, as rows × sets."""
    step = np.ptp(lens, axis=0) / n
    radius = step / (2 * (1 - overlap))
    c = {
        "none": np.ones_like(beta),
        "sigmoid": 1 + 2 / (1 + np.exp(-(beta - beta.mean(axis=0)) / beta.std(axis=0))),
    }[widening]
    cubes = np.array(list(np.ndindex(*[n] * lens.shape[1])))
    centres = lens.min(axis=0) + (cubes + 0.5) * step
    return (abs(lens[:, None] - centres) / (c * radius)[:, None]).max(axis=2), cubes


@pytest.mark.parametrize("nerve", ["adjacent", "full"])
@pytest.mark.parametrize("widening", ["sigmoid", "none"])
@pytest.mark.parametrize(("columns", "n"), [(1, 12), (2, 5)])
def test_sets_edges_and_weights(columns, n, widening, nerve):
    X, lens = data(n, columns)
    settings = {"widening": widening, "nerve": nerve, "min_intersection": 2}
    mapper = dm.DensityMapper(n, 0.3, clusterer=ONE_NODE_A_SET, **settings).fit(X, lens=lens)
    graph = mapper.graph_
    u, cubes = distances_in_reaches(lens, mapper.beta_, n, 0.3, widening)
    inside = u <= 1
    assert graph.node_sets.tolist() == np.flatnonzero(inside.any(axis=0)).tolist()
    np.testing.assert_array_equal(graph.membership.toarray().T, inside[:, graph.node_sets])

    expected = []
    for (a, i), (b, j) in combinations(enumerate(graph.node_sets), 2):
        both, either = inside[:, i] & inside[:, j], inside[:, i] | inside[:, j]
        if both.sum() >= 2 and (nerve == "full" or abs(cubes[i] - cubes[j]).max() <= 1):
            weight = (0.1 ** u[both, i] ** 2).sum()
            expected.append([a, b, both.sum(), both.sum() / either.sum(), weight])
    found = np.c_[graph.edges, graph.edge_shared, graph.edge_jaccard, graph.edge_weights]
    np.testing.assert_allclose(found, expected, rtol=1e-4)


@pytest.mark.parametrize(("n", "overlap"), [(8, 0.4), (60, 0.1)])
def test_local_widening_puts_the_neighbours_on_a_curve_in_a_common_set(n, overlap):
    lens = np.sort(np.random.default_rng(n).uniform(size=200))[:, None]
    numbered = np.c_[np.arange(200), lens]
    held = np.zeros((n, 200), bool)
    for number, rows in enumerate(dm.DensityCover(lens, n, overlap).fit_transform(numbered)):
        held[number, rows[:, 0].astype(int)] = True
    near = np.argsort(cdist(lens, lens), axis=1)[:, :16]
    # A row is in the nearest set to each neighbour, and beyond its base sets, in no other.
    tile = ((lens[:, 0] - lens.min()) / np.ptp(lens) * n).astype(int).clip(max=n - 1)
    sets = np.arange(n)[:, None]
    needed = (tile[near].min(axis=1) <= sets) & (sets <= tile[near].max(axis=1))
    base = distances_in_reaches(lens, lens, n, overlap, "none")[0].T <= 1
    np.testing.assert_array_equal(held, base | needed)


@pytest.mark.parametrize("widening", ["local", "sigmoid", "none"])
@pytest.mark.parametrize("seed", range(10))
def test_every_row_is_covered_even_without_overlap(seed, widening):
    rng = np.random.default_rng(seed)
    lens = rng.integers(0, 30, 200) * rng.uniform(0.01, 3) + rng.normal(0, 100)
    mapper = dm.DensityMapper(
        int(rng.integers(1, 40)), 0, widening=widening, clusterer=ONE_NODE_A_SET
    )
    assert not mapper.fit(rng.normal(size=(200, 2)), lens=lens).graph_.unassigned


def test_quantile_spacing_covers_the_ranks():
    X, lens = data(0)
    skewed = np.exp(lens[:, 0])
    by_quantile = dm.DensityMapper(spacing="quantile").fit(X, lens=skewed).graph_
    assert content(by_quantile) == content(dm.DensityMapper().fit(X, lens=rankdata(skewed)).graph_)


@pytest.mark.parametrize("clusterer", [None, DBSCAN(0.35)])
def test_collapsing_the_multinerve_gives_the_adjacent_nerve(clusterer):
    chain = shapes(0)["chain"]
    mapper = dm.DensityMapper(10, clusterer=clusterer, nerve="adjacent").fit(
        chain.X, lens=chain.lens
    )
    adjacent, multi = mapper.graph_, mapper.update(nerve="multi").graph_
    pairs, pair_of_edge = np.unique(multi.edges, axis=0, return_inverse=True)
    assert multi.n_edges > adjacent.n_edges
    np.testing.assert_array_equal(pairs, adjacent.edges)
    np.testing.assert_array_equal(
        np.bincount(pair_of_edge, multi.edge_shared), adjacent.edge_shared
    )
    np.testing.assert_allclose(np.bincount(pair_of_edge, multi.edge_weights), adjacent.edge_weights)
    assert [len(multi.edge_rows(edge)) for edge in range(multi.n_edges)] == list(multi.edge_shared)

from functools import cache

import numpy as np
import pytest
from sklearn.datasets import make_circles

import densitymapper as dm
from benchmarks.further_shapes import even_circle, further, small
from densitymapper.datasets import awkward, ring, score, segment, shapes

SEED = 11
further = cache(further)


def scored(shape, **settings):
    mapper = dm.DensityMapper(**settings).fit(shape.X, lens=shape.lens)
    return score(shape, lambda _, n, g: mapper.update(n_cubes=n, perc_overlap=g).graph_.betti)


@pytest.mark.parametrize(
    ("family", "nerve", "mean", "least"),
    [(shapes, "auto", 0.97, 0.9), (awkward, "auto", 0.97, 0.9), (shapes, "adjacent", 0.9, 0.7)],
)
def test_scores(family, nerve, mean, least):
    scores = {name: scored(shape, nerve=nerve) for name, shape in family(SEED).items()}
    assert np.mean(list(scores.values())) >= mean, scores
    assert min(scores.values()) >= least, scores


# Rings in such noise are right on most seeds only, so `ring_in_noise` tests them as a family.
@pytest.mark.parametrize("name", sorted(further(SEED).keys() - {"rings, 5% noise"}))
def test_further_shapes(name):
    shape = further(SEED)[name]
    graph = dm.DensityMapper().fit(shape.X, lens=shape.lens).graph_
    assert graph.betti == shape.betti
    assert len(graph.unassigned) <= (0.05 if "noise" in name else 0.005) * graph.n_rows


@pytest.mark.parametrize("name", small(SEED))
def test_small_samples(name):
    shapes = [small(seed)[name] for seed in range(SEED, SEED + 20)]
    found = [dm.DensityMapper().fit(shape.X, lens=shape.lens).graph_.betti for shape in shapes]
    # So small a sample now and then has a gap or a hole that is as clear as a real one.
    assert found.count(shapes[0].betti) >= 18


@pytest.mark.parametrize("rows", [60, 100, 150, 200])
def test_small_clean_rings(rows):
    X = np.vstack([even_circle(rows // 2), even_circle(rows // 2, 0.5)])
    assert dm.DensityMapper().fit(X).graph_.betti == (2, 2)


@pytest.mark.parametrize("name", ["noise", "tails", "far-lens"])
def test_ten_times_the_rows(name):
    parts = [awkward(seed)[name] for seed in range(10)]
    X, lens = np.vstack([p.X for p in parts]), np.hstack([p.lens for p in parts])
    assert dm.DensityMapper(30).fit(X, lens=lens).graph_.betti == parts[0].betti


@pytest.mark.parametrize("times", [3, 10, 20])
@pytest.mark.parametrize("name", ["star of sparse arms", "unequal bells", "dumbbell", "fork"])
def test_sparse_parts_do_not_become_noise_as_rows_grow(name, times):
    parts = [(shapes if name == "fork" else further)(seed)[name] for seed in range(times)]
    X = np.vstack([part.X for part in parts])
    graph = dm.DensityMapper().fit(X, lens=X[:, 0]).graph_
    assert graph.betti == parts[0].betti
    assert len(graph.unassigned) <= 0.001 * len(X)


@pytest.mark.parametrize("seed", range(3))
def test_a_sparse_band_beside_a_dense_one_is_not_noise(seed):
    rng = np.random.default_rng(seed)
    dense, sparse = (
        segment(rng, 7000, (-3, 2), (3, 2), 0.3),
        segment(rng, 200, (-3, -3), (3, -3), 0.5),
    )
    graph = dm.DensityMapper().fit(X := np.vstack([dense, sparse]), lens=X[:, 0]).graph_
    assert graph.betti == (2, 0)
    assert len(graph.unassigned) <= 3


@pytest.mark.parametrize(("columns", "spread"), [(10, 0.45), (10, 1.2), (50, 0.2), (300, 0.7)])
def test_rows_of_varied_magnitude_are_not_lost(columns, spread):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, columns)) * rng.lognormal(0, spread, (2000, 1))
    graph = dm.DensityMapper().fit(X).graph_
    assert graph.betti == (1, 0)
    assert len(graph.unassigned) <= 0.02 * len(X)


@pytest.mark.parametrize("rows", [18, 25, 100])
def test_small_clusters_stay_apart(rows):
    rng = np.random.default_rng(rows)
    X = np.vstack([rng.normal((x, y), 0.4, (rows, 2)) for x in (0, 3.2) for y in (0, 3.2)])
    graph = dm.DensityMapper().fit(X).graph_
    assert (graph.betti, len(graph.unassigned)) == ((4, 0), 0)


def test_two_circles_of_a_hundred_rows():
    X = make_circles(200, noise=0.03, factor=0.4, random_state=0)[0]
    assert dm.DensityMapper().fit(X).graph_.betti == (2, 2)


@pytest.mark.parametrize(("radius", "k"), [(0.5, 30), (0.5, 60), (1.8, 15), (2.2, 15)])
def test_a_sparse_ring_around_the_data_is_not_noise(radius, k):
    rng = np.random.default_rng(0)
    X = np.vstack([ring(rng, 3000, radius, (0, 0), 0.03), ring(rng, 400, 3, (0, 0), 0.05)])
    graph = dm.DensityMapper(n_neighbors=k).fit(X, lens=X[:, 0]).graph_
    assert (graph.betti, len(graph.unassigned)) == ((2, 2), 0)


@pytest.mark.parametrize("rows", [3400, 30_000])
def test_a_sparse_sphere_around_the_data_is_not_noise(rows):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 3))
    X *= np.where(np.arange(rows) % 9, 1, 3)[:, None] / np.linalg.norm(X, axis=1, keepdims=True)
    graph = dm.DensityMapper().fit(X + rng.normal(0, 0.04, X.shape)).graph_
    assert graph.betti == (2, 0)
    assert len(graph.unassigned) <= 3


@pytest.mark.parametrize("seed", [0, 4, 5])
def test_a_long_exact_curve_holds_at_its_chance_gaps(seed):
    X = ring(np.random.default_rng(seed), 256_000, 1, (0, 0), 0)
    assert dm.DensityMapper().fit(X, lens=X[:, 0]).graph_.betti == (1, 1)


def test_a_thin_ring_beside_a_thick_one_is_not_bridged():
    rng = np.random.default_rng(0)
    thick = ring(rng, 3000, 1, (0, 0), 0) * rng.uniform(0.6, 0.9, (3000, 1))
    X = np.vstack([thick, ring(rng, 3000, 1, (0, 0), 0.001)])
    assert dm.DensityMapper().fit(X).graph_.betti == (2, 2)


@pytest.mark.parametrize("rows", [1500, 3000, 6000])
def test_an_evenly_sampled_trajectory_keeps_its_small_loops(rows):
    time = np.linspace(0, 2 * np.pi, rows)
    X = np.column_stack([3 * time + 0.8 * np.sin(8 * time), 0.8 * np.cos(8 * time)])
    assert dm.DensityMapper().fit(X, lens=X[:, 0]).graph_.betti == (1, 8)


def test_a_far_row_is_reported_and_no_other():
    X = np.vstack([ring(np.random.default_rng(0), 1000, 1, (0, 0), 0.03), [[0, 9]]])
    graph = dm.DensityMapper().fit(X, lens=X[:, 0]).graph_
    assert graph.betti == (1, 1)
    assert list(graph.unassigned) == [1000]
    assert "outlier" in graph.unassigned[1000]

import numpy as np
import pytest
from sklearn.cluster import DBSCAN, KMeans

import densitymapper as dm
from benchmarks.scores import tips
from densitymapper.datasets import awkward, ring, rings, segment, shapes
from densitymapper.progress import report_to

X, LENS = rings()[:2]


def test_a_sweep_equals_separate_fits():
    mapper, seen = dm.DensityMapper(20).fit(X, lens=LENS), []
    sweep = mapper.sweep([10, 20, 40], [0.25], seen.append)
    graphs = [dm.DensityMapper(n, 0.25).fit(X, lens=LENS).graph_ for n in (10, 20, 40)]
    first, second = dm.bottleneck(*graphs[:2]), dm.bottleneck(*graphs[1:])
    assert [cell["n_cubes"] for cell in seen] == [10, 20, 40]
    assert list(sweep["nodes"]) == [graph.n_nodes for graph in graphs]
    assert list(zip(sweep["components"], sweep["loops"], strict=True)) == [(2, 2)] * 3
    assert list(sweep["distance"]) == [first, max(first, second), second]
    assert list(sweep["stability"]) == [1, 1, 1]
    assert sweep.to_pandas().shape == (3, len(sweep))
    assert mapper.n_cubes == 20


def test_stability_falls_where_plain_mapper_tears():
    mapper = dm.DensityMapper(20, 0.4, widening="none", clusterer=DBSCAN(0.45))
    mapper.fit(X[3000:], lens=LENS[3000:])  # the sparse ring
    sweep = mapper.sweep([10, 13, 200], [0.4])
    assert (sweep["components"][:2].tolist(), sweep["loops"][:2].tolist()) == ([1, 1], [1, 1])
    assert list(sweep["stability"]) == [1, 0.5, 0]


@pytest.mark.filterwarnings("error")
def test_a_stopped_sweep_is_silent():
    def stop(stage, fraction):
        raise KeyboardInterrupt

    mapper = dm.DensityMapper().fit(X, lens=LENS)
    with report_to(stop), pytest.raises(KeyboardInterrupt):
        mapper.sweep()
    assert len(mapper.sweep([10], [0.3])["nodes"]) == 1


@pytest.mark.parametrize("family", [shapes, awkward])
def test_auto_finds_the_right_topology(family):
    for name, shape in family(12).items():
        mapper = dm.DensityMapper("auto").fit(shape.X, lens=shape.lens)
        assert mapper.graph_.betti == mapper.auto_.betti == shape.betti, name
        assert mapper.auto_.stable_range[0] <= mapper.n_cubes_ <= mapper.auto_.stable_range[1]


def test_auto_resolves_a_loop_that_most_covers_step_over():
    rng = np.random.default_rng(0)
    arms = segment(rng, 3000, (-5, 0), (0.8, 0), 0.01), segment(rng, 3000, (1.2, 0), (5, 0), 0.01)
    points = np.vstack([*arms, ring(rng, 800, 0.2, (1, 0), 0.01)])
    mapper = dm.DensityMapper("auto", nerve="adjacent").fit(points, lens=points[:, 0])
    assert mapper.graph_.betti == (1, 1)
    assert mapper.auto_.stability < 0.5


def test_auto_resolves_a_short_flare():
    rng = np.random.default_rng(0)
    parts = segment(rng, 6000, (-5, 0), (5, 0), 0.01), segment(rng, 300, (0.9, 0), (1.2, 0.5), 0.01)
    points = np.vstack(parts)
    assert len(tips(dm.DensityMapper(10).fit(points, lens=points[:, 0]).graph_)) == 2
    assert len(tips(dm.DensityMapper().fit(points, lens=points[:, 0]).graph_)) == 3


def test_auto_is_coarse_and_says_so_when_nothing_is_stable():
    cloud = np.random.default_rng(0).normal(size=(3000, 3))
    mapper = dm.DensityMapper(clusterer=KMeans(2)).fit(cloud)
    assert (mapper.n_cubes_, mapper.auto_.is_stable) == (10, False)
    assert "coarse" in str(mapper.auto_)


@pytest.mark.parametrize("rows", [20, 150, 600])
def test_auto_makes_few_nodes_for_few_rows(rows):
    cloud = np.random.default_rng(0).normal(size=(rows, 8))
    graph = dm.DensityMapper(clusterer=KMeans(3)).fit(cloud).graph_
    assert graph.n_nodes <= min(rows, max(36, rows / 7))


@pytest.mark.parametrize("seed", range(4))
def test_auto_keeps_the_loop_of_a_small_circle(seed):
    points = ring(np.random.default_rng(seed), 60, 1, (0, 0), 0.05)
    assert dm.DensityMapper("auto").fit(points).graph_.betti == (1, 1)


@pytest.mark.parametrize(
    ("lens", "settings"),
    [(X, {}), (LENS, {"clusterer": DBSCAN(0.45)}), (LENS, {"spacing": "quantile"})],
)
def test_auto_with_other_settings(lens, settings):
    assert dm.DensityMapper("auto", **settings).fit(X, lens=lens).graph_.betti == (2, 2)


def test_auto_refuses_a_lens_and_features_that_were_swapped():
    with pytest.raises(ValueError, match="swapped"):
        dm.DensityMapper("auto").fit(X, lens=np.tile(X, 15))

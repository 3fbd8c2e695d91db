import numpy as np
import pytest
from sklearn.cluster import DBSCAN, KMeans
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import densitymapper as dm
from densitymapper.datasets import rings, torus
from densitymapper.progress import report_to
from tests.core.compare import content

X, LENS = rings()[:2]
CHOICES = {
    "n_cubes": [7, 30, "auto"],
    "perc_overlap": [0, 0.45],
    "limits": [None, (-2, 2)],
    "spacing": ["uniform", "quantile"],
    "widening": ["local", "sigmoid", "none"],
    "c_max": [1.5, 3],
    "kernel": ["gaussian", "square"],
    "n_neighbors": [8, 15],
    "metric": ["euclidean", "seuclidean"],
    "clusterer": [None, DBSCAN(0.3), DBSCAN(0.5)],
    "separation": [0, 1, 3],
    "nerve": ["adjacent", "multi", "full"],
    "min_intersection": [1, 4],
}


def stages_of(work):
    stages = set()
    with report_to(lambda stage, fraction: stages.add(stage)):
        work()
    return stages


@pytest.mark.parametrize("seed", range(3))
def test_an_update_equals_a_fresh_fit(seed):
    rng = np.random.default_rng(seed)
    mapper = dm.DensityMapper().fit(X, lens=LENS)
    for name in rng.permutation([*CHOICES, *CHOICES]).tolist():
        updated = mapper.update(**{name: CHOICES[name][rng.integers(len(CHOICES[name]))]}).graph_
        fresh = dm.DensityMapper(**mapper.get_params(deep=False)).fit(X, lens=LENS).graph_
        assert content(updated) == content(fresh)
        np.testing.assert_array_equal(updated.edge_weights, fresh.edge_weights)


def test_only_the_stages_that_a_change_touches_run():
    mapper = dm.DensityMapper(20).fit(X, lens=LENS)
    assert stages_of(lambda: mapper.update(min_intersection=2)) == set()
    assert stages_of(lambda: mapper.update(n_cubes=30)) == {"Clustering"}
    assert "Measuring density" not in stages_of(lambda: mapper.update(separation=2))
    assert "Measuring density" in stages_of(lambda: mapper.update(n_neighbors=9))


def test_an_update_sees_a_change_deep_in_a_clusterers_array():
    rng = np.random.default_rng(0)
    wide, first = rng.normal(size=(300, 600)), rng.normal(0, 0.01, (2, 600))
    second = first.copy()
    second[:, 100:500] = rng.normal(0, 0.01, (2, 400))  # a printed array leaves these out
    mapper = dm.DensityMapper(2, clusterer=KMeans(2, init=first, n_init=1)).fit(wide)
    before, changed = mapper.graph_, KMeans(2, init=second, n_init=1)
    fresh = dm.DensityMapper(2, clusterer=changed).fit(wide).graph_
    assert content(mapper.update(clusterer=changed).graph_) == content(fresh) != content(before)


@pytest.mark.parametrize("clusterer", [DBSCAN(0.3), make_pipeline(StandardScaler(), KMeans(2))])
def test_an_unchanged_clusterer_does_not_run_again(clusterer):
    mapper = dm.DensityMapper([20], limits=np.array([[-2, 2]]), clusterer=clusterer)
    mapper.fit(X, lens=LENS)
    assert stages_of(lambda: mapper.update(min_intersection=2)) == set()


def test_plain_mapper_with_a_clusterer_searches_no_neighbours():
    mapper = dm.DensityMapper(20, widening="none", clusterer=DBSCAN(0.3))
    assert stages_of(lambda: mapper.fit(X, lens=LENS)) == {"Clustering"}


def test_an_interrupted_update_leaves_the_estimator_as_it_was():
    def interrupt(stage, fraction):
        raise KeyboardInterrupt

    points = torus(np.random.default_rng(0), 20_000)
    mapper = dm.DensityMapper().fit(points)
    before = mapper.graph_
    with report_to(interrupt), pytest.raises(KeyboardInterrupt):
        mapper.update(n_neighbors=20)
    assert (mapper.graph_, mapper.n_neighbors) == (before, 15)
    assert mapper.update(n_neighbors=20).graph_.betti == (1, 1)


def test_a_lens_passed_as_y_is_pointed_out(recwarn):
    dm.DensityMapper().fit(X, (LENS > 0).astype(int))
    assert not recwarn
    with pytest.warns(UserWarning, match="use lens="):
        dm.DensityMapper().fit(X, LENS)

"""Without widening, both routes give the graph that KeplerMapper builds with its own parts."""

import kmapper as km
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans

import densitymapper as dm
from tests.inputs.samples import outline, ring

pytestmark = pytest.mark.filterwarnings("ignore:The limits given", "ignore:Number of distinct")

CLUSTERERS = [
    DBSCAN(0.5, min_samples=3),
    DBSCAN(1.0, min_samples=1),
    DBSCAN(0.8, min_samples=4, metric="manhattan"),
    AgglomerativeClustering(2),
    AgglomerativeClustering(None, distance_threshold=0.7, linkage="single"),
    KMeans(2, n_init=1, random_state=0),
]
LENSES = {
    "floats": lambda values: values,
    "float32": lambda values: values.astype(np.float32),
    "integers": lambda values: np.round(3 * values).astype(int),
    "tenths": lambda values: np.round(values, 1),
    "timestamps": lambda values: 1.7e9 + np.round(1000 * values),
    "constant": np.ones_like,
}


@st.composite
def cases(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n_columns = draw(st.integers(1, 3))

    def one_or_each(values):
        return draw(values | st.lists(values, min_size=n_columns, max_size=n_columns))

    X = rng.normal(size=(draw(st.integers(1, 150)), 3))
    if draw(st.booleans()):
        X = np.round(2 * X) / 2
    lens = LENSES[draw(st.sampled_from(list(LENSES)))](X[:, :n_columns])
    cover = {
        "n_cubes": one_or_each(st.integers(1, [15, 5, 3][n_columns - 1])),
        "perc_overlap": one_or_each(st.sampled_from([0.1, 0.25, 1 / 3, 0.5, 0.75])),
        "limits": None,
    }
    if draw(st.booleans()):
        ends = (
            np.quantile(lens, [0.1, 0.9], axis=0).T + draw(st.sampled_from([0, 1])) * np.r_[-2, 2]
        )
        cover["limits"] = np.where(rng.random(ends.shape) < 0.3, np.inf, ends).tolist()
    return X, lens, cover, draw(st.sampled_from(CLUSTERERS)), draw(st.integers(1, 3))


@settings(max_examples=120, deadline=None, derandomize=True, database=None)
@given(cases())
def test_plain_mapper_is_keplermappers(case):
    X, lens, cover, clusterer, least = case
    expected = km.KeplerMapper().map(lens, X, clusterer, km.Cover(**cover), km.GraphNerve(least))

    mapper = dm.DensityMapper(
        **cover, widening="none", nerve="full", clusterer=clusterer, min_intersection=least
    )
    assert outline(mapper.fit(X, lens=lens)) == outline(expected)

    ours = dm.DensityCover(X, **cover, widening="none")
    plugged = km.KeplerMapper().map(lens, X, clusterer, ours, ours.nerve("full", least))
    assert outline(plugged) == outline(expected)


def test_ids_and_order_are_keplermappers_where_no_cube_is_empty():
    X, clusterer = ring(), DBSCAN(0.3)
    expected = km.KeplerMapper().map(X[:, 0], X, clusterer, km.Cover(9, 0.6))
    mapper = dm.DensityMapper(9, 0.6, widening="none", nerve="full", clusterer=clusterer)
    found = mapper.fit(X, lens=X[:, 0]).graph_.to_kmapper()
    for part in ("nodes", "links", "simplices"):
        assert found[part] == expected[part]


@pytest.mark.parametrize("n_cubes", [3, 7, 10, 30])
def test_no_row_is_lost_without_overlap(n_cubes):
    X = np.linspace(0, 1, 211)[:, None]
    mapper = dm.DensityMapper(n_cubes, 0, widening="none", clusterer=DBSCAN(1, min_samples=1))
    graph = mapper.fit(X, lens=X).graph_
    assert (graph.n_nodes, len(graph.unassigned)) == (n_cubes, 0)

"""`dm.KeplerMapper`, against the class that it extends."""

import kmapper as km
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_matrix
from sklearn.cluster import DBSCAN, KMeans
from sklearn.metrics import pairwise_distances

import densitymapper as dm
from tests.inputs.samples import outline, ring
from tests.kepler.test_parity import cases

pytestmark = pytest.mark.filterwarnings("ignore:The limits given", "ignore:Number of distinct")

X = ring()
LENS = X[:, :1]


def assert_same(arguments):
    """`arguments` makes them afresh, since KeplerMapper changes a cover's limits."""
    graphs = []
    for kind in dm.KeplerMapper, km.KeplerMapper:
        graphs.append(kind().map(**arguments()))
    ours, theirs = graphs
    assert ours == theirs
    for part in ours:
        assert (type(ours[part]), list(ours[part])) == (type(theirs[part]), list(theirs[part]))
    return ours


@settings(max_examples=120, deadline=None, derandomize=True, database=None)
@given(cases(), st.booleans())
def test_the_graph_is_keplermappers_ids_and_order_included(case, merge):
    X, lens, cover, clusterer, least = case
    given = {"lens": lens, "X": X, "clusterer": clusterer, "remove_duplicate_nodes": merge}
    assert_same(lambda: given | {"cover": km.Cover(**cover), "nerve": km.GraphNerve(least)})


class EveryOtherCube(km.Cover):
    def transform(self, data, centers=None):
        return super().transform(data, centers)[::2]


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"X": None},
        {"X": None, "lens": X[:, 0]},
        {"X": pd.DataFrame(X), "lens": pd.Series(X[:, 0])},
        {"X": csr_matrix(X)},
        {"X": X.astype(np.float32)},
        {"X": X.tolist()},
        {"X": np.round(4 * X).astype(int), "clusterer": DBSCAN(1)},
        {"X": X > 0},
        {
            "X": pairwise_distances(X),
            "clusterer": DBSCAN(0.2, metric="precomputed"),
            "precomputed": 1,
        },
        {"cover": km.Cover(7, 0), "lens": np.round(LENS, 1)},
        {"cover": km.Cover(3, 1)},
        {"cover": km.CubicalCover([9, 4], 0.4), "lens": X},
        {"cover": EveryOtherCube(9, 0.7)},
        {"nerve": km.GraphNerve(0)},
        {"nerve": km.GraphNerve(2.5)},
    ],
)
def test_every_kind_of_argument(given):
    assert assert_same(lambda: {"lens": LENS, "X": X} | given)["nodes"]


def test_a_gap_in_the_lens_gives_keplermappers_empty_graph():
    assert not assert_same(lambda: {"lens": np.r_[LENS[1:], [[np.nan]]], "X": X})["nodes"]


def test_a_whole_script_runs_and_prints_what_it_did(capsys):
    mapper = dm.KeplerMapper(verbose=1)
    graph = mapper.map(mapper.fit_transform(X, projection=[0]), X, KMeans(2, random_state=0))
    assert graph["meta_data"]["projection"] == "[0]"
    assert "and 20 nodes" in capsys.readouterr().out
    assert "cube9_cluster1" in mapper.visualize(graph, save_file=False)


@pytest.mark.parametrize("own_rows", [X, None])
@pytest.mark.parametrize("clusterer", [None, "auto", DBSCAN(0.3)])
@pytest.mark.parametrize(("lens", "n_cubes"), [(LENS, 12), (LENS, 2), (LENS.round(1), 60), (X, 9)])
def test_a_density_cover_gives_the_estimators_graph(lens, n_cubes, clusterer, own_rows):
    cover = dm.DensityCover(own_rows, n_cubes, 0.6)
    graph = dm.KeplerMapper().map(lens, X, clusterer, cover)
    mapper = dm.DensityMapper(n_cubes, 0.6, clusterer=None if clusterer == "auto" else clusterer)
    expected = mapper.fit(X, lens=lens).graph_
    assert outline(graph) == outline(expected)
    assert graph["meta_data"] == expected.to_kmapper()["meta_data"]

    imported = dm.from_kmapper(graph, cover=cover)
    assert outline(imported) == outline(expected)
    assert np.allclose(imported.edge_weights, expected.edge_weights)
    stranger = dm.DensityCover(X, n_cubes, 0.6)
    stranger.fit(np.c_[np.arange(len(X)), lens])
    assert dm.from_kmapper(graph, cover=stranger).betti == expected.betti


@pytest.mark.parametrize("nerve", ["adjacent", "multi", "full"])
def test_a_given_nerve_is_used(nerve):
    def build(kind, clusterer):
        cover = dm.DensityCover(X, 40)
        return kind().map(LENS, X, clusterer, cover, cover.nerve(nerve, 2))

    assert build(dm.KeplerMapper, DBSCAN(0.3)) == build(km.KeplerMapper, DBSCAN(0.3))
    expected = dm.DensityMapper(40, nerve=nerve, min_intersection=2).fit(X, lens=LENS)
    assert outline(build(dm.KeplerMapper, None)) == outline(expected)


def test_a_cover_without_rows_follows_each_call():
    cover, distances = dm.DensityCover(n_cubes=8), pairwise_distances(X)
    expected = outline(dm.KeplerMapper().map(LENS, X, cover=dm.DensityCover(X, 8)))
    assert (
        outline(dm.KeplerMapper().map(LENS, distances, cover=cover, precomputed=True)) == expected
    )
    assert outline(dm.KeplerMapper().map(LENS, X, cover=cover)) == expected


def test_the_default_clusterer_in_keplermappers_cover():
    graph = dm.KeplerMapper().map(LENS, X, "auto", km.Cover(6, 0.3))
    expected = dm.DensityMapper(6, 0.3, widening="none", nerve="full").fit(X, lens=LENS)
    assert outline(graph) == outline(expected)
    assert dm.from_kmapper(graph).betti == (1, 1)


@pytest.mark.parametrize(
    ("clusterer", "cover", "message"),
    [("dbscan", None, "clusterer must be"), ("auto", EveryOtherCube(), "needs a kmapper.Cover")],
)
def test_misuse_is_explained(clusterer, cover, message):
    with pytest.raises(ValueError, match=message):
        dm.KeplerMapper().map(LENS, X, clusterer, cover)

"""`DensityCover` and its nerve inside the unmodified `KeplerMapper.map`."""

import pickle
from itertools import combinations

import kmapper as km
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.sparse import csr_array, csr_matrix
from sklearn.cluster import DBSCAN
from sklearn.metrics import pairwise_distances

import densitymapper as dm
from densitymapper.pipeline import assemble
from tests.inputs.samples import outline, ring

X = ring()
LENS = X[:, :1]


def mapped(cover, lens=LENS, data=X, clusterer=None, nerve=(), **options):
    clusterer = clusterer or DBSCAN(0.3)
    return km.KeplerMapper().map(lens, data, clusterer, cover, cover.nerve(*nerve), **options)


@pytest.mark.parametrize("nerve", [("adjacent", 1), ("adjacent", 12), ("multi", 1), ("full", 2)])
@pytest.mark.parametrize(
    ("lens", "settings"),
    [
        (X[:, 0], {}),
        (X, {"n_cubes": [6, 4], "perc_overlap": [0.2, 0.4]}),
        (LENS, {"n_cubes": 2, "widening": "sigmoid", "c_max": 1.5}),
        (np.exp(3 * LENS), {"spacing": "quantile", "n_neighbors": 8}),
        (LENS, {"limits": [[-1, np.inf]], "metric": "manhattan"}),
        (np.round(2 * LENS).astype(int), {"kernel": lambda u: np.exp(-u * u)}),
    ],
)
def test_plug_in_equals_estimator(lens, settings, nerve):
    graph = mapped(dm.DensityCover(X, **settings), lens, nerve=nerve)
    mapper = dm.DensityMapper(
        **{"n_cubes": 20} | settings,
        clusterer=DBSCAN(0.3),
        nerve=nerve[0],
        min_intersection=nerve[1],
    ).fit(X, lens=lens)
    # The estimator also drops each node that lies within a neighbour, which `map` cannot do.
    nodes = mapper._pipeline.nodes()
    whole = assemble(nodes, mapper._pipeline.edges(nodes), mapper.graph_.lens, None, {}, None)
    assert graph["nodes"] == whole.to_kmapper()["nodes"]
    assert outline(graph) == outline(whole)
    assert mapper.graph_.to_kmapper()["nodes"].items() <= graph["nodes"].items()


def test_two_rings_have_two_cycles_with_the_nerve_and_more_without():
    rings, lens, _, eps = dm.datasets.rings()
    cover = dm.DensityCover(rings, n_cubes=40, perc_overlap=0.3)
    parts = {"clusterer": DBSCAN(eps), "cover": cover}

    def cycles(graph):
        return sum(map(len, graph["links"].values())) - len(graph["nodes"]) + 2

    graph = km.KeplerMapper().map(lens, rings, **parts, nerve=cover.nerve())
    assert cycles(graph) == 2
    assert cycles(km.KeplerMapper().map(lens, rings, **parts)) > 2
    assert dm.MapperWidget.from_kmapper(graph, rings, lens=lens, cover=cover).graph.betti == (2, 2)


def test_merged_duplicates_keep_the_edges_of_all_their_cubes():
    levels = np.round(LENS * 2)
    whole = mapped(dm.DensityCover(X, 30), levels)
    merged = mapped(dm.DensityCover(X, 30), levels, remove_duplicate_nodes=True)
    assert len(merged["nodes"]) < len(whole["nodes"])
    assert set(outline(merged)[1]) == {pair for pair in outline(whole)[1] if len(pair) == 2}


def test_full_nerve_of_merged_duplicates_is_keplermappers():
    graph = mapped(dm.DensityCover(X, 60), nerve=["full"], remove_duplicate_nodes=True)
    assert (graph["links"], graph["simplices"]) == km.GraphNerve().compute(graph["nodes"])


def test_precomputed_distances():
    distances, clusterer = pairwise_distances(X), DBSCAN(0.3, metric="precomputed")
    expected = outline(mapped(dm.DensityCover(X)))
    for cover in dm.DensityCover(distances, metric="precomputed"), dm.DensityCover(X):
        assert outline(mapped(cover, LENS, distances, clusterer, precomputed=True)) == expected


@pytest.mark.filterwarnings("error")
def test_distances_read_as_features_get_a_warning_where_it_matters():
    distances, clusterer = pairwise_distances(X), DBSCAN(0.3, metric="precomputed")
    with pytest.warns(UserWarning, match='metric="precomputed"'):
        dm.DensityCover(distances)
    cover = dm.DensityCover(distances, widening="none")
    graph = mapped(cover, LENS, distances, clusterer, ["full"], precomputed=True)
    expected = km.KeplerMapper().map(LENS, X, DBSCAN(0.3), km.Cover(20, 0.3))
    assert outline(graph) == outline(expected)


@pytest.mark.parametrize("convert", [csr_matrix, csr_array, pd.DataFrame, pl.DataFrame])
def test_sparse_matrices_and_tables(convert):
    data = convert(X)
    assert outline(mapped(dm.DensityCover(data), data=data)) == outline(mapped(dm.DensityCover(X)))


@pytest.mark.parametrize(
    "lens",
    [
        pd.Series(X[:, 0], index=np.arange(len(X))[::-1]),
        pd.DataFrame(LENS).astype("Float64"),
        pd.Series(pd.to_datetime(1.7e9 + 1e6 * X[:, 0], unit="s", utc=True)),
    ],
)
def test_lens_from_pandas(lens):
    assert outline(mapped(dm.DensityCover(X), lens)) == outline(mapped(dm.DensityCover(X)))


@pytest.mark.parametrize("route", ["plug-in", "estimator"])
def test_keplermappers_tools_take_the_graph(route, tmp_path):
    if route == "plug-in":
        graph = mapped(dm.DensityCover(X, np.int64(8), [0.3]))
    else:
        graph = dm.DensityMapper(np.int64(8), [0.3]).fit(X, lens=LENS).graph_.to_kmapper()
    mapper, path = km.KeplerMapper(), tmp_path / "graph.html"
    mapper.visualize(graph, X[:, 0], "x", path_html=str(path), X=X, lens=LENS)
    assert all(node in path.read_text("utf-8") for node in graph["nodes"])

    node, rows = next(iter(graph["nodes"].items()))
    assert np.array_equal(mapper.data_from_cluster_id(node, graph, X), X[rows])

    network = km.adapter.to_networkx(graph)
    assert dict(network.nodes(data="membership")) == graph["nodes"]
    assert network.number_of_edges() == len(network)  # one ring


def test_a_cover_can_be_changed_fitted_again_and_pickled():
    limits = np.array([[-1, np.inf]])
    cover = dm.DensityCover(X, 8, limits=limits)
    first = outline(mapped(cover))
    assert outline(mapped(pickle.loads(pickle.dumps(cover)))) == first
    assert outline(mapped(cover, X[:, 1])) == outline(
        mapped(dm.DensityCover(X, 8, limits=limits), X[:, 1])
    )
    cover.n_cubes, cover.widening = 12, "sigmoid"
    fresh = dm.DensityCover(X, 12, limits=limits, widening="sigmoid")
    assert outline(mapped(cover, X[:, 1])) == outline(mapped(fresh, X[:, 1]))
    assert limits.tolist() == [[-1, np.inf]]


def test_centres_and_find_are_keplermappers():
    data = np.c_[np.arange(len(X)), X]
    ours, theirs = dm.DensityCover(X, [5, 4], 0.3), km.Cover([5, 4], 0.3)
    assert np.array_equal(ours.fit(data), theirs.fit(data))
    assert np.array_equal(ours.radius_, theirs.radius_)
    for point in [*X[:50], np.array([9.0, 0.0])]:
        assert ours.find(point) == theirs.find(point)


def test_sets_are_numbered_as_the_grid_and_hold_their_base_intervals():
    data = np.c_[np.arange(len(X)), X]
    cover = dm.DensityCover(X, 9)
    sets = cover.fit_transform(data)
    assert len(sets) == 81
    assert min(map(len, sets)) == 0
    assert all(row in sets[cube][:, 0] for row in range(len(X)) for cube in cover.find(X[row]))
    for part, whole in zip(cover.transform(data[::2]), sets, strict=True):
        assert np.array_equal(part, whole[whole[:, 0] % 2 == 0])


def test_adjacent_nerve_joins_exactly_the_neighbouring_cubes():
    graph = mapped(dm.DensityCover(X, [7, 5], 0.6), X)
    place = {node: np.divmod(int(node[4:].split("_")[0]), 5) for node in graph["nodes"]}
    expected = [
        [a, b]
        for a, b in combinations(graph["nodes"], 2)
        if set(graph["nodes"][a]) & set(graph["nodes"][b])
        and np.abs(np.subtract(place[a], place[b])).max() <= 1
    ]
    assert graph["simplices"][len(place) :] == expected


@pytest.mark.parametrize("nerve", ["adjacent", "multi", "full"])
def test_a_graph_without_nodes(nerve):
    graph = mapped(dm.DensityCover(X), clusterer=DBSCAN(1e-6), nerve=[nerve])
    assert (graph["nodes"], graph["links"], graph["simplices"]) == ({}, {}, [])


def fitted():
    cover = dm.DensityCover(X)
    mapped(cover)
    return cover


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dm.DensityCover(10, 0.3), r"DensityCover\(n_cubes=10, perc_overlap=0.3\)"),
        (lambda: dm.DensityCover([4, 5]), r"DensityCover\(n_cubes=\[4, 5\]\)"),
        (lambda: dm.DensityCover(X, "auto"), "needs the clusterer"),
        (lambda: dm.DensityCover(X).nerve("simplicial"), "nerve must be"),
        (lambda: dm.DensityCover(X).beta_, "not fitted"),
        (lambda: dm.DensityCover(X).fit(X[:, 0]), "an id for each row"),
        (lambda: mapped(dm.DensityCover(X[:300])), "lens has 400 rows but X has 300"),
        (lambda: fitted().transform([[0.123]]), "after its id"),
        (lambda: fitted().find([0, 0.5]), "without its row id"),
        (lambda: fitted().find([np.nan]), "missing"),
    ],
)
def test_misuse_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("other", [dm.DensityCover(X, 5), dm.DensityCover(X, 30), km.Cover(5)])
def test_the_nerve_of_another_cover_is_refused(other):
    earlier = dm.DensityCover(X, 12)
    mapped(earlier)
    with pytest.raises(ValueError, match="same cover's nerve"):
        km.KeplerMapper().map(LENS, X, DBSCAN(0.3), other, earlier.nerve())

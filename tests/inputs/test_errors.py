"""Bad data and parameters get an error that names the cause, and every row is accounted for."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.cluster import DBSCAN, KMeans

import densitymapper as dm
from tests.inputs.samples import fit, outline, ring

X = ring()
LENS = X[:, 0]


def spoiled(value, dtype=float):
    rows = X.astype(dtype)
    rows[[4, 9], 1] = value
    return rows


@pytest.mark.parametrize(
    "rows",
    [spoiled(-np.inf, np.float32), csr_array(spoiled(np.nan)), np.nan_to_num(spoiled(np.inf))],
)
def test_values_that_cannot_be_measured_are_placed(build, rows):
    with pytest.raises(ValueError, match=r"^X has .* 2 of 400 rows: row 4, 9 .* column 1\."):
        build(rows, LENS)


def test_an_infinite_lens_is_placed(build):
    with pytest.raises(ValueError, match=r"^lens has infinite .* row 4, 9 .* column 'lens 2'"):
        build(X, spoiled(np.inf))


def test_a_cover_refuses_gaps_since_keplermappers_clusterer_sees_them():
    with pytest.raises(ValueError, match=r"^X has missing .* row 4, 9 .* column 1\."):
        dm.DensityCover(spoiled(np.nan))


@pytest.mark.parametrize(
    "rows",
    [X[:0], X[:, :0], [], pd.DataFrame(X[:0]), LENS, X[:, :, None], [[1, 2], [3]], "a.csv", X + 1j],
)
def test_what_is_no_matrix_is_refused_briefly(build, rows):
    with pytest.raises(ValueError, match=r"^The data must be a table or a") as raised:
        build(rows, LENS)
    assert len(str(raised.value)) < 400


def test_values_too_small_to_square_are_refused(build):
    with pytest.raises(ValueError, match="Scale it up"):
        build(X * 1e-200, LENS)
    assert build(X * 1e-90, LENS) == build(X * 1e90, LENS) == build(X, LENS)


def each_bad(**values):
    return [(name, value) for name in values for value in values[name]]


@pytest.mark.parametrize(
    ("name", "value"),
    each_bad(
        n_cubes=[0, -3, 2.5, True, None, "many", [], [5, 5], [[5]], {5}],
        perc_overlap=[-0.1, 1, 30, np.nan, "0.3", [0.1, 0.2]],
        limits=[3, (1, 0), (0, 1, 2), [[0, 1], [2]], [[0, 1], [0, 1]], ("a", "b")],
        spacing=["log", None],
        widening=["Local", None, True],
        c_max=[0.5, np.inf],
        n_neighbors=[0, 1, 7.5, 10**6],
        metric=[None, np.eye(2)],
    ),
)
def test_a_bad_cover_parameter_is_named(build, name, value):
    with pytest.raises(ValueError, match=f"^{name} "):
        build(X, LENS, **{name: value})


@pytest.mark.parametrize(
    ("name", "value"),
    each_bad(
        clusterer=["dbscan", DBSCAN],
        separation=[-1, np.nan],
        weighted=["yes"],
        standardise=["auto", 1],
        nerve=["all"],
        min_intersection=[0, 1.5],
        n_jobs=[0, 1.5],
    ),
)
def test_a_bad_graph_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        fit(X, LENS, **{name: value})


def test_a_misspelt_parameter_is_answered_with_its_name():
    with pytest.raises(TypeError, match="Did you mean 'standardise'"):
        dm.DensityMapper(standardize=True)
    with pytest.raises(ValueError, match="Did you mean 'n_neighbors'"):
        fit(X, LENS).update(n_neighbours=5)


def test_features_are_not_blamed_for_being_bad_distances(build):
    with pytest.raises(ValueError, match=r'square matrix .* 2 column.*"euclidean"'):
        build(X, LENS, metric="precomputed")


def test_too_many_clusters_are_not_blamed_on_the_cover_alone():
    assert "lower its n_clusters" in repr(fit(X, LENS, clusterer=KMeans(300)).graph_)


def test_a_refused_update_loses_nothing():
    mapper = fit(X, LENS)
    for change in {"n_cube": 5}, {"n_cubes": 0}, {"lens": LENS[1:]}, {"metric": "precomputed"}:
        with pytest.raises(ValueError, match=next(iter(change))):
            mapper.update(**change)
    assert outline(mapper.update(n_cubes=5)) == outline(fit(X, LENS, n_cubes=5))


@pytest.mark.parametrize(
    ("settings", "limit"),
    [({"n_cubes": 100}, "1,000,000"), ({"n_cubes": 10, "perc_overlap": 0.9}, "50,000,000")],
)
def test_a_huge_cover_is_refused_before_any_distance_is_measured(build, settings, limit):
    def metric(a, b):
        pytest.fail("The search began.")

    lens = np.random.default_rng(0).normal(size=(len(X), 6))
    with pytest.raises(ValueError, match=f"limit is {limit}. Lower n_cubes"):
        build(X, lens, metric=metric, **settings)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"limits": (0, 1)}, "limits"),
        ({"clusterer": DBSCAN(0.05)}, "noise"),
        ({"clusterer": DBSCAN(9, min_samples=40), "widening": "none", "n_cubes": 20}, "too small"),
    ],
)
def test_every_row_is_in_a_node_or_has_a_reason(settings, reason):
    graph = fit(X, LENS, **settings).graph_
    assert sorted([*set(graph.node_rows), *graph.unassigned]) == list(range(len(X)))
    assert [reason in text for text in graph.unassigned.counts] == [True]


def test_an_empty_graph_says_why():
    wide = np.random.default_rng(0).normal(size=(300, 200))
    graph = fit(wide, clusterer=DBSCAN()).graph_
    assert (graph.n_nodes, graph.betti, len(graph.unassigned)) == (0, (0, 0), 300)
    assert "larger eps" in repr(graph)

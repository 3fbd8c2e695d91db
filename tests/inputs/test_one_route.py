"""The same arguments give the same graph, whatever order they were set in."""

import gc
import pickle
import weakref

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN
from sklearn.datasets import load_wine

import densitymapper as dm
from tests.inputs.samples import fit, outline, ring

N = 300
RNG = np.random.default_rng(0)
X = ring(N)
TABLE = pd.DataFrame(
    {
        "x": X[:, 0],
        "pay": np.where(RNG.random(N) < 0.1, np.nan, 5000 * X[:, 1]),
        "z": RNG.normal(0, 0.1, N),
        "when": np.where(RNG.random(N) < 0.05, np.nan, 1e6 * X[:, 0]),
        "score": RNG.integers(0, 3, N),
        "kind": RNG.choice(["p", "q"], N),
    },
    index=[f"r{row}" for row in range(N)],
)
OF_FIT = {
    "lens": [None, "x", "when", "eccentricity", ["pc1", "z"], dm.Pseudotime([3]), X[:, 1]],
    "color": [None, "score", "z"],
    "rows": [None, np.arange(200), (TABLE["x"] > 0) | (np.arange(N) == 3)],
}
PARAMETERS = {
    "features": [None, ["x", "pay"], ["pay", "kind"], X, TABLE[["z", "x"]]],
    "standardise": [None, True, False],
    "metric": ["euclidean", "cosine"],
    "clusterer": [None, DBSCAN(0.5)],
    "n_cubes": [4, 7],
}


@pytest.mark.parametrize("seed", range(3))
def test_any_series_of_updates_equals_a_fresh_fit(seed):
    rng, choices = np.random.default_rng(seed), OF_FIT | PARAMETERS
    mapper, arguments = dm.DensityMapper(5).fit(TABLE), {}
    for name in rng.permutation([*choices, *choices, "lens", "features"]).tolist():
        value = choices[name][rng.integers(len(choices[name]))]
        mapper.update(**{name: value})
        arguments |= {name: value} if name in OF_FIT else {}
        fresh = dm.DensityMapper(**mapper.get_params(deep=False)).fit(TABLE, **arguments)
        assert outline(mapper) == outline(fresh)
        assert mapper.columns_ == fresh.columns_


@pytest.mark.parametrize("name", ["features", "standardise", "lens", "color"])
def test_the_widget_gives_the_estimators_graph(name):
    for value in (OF_FIT | PARAMETERS)[name]:
        given = {name: value} if name != "color" or value else {}
        mapper = dm.DensityMapper(5, **(given if name in PARAMETERS else {}))
        mapper.fit(TABLE, **(given if name in OF_FIT else {}))
        widget = dm.MapperWidget(TABLE, n_cubes=5, **given)
        assert outline(widget.graph) == outline(mapper)
        widget.close()


def test_naming_the_features_that_were_chosen_changes_nothing():
    mapper = dm.DensityMapper(5).fit(TABLE, lens="when", color="score")
    assert mapper.feature_names_in_.tolist() == ["x", "pay", "z"]
    assert outline(fit(TABLE, "when", n_cubes=5, features=["x", "pay", "z"])) == outline(mapper)
    assert not hasattr(fit(X), "feature_names_in_")


def test_a_vector_is_no_list_of_features():
    with pytest.raises(ValueError, match="to_frame"):
        fit(TABLE, features=TABLE["z"])


def test_only_a_colour_of_a_few_whole_numbers_is_left_out():
    check = dm.DensityMapper().check
    for color in "score", TABLE["score"]:
        assert check(TABLE, color=color).left_out["score"] == "the colour"
    for color in None, "z", "beta":
        assert {"score", "z"} < set(check(TABLE, color=color).used)


def test_an_update_sees_names_changed_in_place_but_not_values():
    names, lens, matrix = ["x", "pay"], X[:, 0].copy(), X.copy()
    named, given = fit(TABLE, lens, features=names), fit(TABLE, lens, features=matrix)
    names[1], lens[:], matrix[:] = "z", 0, 0
    assert outline(named.update()) == outline(fit(TABLE, X[:, 0], features=["x", "z"]))
    assert outline(given.update(standardise=True)) == outline(fit(X, X[:, 0], standardise=True))


def test_a_clusterer_keeps_the_units_that_it_was_written_for():
    wine = load_wine(as_frame=True).data
    for lens in None, "proline":
        mapper = fit(wine, lens, clusterer=DBSCAN(40))
        np.testing.assert_array_equal(mapper.matrix_, wine)
    np.testing.assert_allclose(fit(wine).matrix_.std(axis=0), 1)


@pytest.mark.parametrize("settings", [{}, {"widening": "none", "clusterer": DBSCAN(0.5)}])
def test_a_focus_is_the_fit_of_those_rows_under_their_own_positions(settings):
    rows = np.flatnonzero(X[:, 1] > -0.5)
    focused = fit(TABLE[["x", "pay"]], nerve="multi", **settings).update(rows=rows).graph_
    alone = fit(TABLE[["x", "pay"]].iloc[rows], nerve="multi", **settings).graph_
    assert focused.index.equals(TABLE.index)
    assert focused.node_rows.tolist() == rows[alone.node_rows].tolist()
    assert focused.fitted_rows.tolist() == rows.tolist()
    assert focused.unassigned.counts["outside the focus"] == N - len(rows)
    np.testing.assert_array_equal(focused.beta[rows], alone.beta)
    for edge in range(alone.n_edges):
        assert focused.edge_rows(edge).tolist() == rows[alone.edge_rows(edge)].tolist()


def test_a_graph_is_plain_data():
    wide = X @ RNG.normal(size=(2, 400))
    mapper = fit(wide)
    graph, pipeline = mapper.graph_, weakref.ref(mapper._pipeline)
    del mapper
    gc.collect()
    assert pipeline() is None
    plain = fit(wide, widening="none", clusterer=DBSCAN(5), kernel=lambda u: 1 - u * u / 2)
    for each in graph, plain.graph_:
        stored = pickle.dumps(each)
        assert len(stored) < wide.nbytes / 10
        copy = pickle.loads(stored)
        assert (outline(copy), copy.resolution) == (outline(each), each.resolution)
        np.testing.assert_array_equal(copy.beta, each.beta)
        assert not copy.node_rows.flags.writeable


def test_every_argument_follows_one_rule_for_an_index():
    graph, turned = fit(TABLE).graph_, TABLE[::-1]
    for call in (
        lambda: fit(TABLE, turned["x"]),
        lambda: fit(TABLE, features=turned[["x", "z"]]),
        lambda: fit(TABLE).update(rows=turned["x"] > 0),
        lambda: fit(TABLE, dm.Pseudotime(turned["x"] > 0)),
        lambda: graph.node_means(turned["x"]),
    ):
        with pytest.raises(ValueError, match="another index"):
            call()

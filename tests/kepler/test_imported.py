"""`from_kmapper`: graphs that KeplerMapper built, with our cover or its own."""

import json

import kmapper as km
import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN

import densitymapper as dm
from tests.inputs.samples import fit, outline, ring

X = ring()
LENS = X[:, :1]


def plain(lens=LENS, **options):
    return km.KeplerMapper().map(lens, X, DBSCAN(0.3), km.Cover(8, 0.6), **options)


def with_cover(lens=LENS, widening="local", **options):
    cover = dm.DensityCover(X, 8, 0.6, widening=widening)
    return km.KeplerMapper().map(lens, X, DBSCAN(0.3), cover, **options), cover


@pytest.mark.parametrize("given", [{}, {"X": X}, {"lens": LENS}, {"X": X, "lens": X[:, 0]}])
@pytest.mark.parametrize(
    "options", [{}, {"nerve": km.GraphNerve(15)}, {"remove_duplicate_nodes": True}]
)
def test_any_graph_keeps_its_nodes_and_links(given, options):
    graph = plain(**options)
    imported = dm.from_kmapper(graph, **given)
    assert outline(imported) == outline(graph)
    assert imported.node_ids == tuple(graph["nodes"])
    assert (imported.beta, imported.betti) == (None, (1, 1))
    assert imported.to_kmapper()["meta_data"]["clusterer"] == "DBSCAN(eps=0.3)"


def test_keplermappers_own_cover_may_be_passed():
    assert outline(dm.from_kmapper(plain(), X, LENS, km.Cover())) == outline(plain())


@pytest.mark.parametrize(("lens", "widening"), [(LENS, "local"), (X, "sigmoid")])
def test_a_density_cover_gives_the_estimators_graph(lens, widening):
    graph, cover = with_cover(lens, widening)
    imported = dm.from_kmapper(graph, cover=cover)
    expected = fit(X, lens, perc_overlap=0.6, widening=widening, clusterer=DBSCAN(0.3)).graph_
    assert imported.node_ids == expected.node_ids
    for name in ("edges", "edge_weights", "edge_shared", "edge_jaccard", "beta", "node_lens"):
        assert np.allclose(getattr(imported, name), getattr(expected, name))
    assert imported.to_kmapper()["meta_data"]["clusterer"] == "DBSCAN(eps=0.3)"


def test_a_density_cover_with_merged_duplicates():
    levels = np.round(LENS)
    graph, cover = with_cover(levels, remove_duplicate_nodes=True)
    assert any("-" in node for node in graph["nodes"])
    adjacent = graph | {"links": cover.nerve().compute(graph["nodes"])[0]}
    assert outline(dm.from_kmapper(graph, X, levels, cover)) == outline(adjacent)


def test_a_table_gives_its_index_and_a_named_lens():
    table = pd.DataFrame(X, np.arange(len(X)) + 1000, ["x", "y"]).assign(label="text")
    imported = dm.from_kmapper(plain(), table, "x")
    assert imported.index.equals(table.index)
    assert imported.lens.names == ("x",)
    assert np.allclose(imported.node_lens[0], X[imported.rows(0), 0].mean())


def test_a_graph_that_was_saved_renamed_and_reordered():
    graph = json.loads(json.dumps(plain()).replace("cube", "part "))
    graph = {"nodes": dict(reversed(graph["nodes"].items())), "links": graph["links"]}
    imported = dm.from_kmapper(graph, X, LENS)
    assert outline(imported) == outline(plain())
    assert imported.betti == (1, 1)


def test_our_own_graph_survives_the_round_trip():
    graph = fit(X, LENS, n_cubes=30).graph_
    again = dm.from_kmapper(graph.to_kmapper(), X, LENS)
    assert (outline(again), again.betti) == (outline(graph), graph.betti)


@pytest.mark.parametrize("eps", [0.04, 1e-6])
def test_rows_in_no_node_are_reported(eps):
    cover = dm.DensityCover(X)
    graph = km.KeplerMapper().map(LENS, X, DBSCAN(eps), cover)
    lost = set(range(len(X))).difference(*graph["nodes"].values())
    assert lost
    assert set(dm.from_kmapper(graph, X).unassigned) == lost
    assert set(dm.from_kmapper(graph, cover=cover).unassigned) == lost


def test_mismatched_arguments_are_explained():
    graph, cover = with_cover()
    for arguments, message in [
        ((X,), "dictionary that KeplerMapper.map returns"),
        ((graph, X[:100]), "only 100 rows"),
        ((graph, X[:100], None, cover), "X has 100 rows but cover has 400"),
        ((graph, X, X[:, 1], cover), "lens is not the one"),
        ((graph, None, np.sum), "pass X too"),
        ((plain(X[:, 1]), X, None, cover), "not built with this cover"),
    ]:
        with pytest.raises(ValueError, match=message):
            dm.from_kmapper(*arguments)


@pytest.mark.parametrize("saved", [False, True])
def test_numbered_nodes_and_links_listed_from_both_ends(saved):
    graph = {"nodes": {7: [0, 1], 3: [1, 2, 2], 5: [2]}, "links": {7: [3], 3: [7, 5]}}
    imported = dm.from_kmapper(json.loads(json.dumps(graph)) if saved else graph)
    assert imported.node_ids == ("7", "3", "5")
    assert (imported.edges.tolist(), imported.edge_shared.tolist()) == ([[0, 1], [1, 2]], [1, 1])


@pytest.mark.parametrize("has_cover", [False, True])
def test_a_multinerve_keeps_its_parallel_links(has_cover):
    cover = dm.DensityCover(X, 2)
    graph = km.KeplerMapper().map(LENS, X, DBSCAN(0.3), cover, cover.nerve("multi"))
    imported = dm.from_kmapper(graph, cover=cover if has_cover else None)
    assert (imported.n_nodes, imported.n_edges, imported.betti) == (2, 2, (1, 1))


@pytest.mark.parametrize("kind", [km.KeplerMapper, dm.KeplerMapper])
@pytest.mark.parametrize(
    ("change", "lens"),
    [
        ({"perc_overlap": 0.8}, LENS),
        ({"kernel": "square"}, LENS),
        ({"widening": "sigmoid"}, LENS),
        ({}, LENS + 1e-4 * X[:, 1:]),
    ],
)
def test_a_cover_that_was_fitted_again_is_refused(kind, change, lens):
    cover = dm.DensityCover(X, 8, 0.6)

    def build(lens, eps):
        return kind().map(lens, X, DBSCAN(eps), cover, cover.nerve())

    first, _ = build(LENS, 0.3), build(LENS, 0.1)
    assert dm.from_kmapper(first, cover=cover).betti == (1, 1)
    vars(cover).update(change)
    last = build(lens, 0.08)
    assert dm.from_kmapper(last, cover=cover).n_nodes == len(last["nodes"])
    with pytest.raises(ValueError, match="fitted again"):
        dm.from_kmapper(first, cover=cover)

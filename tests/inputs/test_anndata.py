"""Every route reads an AnnData alike."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array, csr_matrix
from sklearn.cluster import DBSCAN
from sklearn.neighbors import kneighbors_graph

import densitymapper as dm
from densitymapper.data.table import Table
from densitymapper.view.colours import colour_by
from tests.inputs.samples import fit, outline, ring

anndata = pytest.importorskip("anndata")

XY = ring()
N, DAY = len(XY), XY[:, 0]
X = XY @ np.random.default_rng(1).normal(size=(2, 6))
NOISE = np.random.default_rng(2).normal(size=(N, 3))
KINDS, COLOURS = ["stem", "progenitor", "mature"], ["#ff0000", "#00ff00", "#0000ff"]


@pytest.fixture(params=[np.array, csr_matrix], ids=["dense", "sparse"])
def cells(request):
    obs = pd.DataFrame({"day": DAY, "depth": NOISE[:, 0]}, [f"cell{row}" for row in range(N)])
    obs["kind"] = pd.Categorical.from_codes(np.digitize(DAY, [-0.5, 0.5]), KINDS)
    return anndata.AnnData(request.param(X), obs, pd.DataFrame(index=list("ABCDEF")))


def same(first, second):
    return first.nnz > 0 and (first != second).nnz == 0


def test_the_features_are_the_components_if_there_are_any(cells):
    cells.obsm["X_umap"] = NOISE
    assert outline(fit(cells, "day")) == outline(fit(cells.X, DAY))
    cells.obsm["X_pca"] = XY**3
    mapper = fit(cells, "day")
    assert outline(mapper) == outline(fit(XY**3, DAY))
    assert str(mapper.columns_) == "2 columns of X_pca."
    assert mapper.graph_.index.equals(cells.obs_names)
    assert same(mapper.locate(cells[:9]), mapper.graph_.membership.T.tocsr()[:9])
    assert outline(mapper.update(features="X_umap")) == outline(fit(NOISE, DAY))
    with pytest.raises(ValueError, match="Did you mean 'X_pca'"):
        fit(cells, features="X_pcs")


@pytest.mark.parametrize(
    ("used", "expected"),
    [
        ({"use_rep": "X_scVI"}, XY),
        ({"use_rep": "X", "n_pcs": 2}, X),
        ({"n_pcs": 0}, X),
        ({"n_pcs": np.array([2])}, NOISE[:, :2]),
        ({"use_rep": "deleted since"}, NOISE),
    ],
)
def test_the_features_are_those_of_scanpys_neighbours(cells, used, expected):
    cells.obsm.update(X_pca=NOISE, X_scVI=XY)
    cells.uns["neighbors"] = {"params": used}
    mapper, new = fit(cells, "day"), cells[:20].copy()
    np.testing.assert_array_equal(csr_array(mapper.matrix_).toarray(), expected)
    new.uns.clear()
    assert same(mapper.locate(new), mapper.graph_.membership.T.tocsr()[:20])


@pytest.mark.parametrize("clusterer", [None, DBSCAN(0.4)])
@pytest.mark.parametrize("has_components", [False, True])
def test_keplermapper_measures_what_the_estimator_does(cells, clusterer, has_components):
    if has_components:
        cells.obsm["X_pca"] = XY
    expected = outline(fit(cells, "day", clusterer=clusterer))
    for cover in dm.DensityCover(n_cubes=8), dm.DensityCover(cells, 8):
        graph = dm.KeplerMapper().map(DAY, cells, clusterer, cover)
        assert outline(graph) == expected
    imported = dm.from_kmapper(graph, cells, "pca")
    assert imported.index.equals(cells.obs_names)
    np.testing.assert_allclose(imported.lens.values, fit(cells, "pca").graph_.lens.values)


def test_new_cells_genes_are_matched_by_name(cells):
    mapper = fit(cells)
    expected, turned = mapper.locate(cells[:50]), cells[:50, ::-1].copy()
    for new in turned, turned.to_df().assign(G=1.0), X[:50]:
        assert same(mapper.locate(new), expected)
    assert same(fit(cells.X).locate(cells[:50]), expected)
    with pytest.raises(ValueError, match="lacks the gene 'A'"):
        mapper.locate(cells[:, 1:])


def test_new_cells_need_the_fitted_representation(cells):
    new = cells.copy()
    cells.obsm["X_pca"] = XY
    with pytest.raises(ValueError, match="lacks 'X_pca'"):
        fit(cells).locate(new)


def test_a_gene_is_a_lens_a_colour_or_a_feature(cells):
    mapper = fit(cells, "D")
    graph = mapper.graph_
    assert outline(graph) == outline(fit(cells.X, X[:, 3]))
    assert graph.columns.built_from("D")
    assert same(mapper.locate(cells[:, ::-1]), graph.membership.T)
    np.testing.assert_allclose(
        colour_by(graph, "B", Table(cells)).values, graph.node_means(X[:, 1])
    )
    np.testing.assert_array_equal(
        fit(cells, features=["E", "day", "A"]).matrix_, np.c_[X[:, 4], DAY, X[:, 0]]
    )


def test_a_gene_colours_the_widget_and_its_page(cells, tmp_path):
    cells.var_names = [f"Cd{number}x" for number in range(6)]
    widget = dm.MapperWidget(cells, n_cubes=8, lens="Cd1x", color="Cd3x")
    assert "mean Cd3x" in widget.to_html(tmp_path / "page.html").read_text("utf-8")
    with pytest.raises(ValueError, match="Did you mean 'Cd3x'"):
        dm.MapperWidget(cells, color="Cd3")


def test_obs_wins_over_a_gene_and_raw_has_the_genes_that_were_dropped(cells):
    cells.raw = cells.copy()
    cells = cells[:, :3].copy()
    cells.X, cells.obs["A"] = 2 * cells.X, DAY
    table = Table(cells)
    np.testing.assert_array_equal(table.numbers(["A", "B", "F"]), np.c_[DAY, 2 * X[:, 1], X[:, 5]])


def test_scanpys_colours_follow_the_categories_unless_a_palette_is_given(cells):
    def legend(cells, palette=None):
        colouring = colour_by(fit(cells).graph_, "kind", Table(cells), palette=palette)
        return dict(zip(colouring.labels, colouring.colours, strict=True))

    ours, theirs = legend(cells), dict(zip(KINDS, COLOURS, strict=True))
    cells.uns["kind_colors"] = np.array(COLOURS)
    assert legend(cells) == theirs
    assert legend(cells, {"stem": "black"}) == theirs | {"stem": "#000000"}
    for unusable in COLOURS[:2], ["grey50"] * 3:
        cells.uns["kind_colors"] = unusable
        assert legend(cells) == ours


def test_a_backed_file_reads_as_one_in_memory(cells, tmp_path):
    # Older releases of anndata cannot write the strings of pandas 3.
    with pd.option_context("future.infer_string", False):
        obs, var = (x.set_axis(list(x.index)) for x in (cells.obs[["day"]], cells.var))
        anndata.AnnData(cells.X, obs, var).write_h5ad(tmp_path / "cells.h5ad")
    backed = anndata.read_h5ad(tmp_path / "cells.h5ad", backed="r")
    for lens in None, ["C", "A"], lambda data: data.obs["day"]:
        mapper = fit(backed, lens)
        assert outline(mapper) == outline(fit(cells, lens))
        assert same(mapper.locate(backed), mapper.graph_.membership.T)
    widget = dm.MapperWidget(backed, n_cubes=8, color="B", state=tmp_path / "work.json")
    assert outline(widget.graph) == outline(fit(cells))
    widget.close()
    backed.file.close()


def test_connectivities_do_not_pass_for_distances():
    distances = kneighbors_graph(XY, 10, mode="distance")
    assert fit(distances, DAY, metric="precomputed").graph_.n_nodes
    lengths = distances.data.reshape(N, -1)
    weights = distances.copy()
    weights.data = np.exp(1 - lengths / lengths.min(axis=1, keepdims=True)).ravel()
    with pytest.raises(ValueError, match=r'obsp\["distances"\]'):
        fit(weights.maximum(weights.T), DAY, metric="precomputed")


def test_a_gene_can_be_searched(cells):
    widget = dm.MapperWidget(cells, n_cubes=8)
    assert widget.find("B>0").tolist() == np.flatnonzero(X[:, 1] > 0).tolist() != []
    widget.close()

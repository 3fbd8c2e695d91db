from itertools import combinations, product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.legend import Legend
from matplotlib.text import Annotation, Text
from sklearn.cluster import DBSCAN

from densitymapper.view.colours import CATEGORY_COLOURS


def texts(figure):
    figure.canvas.draw()
    return {text.get_text() for text in figure.findobj(Text)}


def test_legends_are_in_real_units(fit_circle):
    graph = fit_circle()
    figure = graph.to_matplotlib()
    expected = {"mean β", f"{graph.node_sizes.max()} rows"}
    assert expected | {f"kernel weight {graph.edge_weights.max():.3g}"} <= texts(figure)
    beta = [graph.beta[graph.rows(node)].mean() for node in graph.node_ids]
    assert figure.axes[1].get_ylim() == pytest.approx((min(beta), max(beta)))


def test_dates_read_as_dates(fit_circle, circle):
    graph = fit_circle(lens=pd.Timestamp("2020") + pd.to_timedelta(1000 * circle[:, 0], "D"))
    figure = graph.to_matplotlib()
    assert any(text.endswith(" days") for text in texts(figure))
    ax = figure.axes[0]
    ticks = {label.get_text(): label.get_position()[0] for label in ax.get_xticklabels()}
    assert ticks["2021"] == pytest.approx(pd.Timestamp("2021").timestamp(), abs=1)


def test_pies_show_the_shares(fit_circle):
    graph = fit_circle(1)
    figure = graph.to_matplotlib(color=["a", "b", "b", "b"] * 150, legends=False)
    figure.canvas.draw()
    pixels = np.asarray(figure.canvas.buffer_rgba()).reshape(-1, 4)
    shades, counts = np.unique(pixels, axis=0, return_counts=True)
    area = {to_hex(shade / 255): count for shade, count in zip(shades, counts, strict=True)}
    assert area[CATEGORY_COLOURS[1]] / area[CATEGORY_COLOURS[0]] == pytest.approx(3, rel=0.15)


def test_users_text_is_never_a_formula(fit_circle, circle):
    awkward = r"$\nonsense^$"
    table = pd.DataFrame({awkward: circle[:, 0], "$x^^$": ["_hidden", r"$\bad$"] * 300})
    graph = fit_circle(lens=table[awkward])
    shown = texts(graph.to_matplotlib(color="$x^^$", data=table))
    assert {awkward, "$x^^$", "_hidden", r"$\bad$"} <= shown
    assert f"mean {awkward}" in texts(graph.to_matplotlib(color=awkward, data=table))


@pytest.mark.parametrize("layout", ["lens", "force"])
def test_positions_and_axes_are_the_callers(fit_circle, layout):
    graph = fit_circle()
    figure, ax = plt.subplots()
    assert (
        graph.to_matplotlib(ax=ax, layout=layout, positions={graph.node_ids[2]: (7, 8)}) is figure
    )
    assert ax.collections[-1].get_offsets()[2].tolist() == [7, 8]
    with pytest.raises(ValueError, match="positions must"):
        graph.to_matplotlib(positions=np.zeros((2, 2)))


def test_parallel_edges_bow_apart(fit_circle):
    edges = fit_circle(2, nerve="multi").to_matplotlib().axes[0].collections[0]
    first, second = (line[len(line) // 2, 1] - line[0, 1] for line in edges.get_segments())
    assert first * second < 0


def test_an_empty_graph_says_why(fit_circle):
    figure = fit_circle(clusterer=DBSCAN(1e-9)).to_matplotlib()
    assert any("noise to the clusterer" in text for text in texts(figure))


def pixels(figure):
    figure.canvas.draw()
    return np.asarray(figure.canvas.buffer_rgba())[::-1, :, :3].astype(int)


def node_pixels(figure, ax):
    """The colour on the page at the middle of each node, for a colouring by numbers."""
    image = pixels(figure)
    x, y = ax.transData.transform(ax.collections[-1].get_offsets()).astype(int).T
    return image[y, x]


def boxes(artists):
    return [each.get_window_extent() for each in artists]


def overlapping(some):
    return [(a, b) for a, b in combinations(some, 2) if a.padded(-0.5).overlaps(b.padded(-0.5))]


@pytest.fixture(scope="module")
def branches(build_graph):
    """Thirty branches, each with a category of its own."""
    graph = build_graph(list(range(6)) * 30, [(n, n + 1) for n in range(180) if n % 6 < 5])
    branch = (graph.membership.T @ (np.arange(180) // 6)) / graph.membership.sum(axis=0)
    return graph, [f"a_rather_long_category_{each:.0f}" for each in branch]


def test_a_chain_in_the_force_layout_keeps_its_axes(build_graph):
    figure = build_graph(range(30), [(i, i + 1) for i in range(29)]).to_matplotlib(layout="force")
    ax = figure.axes[0]
    assert (node_pixels(figure, ax).min(axis=1) < 200).all()
    assert (ax.bbox.size > 0.7 * figure.bbox.size).all()


@pytest.mark.parametrize("layout", ["lens", "force"])
@pytest.mark.parametrize("size", [(9, 5), (4.5, 5)])
def test_the_graph_fills_its_axes_and_labels_do_not_overlap(branches, layout, size):
    graph, kinds = branches
    figure, ax = plt.subplots(figsize=size)
    graph.to_matplotlib(ax=ax, color=kinds, layout=layout, legends=False)
    figure.canvas.draw()
    points = ax.transData.transform(ax.collections[-1].get_offsets())
    assert (np.ptp(points, axis=0) > 0.8 * ax.bbox.size).all()
    labels = boxes(ax.findobj(Annotation))
    assert len(labels) >= 3
    assert not overlapping(labels)
    assert all(ax.bbox.contains(*corner) for box in labels for corner in box.corners())


@pytest.mark.parametrize("engine", [None, "tight", "constrained"])
def test_legends_stay_apart_and_inside_a_grid_of_axes(branches, engine):
    graph, kinds = branches
    figure, axes = plt.subplots(2, 2, figsize=(8, 6), layout=engine)
    for ax, (color, layout) in zip(
        axes.flat, product([kinds, "lens"], ["lens", "force"]), strict=True
    ):
        graph.to_matplotlib(ax=ax, color=color, layout=layout)
    figure.canvas.draw()
    keys = boxes(figure.findobj(Legend)) + [bar.get_tightbbox() for bar in figure.axes[4:]]
    assert len(keys) == 8
    assert not overlapping(keys + boxes(figure.findobj(Annotation)))
    assert all(figure.bbox.contains(*corner) for box in keys for corner in box.corners())
    for ax in axes.flat:
        points = ax.transData.transform(ax.collections[-1].get_offsets())
        assert not any(box.count_contains(points) for box in keys)


def test_zooming_keeps_its_limits_and_shows_other_labels(branches):
    graph, kinds = branches
    figure, ax = plt.subplots(figsize=(4, 3))
    graph.to_matplotlib(ax=ax, color=kinds, legends=False)
    before = texts(figure)
    ax.set_ylim(30, 22)
    assert {text for text in texts(figure) - before if text.startswith("a_rather")}
    assert ax.get_ylim() == (30, 22)


def test_the_size_key_is_as_large_as_the_nodes(fit_circle):
    figure = fit_circle().to_matplotlib()
    figure.canvas.draw()
    (legend,) = figure.findobj(Legend)
    drawn = 2 * np.sqrt(figure.axes[0].collections[-1].get_sizes())
    key = [handle.get_markersize() for handle in legend.legend_handles[:2]]
    assert key == pytest.approx([drawn.min(), drawn.max()])


def test_the_selection_stays_bright_and_filters_hide(fit_circle):
    graph = fit_circle()
    plain, selected = (graph.to_matplotlib(selected=rows) for rows in (None, graph.rows(0)))
    before, after = (node_pixels(figure, figure.axes[0]) for figure in (plain, selected))
    assert (before[0] == after[0]).all()
    assert after[-1].min() > 200 > before[-1].min()
    assert "faded: not selected" in texts(selected)
    least = np.median(graph.node_sizes) + 1
    filtered = graph.to_matplotlib(min_node_size=least, min_edge_weight=1e9)
    edges, nodes = filtered.axes[0].collections
    assert len(nodes.get_offsets()) == (graph.node_sizes >= least).sum() < graph.n_nodes
    assert not edges.get_segments()
    assert any(text.startswith("hidden: ") for text in texts(filtered))


def test_the_users_labels_are_drawn_as_typed(fit_circle):
    assert "$my^ ring$" in texts(fit_circle().to_matplotlib(labels={0: "$my^ ring$"}))


def test_a_new_figure_shows_once_and_saves_in_any_format(fit_circle, tmp_path):
    figure = fit_circle().to_matplotlib(labels={0: "ring"})
    assert not plt.get_fignums()
    assert figure._repr_png_().startswith(b"\x89PNG")
    for name in ("a.pdf", "a.svg"):
        figure.savefig(tmp_path / name, bbox_inches="tight")
    assert "ring" in (tmp_path / "a.svg").read_text()

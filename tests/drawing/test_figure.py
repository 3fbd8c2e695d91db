import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.text import Text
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

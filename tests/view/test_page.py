"""What an exported page holds, and how it is written."""

import errno
import json
import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.cluster import DBSCAN

import densitymapper as dm


@pytest.fixture
def graph(table):
    return dm.DensityMapper(10).fit(table[["x", "y"]], lens="x").graph_


def embedded(path):
    return re.search(r'application/json">(.*?)</script>', path.read_text("utf-8"))[1]


def numbers_in(path):
    return np.array(re.findall(r"-?\d+\.\d+(?:e-?\d+)?", embedded(path)), float)


@pytest.mark.parametrize("lens", ["x", ["x", "y"]])
def test_no_row_value_is_in_it_even_when_a_node_is_one_row(widget, table, tmp_path, lens):
    table["pay"] = np.random.default_rng(1).uniform(1e4, 9e4, len(table))
    table.iloc[0, :2] = 0.123456789, 7.654321
    options = {"features": ["x", "y"], "clusterer": DBSCAN(0.3, min_samples=1), "n_cubes": 6}
    w = widget(table, lens, color="pay", **options)
    assert w.graph.node_sizes.min() == 1
    path = w.to_html(tmp_path / "page.html")
    raw = np.r_[table.x, table.y, table.pay, w.graph.beta.ravel()]
    assert not np.isclose(numbers_in(path)[:, None], raw, rtol=1e-9, atol=0).any()
    assert "heads" not in embedded(path)
    assert json.loads(embedded(path))["rows"] == {
        "count": 600,
        "ids": [*table.index],
        "columns": [],
    }


def test_a_small_node_does_not_show_its_label(table, tmp_path):
    table.iloc[0, :2] = 0, 9
    mapper = dm.DensityMapper(6, clusterer=DBSCAN(0.3, min_samples=1))
    graph = mapper.fit(table[["x", "y"]], lens="x").graph_
    path = graph.to_html(tmp_path / "page.html", data=table, color="coin")
    pies = json.loads(embedded(path))["levels"][0]["colourings"][0]
    assert pies["labels"] == ["heads", "tails", "under 3 rows"]
    assert pies["shares"][graph.node_sizes.argmin()] == [0, 0, 1]


def test_named_columns_are_embedded_exactly(graph, table, tmp_path):
    path = graph.to_html(tmp_path / "page.html", data=table, columns=["y", "coin"])
    y, coin = json.loads(embedded(path))["rows"]["columns"]
    assert list(map(float, y["cells"])) == table.y.tolist()
    assert coin["cells"] == table.coin.tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": ["x"]}, "pass that table as data="),
        ({"color": "part"}, "Cannot colour by 'part'"),
        ({"color": [1, 2]}, "has 2 values"),
        ({"data": np.ones((3, 2))}, "data has 3 rows"),
        ({"layout": "grid"}, "layout must be"),
        ({"resolutions": [5]}, "Pass mapper="),
        ({"positions": {"cube0_cluster0": (0, np.nan)}}, "two finite numbers"),
    ],
)
def test_a_bad_option_leaves_the_old_file(graph, tmp_path, options, message):
    (path := tmp_path / "page.html").write_text("old")
    with pytest.raises(ValueError, match=message):
        graph.to_html(path, **options)
    assert path.read_text() == "old"


def test_a_full_disk_leaves_the_old_file_and_nothing_else(graph, tmp_path, monkeypatch):
    (path := tmp_path / "page.html").write_text("old")

    def write_half(self, text, **options):
        self.write_bytes(text[: len(text) // 2].encode())
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_text", write_half)
    with pytest.raises(OSError, match=r"No space left.*page\.html"):
        graph.to_html(path)
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", ["missing/page.html", "file/page.html", "."])
def test_an_unwritable_path_is_named(graph, tmp_path, name):
    (tmp_path / "file").touch()
    with pytest.raises(OSError, match="Cannot write the page") as caught:
        graph.to_html(tmp_path / name)
    assert caught.value.filename == str(tmp_path / name)


def test_replacing_a_file_keeps_its_permissions_and_links(graph, tmp_path):
    (real := tmp_path / "real.html").touch(0o600)
    (link := tmp_path / "link.html").symlink_to(real)
    assert graph.to_html(str(link)) == link
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o600
    assert "The Cytoscape Consortium" in real.read_text("utf-8")


def test_one_value_stands_for_a_list_of_one(widget, table, tmp_path):
    w = widget(table.rename(columns={"y": 0}), lens="x", n_cubes=10)
    one = {"columns": 0, "more_colors": table["coin"], "resolutions": 5}
    listed = w.to_html(tmp_path / "a.html", **{name: [value] for name, value in one.items()})
    assert embedded(w.to_html(tmp_path / "b.html", **one)) == embedded(listed)
    bare = w.to_html(tmp_path / "c.html", title=2024, **dict.fromkeys(one))
    assert bare.read_bytes() == w.to_html(tmp_path / "d.html", title="2024").read_bytes()

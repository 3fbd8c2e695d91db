"""What an exported page holds, and how it is written."""

import errno
import io
import json
import re
import sys
from base64 import b64decode
from collections import Counter
from copy import copy
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN, KMeans

import densitymapper as dm
from densitymapper.data.table import Table
from densitymapper.interop.imported import from_kmapper
from densitymapper.view.colours import colour_by
from densitymapper.view.thumbnails import Thumbnails


@pytest.fixture
def graph(table):
    return dm.DensityMapper(10).fit(table[["x", "y"]], lens="x").graph_


@pytest.fixture
def visits():
    """Six patients, each far from the others in a measurement of their own."""
    X = np.random.default_rng(0).normal(size=(240, 6)) + 12 * np.repeat(np.eye(6), 40, axis=0)
    who = np.repeat([f"Quill{end}" for end in "abcdef"], 40)
    return pd.DataFrame(X).add_prefix("m").assign(who=who)


def embedded(path):
    return re.search(r'application/json">(.*?)</script>', path.read_text("utf-8"))[1]


def first_colouring(path, level=0):
    return json.loads(embedded(path))["levels"][level]["colourings"][0]


def labels_in(path):
    """The labels of each resolution, by branch."""
    levels = json.loads(embedded(path))["levels"]
    return [{each["branch"]: each for each in level["labels"]["labels"]} for level in levels]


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
    assert not any(name in embedded(path) for name in table.index)


@pytest.mark.parametrize("kind", ["number", "category"])
def test_no_row_can_be_told_from_two_others_by_any_arithmetic(tmp_path, kind):
    """Whichever row gets an odd value, the page is the same as for two other rows."""
    X = np.random.default_rng(0).normal(size=(45, 2))
    mapper = dm.DensityMapper(4, clusterer=DBSCAN(0.6, min_samples=1)).fit(X)
    finer = [copy(mapper).update(n_cubes=count).graph_ for count in (5, 9)]
    is_gap, pages = (np.arange(45) % 4 == 0) & (kind == "number"), Counter()
    for row in np.flatnonzero(~is_gap):
        is_odd = np.arange(45) == row
        color = np.where(is_gap, np.nan, 0.5 + 1000 * is_odd)
        if kind == "category":
            color = np.where(is_odd, "odd", "usual")
        path = mapper.graph_.to_html(tmp_path / "page.html", color=color, resolutions=finer)
        levels = json.loads(embedded(path))["levels"]
        seen = [each["colourings"][0] for each in levels]
        if any(any(each.get("values", ())) and each["high"] > 1 for each in seen) or any(
            share[1]
            for each in seen
            if "rare" in each.get("labels", ())
            for share in each["shares"]
        ):
            pages[json.dumps(seen)] += 1
    assert len(pages) > 3
    assert min(pages.values()) >= 3


@pytest.mark.parametrize("aggregate", ["mean", "std", "cyclic", "shares"])
def test_pooled_colours_are_close_to_the_true_ones(table, tmp_path, aggregate):
    mapper = dm.DensityMapper(10).fit(table[["x", "y"]], lens="x")
    color = table["coin"] if aggregate == "shares" else 12 + 3 * table["y"]
    options = {"color": color, "aggregate": aggregate, "resolutions": [7, 20], "mapper": mapper}
    path = mapper.graph_.to_html(tmp_path / "page.html", **options)
    shown, true = first_colouring(path, 1), colour_by(mapper.graph_, color, None, aggregate)
    if aggregate == "shares":
        np.testing.assert_allclose(shown["shares"], true.shares, atol=0.06)
    else:
        np.testing.assert_allclose(shown["values"], true.values, atol=0.15)


def test_a_node_with_one_known_value_is_grey(graph, tmp_path):
    ages = np.full(graph.n_rows, np.nan)
    ages[graph.rows(graph.n_nodes - 1)] = np.arange(graph.node_sizes[-1]) + 40
    ages[graph.rows(0)[0]] = 26
    shown = first_colouring(graph.to_html(tmp_path / "page.html", color=ages, aggregate="mean"))
    assert shown["values"][0] is None
    assert shown["low"] > 39
    assert "under 3 rows" in shown["grey"]


@pytest.mark.parametrize("aggregate", ["min", "max", "median"])
def test_a_single_rows_value_is_shown_only_for_an_embedded_column(
    graph, table, tmp_path, aggregate
):
    options = {"data": table, "color": "y", "aggregate": aggregate}
    assert first_colouring(graph.to_html(tmp_path / "a.html", **options))["title"] == "mean y"
    shown = first_colouring(graph.to_html(tmp_path / "b.html", **options, columns=["y"]))
    assert shown["values"][0] == table["y"].iloc[graph.rows(0)].agg(aggregate)


def test_rounded_numbers_say_so_and_stay_in_range(graph, table, tmp_path):
    for least, most in (0, 1), (0.00137, 17.996):
        color = np.where(table["part"] == "ring", least, most)
        shown = first_colouring(graph.to_html(tmp_path / "a.html", color=color, aggregate="mean"))
        assert least <= shown["low"] < shown["high"] <= most
        assert shown["note"] == "rounded"


@pytest.mark.parametrize("name", ["Person{}", "Doctor Jane Doe{}"])
def test_names_reach_neither_legends_nor_labels(graph, table, tmp_path, name):
    table["name"] = [name.format(row // 2) for row in range(len(table))]
    table["note"] = [f"a {part} seen by secret{row // 4}" for row, part in enumerate(table["part"])]
    path = graph.to_html(tmp_path / "page.html", data=table, color="name", text="note")
    assert not re.search("Person|Doe|secret", embedded(path), re.IGNORECASE)
    labels = json.loads(embedded(path))["levels"][0]["labels"]["labels"]
    assert "line" in [label["text"] for label in labels]


def test_texts_and_images_of_rows_are_embedded_only_as_examples(graph, table, tmp_path):
    images = np.random.default_rng(0).random((len(table), 4, 4))
    thumbnails = Thumbnails(images, Table(table))
    options = {"text": [f"note number {row} of some" for row in range(600)], "images": images}
    page = embedded(graph.to_html(tmp_path / "a.html", **options))
    assert "data:image/png" in page
    assert not any(thumbnails[row] in page or f"number {row}" in page for row in range(600))
    path = graph.to_html(tmp_path / "b.html", **options, examples=1)
    examples = json.loads(embedded(path))["rows"]["examples"]
    assert 0 < len(examples["rows"]) <= graph.n_nodes
    assert examples["texts"] == [options["text"][row] for row in examples["rows"]]
    assert examples["images"] == [thumbnails[row] for row in examples["rows"]]


def test_it_tells_its_author_what_it_holds(graph, table, tmp_path, capsys):
    table, path = table.rename_axis("email"), tmp_path / "page.html"
    graph.to_html(path, data=table, color="coin", ids=True, columns=["day"])
    told = capsys.readouterr().out
    assert "its index (email) and its day." in told
    assert "Of each node, it holds a summary of coin, β, lens" in told
    graph.to_html(path, quiet=True)
    assert not capsys.readouterr().out


def test_every_unnamed_colour_is_in_the_menu(graph, table, tmp_path):
    x, y = table[["x", "y"]].to_numpy().T
    path = graph.to_html(tmp_path / "page.html", color=x, more_colors=[y, x + y, "beta"])
    menu = json.loads(embedded(path))["state"]["_menus"]["colours"]
    assert menu == ["colour", "colour (2)", "colour (3)", "β", "lens", "size"]


def test_rows_that_were_not_fitted_break_nothing(table, tmp_path):
    table.iloc[:5, 0] = np.nan
    graph = dm.DensityMapper(8).fit(table, lens="x", rows=np.arange(500)).graph_
    level = json.loads(embedded(graph.to_html(tmp_path / "page.html", data=table)))["levels"][0]
    assert level["graph"]["unassigned"] == len(graph.unassigned) - 100
    np.testing.assert_allclose(level["graph"]["nodes"]["lens"], graph.node_lens.T, atol=0.02)


def test_a_small_node_does_not_show_its_label(table, tmp_path):
    table.iloc[0, :2] = 0, 9
    mapper = dm.DensityMapper(6, clusterer=DBSCAN(0.3, min_samples=1))
    graph = mapper.fit(table[["x", "y"]], lens="x").graph_
    path = graph.to_html(tmp_path / "page.html", data=table, color="coin")
    pies = json.loads(embedded(path))["levels"][0]["colourings"][0]
    assert pies["labels"] == ["heads", "tails", "under 3 rows of its own"]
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
        ({"examples": 2}, "pass text= or images="),
        ({"ids": "email"}, "ids must be"),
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
    with pytest.raises(OSError, match="Cannot write the file") as caught:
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


def test_a_node_shows_only_what_its_own_rows_have(tmp_path):
    rng = np.random.default_rng(0)
    X, year = rng.normal(size=(900, 5)), rng.uniform(1900, 2020, 900)
    table = pd.DataFrame(X).assign(year=year, term=[f"t{x // 15:.0f}" for x in year])
    mapper = dm.DensityMapper(20, clusterer=KMeans(5, random_state=0)).fit(X, lens=year)
    graphs = [copy(mapper).update(n_cubes=count).graph_ for count in (9, 20, 31)]
    options = {"color": "term", "more_colors": ["year"], "resolutions": graphs[::2]}
    path = graphs[1].to_html(tmp_path / "page.html", data=table, **options)
    for graph, level in zip(graphs, json.loads(embedded(path))["levels"], strict=True):
        pies, means = level["colourings"][:2]
        assert np.mean(np.array(pies["counted"]) > 0) > 0.8
        for node in np.flatnonzero(pies["counted"]):
            rows = table.iloc[graph.rows(node)]
            for label, share in zip(pies["labels"], pies["shares"][node], strict=True):
                assert round(share * pies["counted"][node]) <= (rows["term"] == label).sum()
            for mean in means["values"][node], level["graph"]["nodes"]["lens"][0][node]:
                assert rows["year"].min() - 1 <= mean <= rows["year"].max() + 1


@pytest.mark.parametrize("columns", [[], ["v"]])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_cycle_does_not_end_at_a_rows_value(graph, table, tmp_path, sign, columns):
    table["v"] = sign * np.random.default_rng(1).uniform(0, 987, len(table))
    options = {"data": table, "color": "v", "aggregate": "cyclic", "columns": columns}
    shown = first_colouring(graph.to_html(tmp_path / "page.html", **options))
    assert (shown["low"], shown["high"]) == ((0, 990) if sign > 0 else (-1000, 1000))


def test_labels_use_only_the_columns_that_were_named_or_fitted(widget, visits, tmp_path):
    visits["note"] = [f"Seen again by doctor {who} on day {at}" for at, who in visits.who.items()]
    w, path = widget(visits), tmp_path / "page.html"
    assert any("quill" in label.lower() for label in w.labels.values())
    for options in {}, {"color": (visits["m0"] > 6).rename("who")}:
        assert "quill" not in w.to_html(path, **options).read_text("utf-8").lower()
    assert "high m3" in embedded(w.to_html(path))
    for options in {"color": "who"}, {"columns": "who"}, {"text": "note"}, {"columns": "note"}:
        labels = labels_in(w.to_html(path, **options))[0].values()
        assert any("quill" in label["text"].lower() for label in labels)


def test_typed_hidden_and_picture_labels_hold_at_every_resolution(widget, visits, tmp_path):
    images = np.random.default_rng(0).random((240, 4, 4))
    w = widget(visits, color="who", n_cubes=12, images=images)
    branch = {text: number for number, text in w.labels.items()}
    w.labels = {branch["Quilla"]: "Patient 1", branch["Quillb"]: ""}
    for labels in labels_in(w.to_html(tmp_path / "page.html", resolutions=[8, 20])):
        texts = {label["text"] for label in labels.values()}
        assert texts == {"Patient 1", "Quillc", "Quilld", "Quille", "Quillf"}
        assert all(label["image"] for label in labels.values())


def parted(*stops):
    """A graph of 120 rows, with a branch up to each stop."""
    spans = pairwise([0, *stops])
    nodes = {f"cube0_cluster{at}": list(range(*span)) for at, span in enumerate(spans)}
    return from_kmapper({"nodes": nodes, "links": {}}, lens=np.arange(120))


@pytest.mark.parametrize(
    ("typed", "stops", "texts"),
    [
        ({0: "mine"}, (25, 50, 90, 120), ["mine", "mine", "bob", "cyd"]),
        ({0: ""}, (25, 50, 90, 120), ["bob", "cyd"]),
        ({0: "mine", 1: "yours"}, (90, 120), ["mine and yours", "cyd"]),
        ({1: "yours"}, (90, 120), ["cyd"]),
    ],
)
def test_your_labels_follow_branches_that_part_and_merge(tmp_path, typed, stops, texts):
    names = np.repeat(["ann", "bob", "cyd"], [50, 40, 30])
    options = {"text": names, "labels": typed, "resolutions": [parted(*stops)]}
    other = labels_in(parted(50, 90, 120).to_html(tmp_path / "page.html", **options))[1]
    assert sorted(label["text"] for label in other.values()) == sorted(texts)


def test_a_hidden_word_does_not_come_back_on_a_neighbour(tmp_path):
    graph, names = parted(70, 120), [None] * 45 + ["ann"] * 25 + [None] * 50
    options = {"text": names, "resolutions": [parted(45, 100, 120)]}
    assert labels_in(graph.to_html(tmp_path / "a.html", **options))[1][0]["text"] == "ann"
    assert labels_in(graph.to_html(tmp_path / "b.html", **options, labels={0: ""})) == [{}, {}]


def test_a_label_for_a_branch_of_another_resolution_is_shown_there(tmp_path):
    options = {"named_rows": [(np.arange(20), "early")], "resolutions": [parted(20, 120)]}
    here, there = labels_in(parted(120).to_html(tmp_path / "page.html", **options))
    assert (here, [label["text"] for label in there.values()]) == ({}, ["early"])


def test_branches_that_differ_by_a_row_do_not_give_its_image(tmp_path):
    images = np.zeros((120, 2, 2))
    images[60] = 1
    options = {"images": images, "resolutions": [parted(61, 120)]}
    levels = labels_in(parted(60, 120).to_html(tmp_path / "page.html", **options))
    pictures = Counter(label["image"] for labels in levels for label in labels.values())
    assert list(pictures.values()) == [4]


def test_the_summary_has_every_label_a_colour_for_nodes_and_the_features(visits, tmp_path, capsys):
    graph, path = dm.DensityMapper(8).fit(visits).graph_, tmp_path / "page.html"
    typed = {branch.number: f"ward {branch.number}" for branch in graph.branches()}
    risk = pd.Series(np.linspace(0, 1, graph.n_nodes), graph.node_ids, name="risk")
    graph.to_html(path, data=visits, color=risk, labels=typed)
    told = capsys.readouterr().out
    assert len(typed) > 5
    assert all(f"“{text}”" in told for text in typed.values())
    assert "each node's risk" in told
    assert "6 columns" in told
    assert json.loads(embedded(path))["state"]["_basis"]["features"] == list(visits)[:6]
    assert "who" not in re.findall(r"\w+", embedded(path) + told)


def test_a_focused_page_has_no_rows_from_outside(widget, visits, tmp_path, capsys):
    visits.index = [f"{who}-{at}" for at, who in visits.who.items()]
    w = widget(visits, color="who", text=[f"On {name}" for name in visits.index])
    w.selected_rows = np.arange(120, 240)
    w.focus()
    options = {"ids": True, "columns": ["who", "m0"], "examples": 1, "selected": [0, 121]}
    path = w.to_html(tmp_path / "page.html", resolutions=[5], **options)
    assert not re.search("quill[abc]", embedded(path), re.IGNORECASE)
    bundle = json.loads(embedded(path))
    ids, examples = bundle["rows"]["index"][0]["cells"], bundle["rows"]["examples"]
    assert ids == visits.index[120:].tolist()
    assert list(map(float, bundle["rows"]["columns"][1]["cells"])) == visits.m0[120:].tolist()
    assert examples["texts"] == [f"On {ids[row]}" for row in examples["rows"]]
    assert np.frombuffer(b64decode(bundle["selected"]["rows"]), "<u4").tolist() == [1]
    assert "Of each of the 120 rows" in capsys.readouterr().out
    with pytest.raises(ValueError, match="same rows"):
        w.to_html(path, resolutions=[dm.DensityMapper(5).fit(visits).graph_])


def test_it_says_why_rows_are_in_no_node_and_not_how_to_refit(table, tmp_path):
    table.iloc[:5, 0] = np.nan
    graph = dm.DensityMapper(8).fit(table, lens="x", rows=np.arange(400)).graph_
    level = json.loads(embedded(graph.to_html(tmp_path / "page.html")))["levels"][0]
    assert level["graph"]["whyUnassigned"] == "5 rows are without a lens value."


def test_it_reports_to_a_terminal_that_lacks_its_letters(graph, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", terminal := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    graph.to_html(tmp_path / "page.html", labels={0: "東京"})
    terminal.seek(0)
    assert "Its branch labels are" in terminal.read()

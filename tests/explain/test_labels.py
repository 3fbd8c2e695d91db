from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from densitymapper.data.column import read_column
from densitymapper.data.table import Table
from densitymapper.explain.contents import category_shares, typical_rows
from densitymapper.explain.labels import branch_labels, place_labels
from densitymapper.explain.text import read_text
from densitymapper.interop.imported import from_kmapper

SIZES = [150, 120, 90]
BRANCH = np.repeat([0, 1, 2], SIZES)
ROWS = len(BRANCH)


@pytest.fixture(scope="module")
def graph():
    """Three branches of three nodes. They are numbered in this order."""
    nodes, links = {}, {}
    for branch in range(3):
        rows = np.flatnonzero(branch == BRANCH)
        third = len(rows) // 3
        ids = [f"cube{cube}_cluster{branch}" for cube in range(3)]
        nodes |= {node: rows[at * third :][: third + 5].tolist() for at, node in enumerate(ids)}
        links |= {a: [b] for a, b in pairwise(ids)}
    lens = np.concatenate([np.linspace(0, 1, size) for size in SIZES])
    return from_kmapper({"nodes": nodes, "links": links}, lens=lens)


def noise(seed=0, columns=20):
    values = np.random.default_rng(seed).normal(size=(ROWS, columns))
    return pd.DataFrame(values).add_prefix("gene")


def sentences(topics):
    rng = np.random.default_rng(0)
    filler = [f"word{number}" for number in range(300)]
    return [f"The {topics[each]} of {' '.join(rng.choice(filler, 8))}." for each in BRANCH]


def test_a_column_that_is_high_or_low_names_a_branch_whatever_its_units(graph):
    data = noise().assign(glucose=lambda d: 1e9 + d.pop("gene0") + 4 * (BRANCH == 2))
    data["insulin"] = 1e-6 * (data.pop("gene1") - 4 * (BRANCH == 1)).mask(data.index % 7 == 0)
    labels = branch_labels(graph, Table(data))
    assert (labels[1], labels[2]) == ("low insulin", "high glucose")


def test_a_category_is_preferred_and_a_cryptic_one_gets_its_columns_name(graph):
    data = noise().assign(species=np.array(["Adelie", "Gentoo", "Adelie"])[BRANCH])
    data["gene0"] += 5 * (BRANCH == 1)
    data["smoker"] = BRANCH == 2
    labels = branch_labels(graph, Table(data))
    assert (labels[1], labels[2]) == ("Gentoo", "smoker True")


def test_the_colours_categories_come_first(graph):
    digits = np.where(BRANCH == 0, np.arange(ROWS) % 2 * 5 + 4, BRANCH)
    table = Table(noise().assign(kind=np.array(["cat", "dog", "eel"])[BRANCH]))
    labels = branch_labels(graph, table, colour=read_column(digits, "colour"))
    assert labels == {0: "4 and 9", 1: "1", 2: "2"}


def test_free_text_gives_keywords_and_is_never_a_category(graph):
    table = Table(pd.DataFrame({"said": sentences(["tax and taxes", "Nation's war", "école"])}))
    texts = read_text(None, table)
    labels = branch_labels(graph, table, texts, table.column("said"))
    assert labels == {0: "tax", 1: "nation, war", 2: "école"}
    assert category_shares(table, np.arange(9), [table.column("said")]) == []


@pytest.mark.parametrize("seed", range(10))
def test_noise_gets_no_labels(graph, seed):
    data = noise(seed, 100).assign(kind=np.random.default_rng(seed).choice(["ab", "cd"], ROWS))
    table = Table(data)
    assert branch_labels(graph, table, read_text(sentences([""] * 3), table)) == {}


def test_what_few_rows_have_is_never_a_label(graph):
    table = Table(pd.DataFrame({"said": sentences([""] * 3)}))
    texts = read_text(["Smith" if row >= ROWS - 8 else None for row in range(ROWS)], table)
    assert branch_labels(graph, table, texts) == {2: "smith"}
    assert branch_labels(graph, table, texts, least_rows=10) == {}


def test_sparse_columns_are_labels_but_a_wide_arrays_are_not(graph):
    values = np.random.default_rng(0).poisson(0.2, (ROWS, 50))
    values[BRANCH == 2, 3] += 3
    assert branch_labels(graph, Table(sparse.csr_matrix(values[:, :5])))[2] == "high x3"
    assert branch_labels(graph, Table(values)) == {}


def test_labels_stand_mid_branch_with_repeats_last(graph):
    placed = place_labels(graph, {2: "b", 1: "a", 0: "a"})
    assert [(each.branch, each.node, each.repeat) for each in placed] == [
        (0, 1, False),
        (2, 7, False),
        (1, 4, True),
    ]
    with pytest.raises(ValueError, match="branch numbers"):
        place_labels(graph, {3: "c"})


@pytest.mark.parametrize("make", [np.array, sparse.csr_array, sparse.csr_matrix])
def test_typical_rows_are_nearest_the_mean(make):
    features = make(np.array([[99.0], [0], [10], [4], [7], [6]]))
    assert typical_rows(np.arange(1, 6), features, 3).tolist() == [5, 3, 4]


def test_every_category_is_listed_with_its_share():
    table = Table(pd.DataFrame({"kind": ["a", "b", "b", None] * 5, "x": np.arange(20) / 3}))
    digit = read_column(np.arange(20) // 10, "digit")
    assert category_shares(table, np.arange(4), [digit]) == [
        ("digit", ["0"], [1]),
        ("kind", ["b", "a", "missing"], [0.5, 0.25, 0.25]),
    ]


@pytest.mark.filterwarnings("error")
def test_an_empty_graph_has_no_labels():
    empty = from_kmapper({"nodes": {}, "links": {}}, lens=np.arange(ROWS))
    assert branch_labels(empty, Table(noise()), colour=read_column(BRANCH, "branch")) == {}

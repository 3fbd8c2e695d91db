import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits

import densitymapper as dm
from densitymapper.datasets import awkward, shapes
from tests.core.compare import content


def cases():
    digits = load_digits().data
    grid = np.mgrid[:40, :25].reshape(2, -1).T.astype(float)
    every = shapes(3) | awkward(3)
    names = ("rings", "topics", "years", "levels", "noise", "tails", "tiny", "repeated")
    return {name: (every[name].X, every[name].lens.astype(float)) for name in names} | {
        "digits": (digits, digits[:, 20:30].sum(axis=1)),
        "grid": (grid, grid[:, 0]),
    }


CASES = cases()


def graph_of(X, lens):
    return dm.DensityMapper(25).fit(X, lens=lens).graph_


@pytest.mark.parametrize("name", CASES)
def test_row_order_units_and_offsets_change_nothing(name):
    X, lens = CASES[name]
    expected = content(graph_of(X, lens))
    order = np.random.default_rng(0).permutation(len(X))
    assert content(graph_of(X, lens)) == expected
    assert content(graph_of(X[order], lens[order]), order) == expected
    assert content(graph_of(X * 1e-7, lens * 3600)) == expected
    assert content(graph_of(X * 37 + 1e4, lens * 86_400 + 1e9)) == expected


def test_repeating_every_row_changes_nothing():
    X, lens = CASES["noise"]
    rows = np.tile(np.arange(len(X)), 3)
    assert content(graph_of(X[rows], lens[rows]), rows) == content(graph_of(X, lens))


def test_a_lens_that_is_constant_but_for_rounding():
    X = np.random.default_rng(0).normal(size=(500, 5))
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    assert graph_of(X, np.linalg.norm(X, axis=1)).n_nodes == 1


@pytest.mark.parametrize("name", ["noise", "years", "tiny"])
def test_distances_and_sparse_rows_give_the_same_topology(name):
    X, lens, expected, _ = awkward(0)[name]
    on_distances = dm.DensityMapper(25, metric="precomputed").fit(cdist(X, X), lens=lens)
    assert on_distances.graph_.betti == expected
    assert graph_of(csr_array(X), lens).betti == graph_of(X, lens).betti == expected

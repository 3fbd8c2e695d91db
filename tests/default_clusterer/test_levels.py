"""Every level is a cut of one hierarchy."""

from itertools import pairwise

import numpy as np
import pytest
from numpy.random import default_rng
from sklearn.cluster import DBSCAN
from sklearn.datasets import load_digits

import densitymapper as dm
from benchmarks.made_up import cell_cycle, differentiation
from benchmarks.scores import as_found, is_path
from densitymapper.datasets import shapes

CASES = {
    "digits": load_digits().data,
    "tree": differentiation(default_rng(0)).X,
    "cycle": cell_cycle(default_rng(0)).X,
    "rings": shapes(0)["rings"].X,
}


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize(
    ("setting", "values"), [("separation", [0, 0.3, 0.7, 1, 1.5, 4]), ("n_branches", [1, 3, 8, 20])]
)
def test_levels_are_nested(name, setting, values):
    mapper = dm.DensityMapper(15).fit(CASES[name])
    levels = [mapper.update(**{setting: value}).labels_ for value in values]
    assert levels[0].max() < levels[-1].max()
    for coarse, fine in pairwise(levels):
        pairs = np.unique(np.c_[fine, coarse][fine >= 0], axis=0)
        assert len(pairs) == fine.max() + 1


@pytest.mark.parametrize("name", ["digits", "tree"])
@pytest.mark.parametrize("count", [1, 2, 5, 12])
def test_n_branches(name, count):
    mapper = dm.DensityMapper(n_branches=count).fit(CASES[name])
    assert len(mapper.graph_.branches()) == mapper.labels_.max() + 1 == count


def test_separation_goes_in_steps_from_one_path_to_fine_detail():
    mapper = dm.DensityMapper(15).fit(CASES["digits"])
    assert is_path(as_found(mapper.update(separation=0).graph_))
    counts = np.array([mapper.update(separation=s / 5).labels_.max() + 1 for s in range(11)])
    assert counts[0] == 1
    assert counts[-1] > 25
    assert (np.diff(counts) <= counts[-1] / 3).all()


@pytest.mark.parametrize("clusterer", [None, DBSCAN(25)])
def test_labels_are_the_branches_of_the_row_table(clusterer):
    X = CASES["digits"]
    mapper = dm.DensityMapper(10, clusterer=clusterer)
    labels = mapper.fit_predict(X, rows=np.arange(100, len(X)))
    graph = mapper.graph_
    np.testing.assert_array_equal(labels, graph.row_table()["branch"].fillna(-1))
    assert set(np.flatnonzero(labels < 0)) == set(range(len(X))) - set(graph.node_rows)
    for branch in graph.branches():
        assert np.isin(np.flatnonzero(labels == branch.number), branch.rows).all()


def test_branches_do_not_depend_on_the_cover():
    mapper = dm.DensityMapper(10).fit(CASES["tree"])
    before = mapper.labels_
    for n_cubes, overlap in [(25, 0.1), (60, 0.4)]:
        after = mapper.update(n_cubes=n_cubes, perc_overlap=overlap).labels_
        assert len(set(zip(before, after, strict=True))) == len(set(before))

"""Kernels decide the weights, and a user's kernel the sets as well."""

import numpy as np
import pytest
from sklearn.cluster import DBSCAN

from tests.inputs.samples import fit, outline, ring

X = ring()
LENS = X[:, 0]


def gaussian(u):
    return 0.1 ** (u * u)


def square(u):
    return u <= 1


def in_place(u):
    u *= -u
    return np.exp(u, out=u)


def semicircle(u):
    return np.sqrt(1 - u * u / 2)


@pytest.mark.parametrize(
    ("kernel", "formula"),
    [
        ("gaussian", gaussian),
        ("square", square),
        (gaussian, gaussian),
        (square, square),
        (semicircle, semicircle),
        (in_place, lambda u: np.exp(-u * u)),
        (np.vectorize(lambda u: max(1 - u / 2, 0.0)), lambda u: 1 - u / 2),
    ],
)
def test_sets_and_edge_weights_follow_the_kernel(kernel, formula):
    mapper = fit(X, LENS, kernel=kernel, clusterer=DBSCAN(9, min_samples=1), widening="none")
    step = np.ptp(LENS) / 8
    centres = LENS.min() + step * (np.arange(8)[:, None] + 0.5)
    with np.errstate(invalid="ignore"):
        weights = formula(np.abs(LENS - centres) / (step / (2 * 0.7)))
    inside = weights >= 0.1
    assert np.array_equal(mapper.graph_.membership.toarray(), inside)
    expected = [weights[i, inside[i] & inside[i + 1]].sum() for i in range(7)]
    assert np.allclose(mapper.graph_.edge_weights, expected)


def test_a_widened_row_is_weighed_by_its_reach_on_the_side_of_the_set():
    mapper = fit(X, LENS, perc_overlap=0.05, clusterer=DBSCAN(9, min_samples=1))
    graph, pipeline = mapper.graph_, mapper._pipeline
    below, above = pipeline.spans()[:, 0, pipeline.neighbours().point_of_row]
    step = np.ptp(LENS) / 8
    offsets = LENS.min() + step * (np.arange(8)[:, None] + 0.5) - LENS
    spans = np.where(offsets > 0, above, below)
    u = np.abs(offsets) / np.maximum(step / (2 * 0.95), spans + step / 2)
    assert np.array_equal(graph.membership.toarray(), u <= 1)
    expected = [gaussian(u[i, (u[i : i + 2] <= 1).all(axis=0)]).sum() for i in range(7)]
    assert np.allclose(graph.edge_weights, expected)


def test_built_in_kernels_differ_in_weights_and_not_in_sets():
    soft, hard = fit(X, LENS).graph_, fit(X, LENS, kernel="square").graph_
    assert outline(soft) == outline(hard)
    assert np.array_equal(hard.edge_weights, hard.edge_shared)
    assert (soft.edge_weights < hard.edge_weights).all()


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        (lambda u: np.exp(-9 * u * u), "lacks sufficient width"),
        (lambda u: 1 - u, "lacks sufficient width"),
        (lambda u: u < 1, "lacks sufficient width"),
        (lambda u: 2 * gaussian(u), "must be 1 at u = 0"),
        (np.cos, "never increase"),
        (lambda u: 1, "Narrow it"),
        (lambda u: 1 if u <= 1 else 0, "numpy.vectorize"),
        ("triangle", "kernel must be"),
    ],
)
def test_an_unsuitable_kernel_is_refused(kernel, message):
    with pytest.raises(ValueError, match=message):
        fit(X, LENS, kernel=kernel)

import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.neighbors import NearestNeighbors

from densitymapper.neighbours.list_index import ListIndex
from densitymapper.neighbours.tree_index import TreeIndex


@pytest.mark.parametrize("kind", [TreeIndex, ListIndex])
@pytest.mark.parametrize("columns", [1, 3, 9, 70])
@pytest.mark.parametrize("rounded", [False, True])
def test_distances_are_scikit_learns(kind, columns, rounded):
    rng = np.random.default_rng(columns)
    points, queries = rng.normal(size=(2, 1500, columns)) * 0.8 ** np.arange(columns)
    points = np.round(points * 4) if rounded else points
    index = TreeIndex(points) if kind is TreeIndex else ListIndex(points, TreeIndex(points).order)
    positions, distances = index.nearest(queries, 16)
    expected = NearestNeighbors(n_neighbors=16).fit(points).kneighbors(queries)[0]
    np.testing.assert_allclose(distances, expected, rtol=1e-4)
    measured = np.linalg.norm(points[index.order[positions]] - queries[:, None], axis=2)
    np.testing.assert_allclose(measured, expected, rtol=1e-4)


def test_the_approximate_search_recalls_nearly_all():
    points = make_blobs(30_000, 40, centers=30, random_state=0)[0]
    index = ListIndex(points, TreeIndex(points).order)
    found = index.order[index.nearest(points[:300], 16)[0]]
    expected = NearestNeighbors(n_neighbors=16).fit(points).kneighbors(points[:300])[1]
    assert np.mean([np.isin(a, b).mean() for a, b in zip(found, expected, strict=True)]) > 0.99

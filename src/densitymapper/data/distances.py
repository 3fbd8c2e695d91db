"""Check a matrix of precomputed distances."""

import warnings
from typing import Any

import numpy as np
from scipy.sparse import issparse

from .messages import listed

_ROWS_TO_RECOGNISE_DISTANCES = 10


def require_distances(values: Any, n_fitted: int) -> None:
    """Check the distances from some rows to the fitted rows."""
    if values.shape[1] != n_fitted:
        raise ValueError(
            f'With metric="precomputed", X needs the distance to each of the {n_fitted:,} fitted '
            f"rows, but its shape is {values.shape}."
        )
    if values.min() < (rounding := -1e-6 * values.max()):
        rows = np.unique((values < rounding).nonzero()[0])
        raise ValueError(
            f"Negative values in data: X holds distances, but row {listed(rows)} goes below 0. "
            "Convert similarities to distances first."
        )


def require_square(values: Any) -> None:
    """Check this before anything else, since such an X mostly holds features."""
    if values.shape[0] != values.shape[1]:
        raise ValueError(
            'metric="precomputed" needs a square matrix of the distances between the rows, without '
            f"NaN or inf, but the data has {values.shape[0]:,} rows and {values.shape[1]:,} "
            'column(s) of numbers. If those are features, choose a metric such as "euclidean".'
        )


def check_fitted_matrix(values: Any, precomputed: bool) -> None:
    """Whether X is what its metric says: distances among its rows, or else features."""
    if not precomputed:
        if _looks_like_distances(values):
            warnings.warn(
                "X looks like a matrix of distances, but is being read as features. "
                'Pass metric="precomputed" if it holds distances.',
                stacklevel=4,
            )
        return
    require_square(values)
    require_distances(values, values.shape[0])
    if issparse(values):  # a neighbour graph
        if _looks_like_connectivities(values):
            raise ValueError(
                'With metric="precomputed", X must hold distances, but it looks like similarities: '
                "each row's greatest entry is 1. Of scanpy's graphs, pass obsp[\"distances\"]."
            )
        return
    if values.diagonal().min() > values.mean():
        raise ValueError(
            'With metric="precomputed", X must hold distances, but each row is far from itself. '
            "Convert similarities to distances first."
        )
    if values[0, 1:].any() != values[1:, 0].any():
        raise ValueError(
            'With metric="precomputed", X must hold every distance, but only one triangle is '
            "filled in. Pass X + X.T."
        )


def _looks_like_connectivities(graph: Any) -> bool:
    """UMAP joins each row to its nearest neighbour with weight 1, and to a few others with less."""
    is_few = 0 < graph.nnz < graph.shape[0] ** 2 / 2
    is_capped = np.isclose(graph.max(axis=1).toarray(), 1).all()
    return bool(is_few and is_capped and np.median(graph.data) < 0.9)


def _looks_like_distances(values: Any) -> bool:
    n_rows, n_columns = values.shape
    if issparse(values) or not n_rows == n_columns >= _ROWS_TO_RECOGNISE_DISTANCES:
        return False
    first = values[0]
    # A graph's adjacency matrix is symmetric with a zero diagonal too, but mostly zero.
    return bool(
        np.mean(first > 0) > 0.5
        and np.abs(values.diagonal()).max() <= 1e-6 * first.max()
        and np.allclose(first, values[:, 0])
    )

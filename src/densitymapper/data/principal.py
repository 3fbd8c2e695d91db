"""Principal components, of features or of distances."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import issparse
from scipy.sparse.linalg import LinearOperator, eigsh

from ..arrays import Floats

_COLUMNS_FOR_FULL_COVARIANCE = 512
_ROWS_FOR_DIRECTION = 512
_POWER_ROUNDS = 12


def principal_component(values: Any, precomputed: bool, number: int) -> Callable[[Any], Floats]:
    """A function from rows to their score. Its longer tail points up, in any column order."""
    if number > max(1, min(values.shape[0] - 1, values.shape[1])):
        raise ValueError(
            f"lens asks for principal component {number}, but the features have only "
            f"{values.shape[0]:,} rows and {values.shape[1]:,} column(s)."
        )
    project, origin, axis = (_from_distances if precomputed else _from_features)(values, number)
    scores = project(origin, axis, values)
    skew = np.mean((scores / (scores.std() or 1)) ** 3)
    sign = skew if abs(skew) > 1e-6 else axis[np.abs(axis).argmax()]
    return partial(project, origin, -axis if sign < 0 else axis)


def _project(origin: Floats, axis: Floats, values: Any) -> Floats:
    # Unlike BLAS, einsum rounds alike for every row, so that repeated rows get the same score.
    scores: Floats = (
        values @ axis - origin @ axis
        if issparse(values)
        else np.einsum("ij,j->i", values - origin, axis)
    )
    return scores


def _project_squares(origin: Floats, axis: Floats, distances: Floats) -> Floats:
    scores: Floats = np.einsum("ij,ij,j->i", distances, distances, axis) - origin @ axis
    return scores


def _from_features(values: Any, number: int) -> tuple[Callable[..., Floats], Floats, Floats]:
    mean = np.asarray(values.mean(axis=0, dtype=np.float64)).ravel()
    if issparse(values):
        n_rows = values.shape[0]
        axis = _axis(
            lambda v: values.T @ (values @ v) - n_rows * mean * (mean @ v), len(mean), number
        )
    elif len(mean) > _COLUMNS_FOR_FULL_COVARIANCE:
        centred = values - mean
        axis = _axis(lambda v: centred.T @ (centred @ v), len(mean), number)
    else:
        centred = values - mean
        axis = np.linalg.eigh(centred.T @ centred)[1][:, -number]
    return _project, mean, axis


def _from_distances(distances: Floats, number: int) -> tuple[Callable[..., Floats], Floats, Floats]:
    """Classical scaling, which gives the principal component when the distances are Euclidean."""
    squares = np.square(distances, dtype=np.float64)

    def gram(vector: Floats) -> Floats:
        product: Floats = squares @ (vector.mean() - vector) / 2
        product -= product.mean()
        return product

    axis = _axis(gram, len(squares), number)
    axis -= axis.mean()
    length = np.sqrt(max(float(axis @ gram(axis)), 0)) or 1
    return _project_squares, squares.mean(axis=0), axis / (-2 * length)


def _axis(multiply: Callable[[Floats], Floats], size: int, number: int) -> Floats:
    """The eigenvector with the largest eigenvalue but `number` - 1."""
    start = np.random.default_rng(0).normal(size=size)
    if size == 1 or not multiply(start).any():
        return np.eye(1, size).ravel()
    if number == size:  # ARPACK cannot find them all
        return np.linalg.eigh(np.array([multiply(unit) for unit in np.eye(size)]))[1][:, 0]
    operator = LinearOperator((size, size), matvec=multiply, dtype=np.float64)
    axis: Floats = eigsh(operator, k=number, which="LA", v0=start)[1][:, 0]
    return axis


def scores_across(values: Any, lens: Floats) -> Floats:
    """Each row's place along the data's main direction across the lens."""
    sample = np.random.default_rng(0).integers(len(lens), size=_ROWS_FOR_DIRECTION)
    axis = direction_across(values[sample], lens[sample])
    return np.asarray(values @ axis.astype(values.dtype), np.float64)


def direction_across(features: Any, lens: Floats) -> Floats:
    """The first principal axis of what a straight line in the lens leaves unexplained."""
    features = features if issparse(features) else features - features.mean(axis=0)
    trend = np.linalg.qr(np.column_stack([np.ones(len(lens)), lens - lens.mean()]))[0]
    scores = np.random.default_rng(0).normal(size=len(lens))
    for _ in range(_POWER_ROUNDS):
        axis = features.T @ (scores - trend @ (trend.T @ scores))
        axis /= axis[abs(axis).argmax()] or 1
        scores = features @ axis
    return np.asarray(axis / (np.linalg.norm(axis) or 1))

"""The speed workloads. Every tool gets the same X, lens, cover and DBSCAN(eps, min_samples=5).

Peers load this file in their own environments, so densitymapper is imported only to make data.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

PERC_OVERLAP = 0.3
MIN_SAMPLES = 5

#        rows, columns, lens columns, n_cubes, eps
SIZES = {
    "5k": (5_000, 3, 1, 20, 0.4),
    "100k": (100_000, 3, 1, 30, 0.1),
    "100k-lens2d": (100_000, 3, 2, 25, 0.1),
    "50k-64d": (50_000, 64, 1, 30, 0.3),
    "1m": (1_000_000, 3, 1, 30, 0.035),
}


class Workload(NamedTuple):
    X: NDArray[Any]
    lens: NDArray[Any]  # rows × lens columns
    n_cubes: int
    eps: float
    perc_overlap: float = PERC_OVERLAP


def workload(name: str, seed: int = 0) -> Workload:
    from densitymapper.datasets import lift, torus

    rows, columns, lens_columns, n_cubes, eps = SIZES[name]
    rng = np.random.default_rng(seed)
    points = torus(rng, rows)
    X = points if columns == 3 else lift(rng, points, columns, 0.02)
    return Workload(X, points[:, :lens_columns], n_cubes, eps)


def embeddings(rows: int, columns: int = 384, seed: int = 0) -> tuple[NDArray[Any], NDArray[Any]]:
    """Unit vectors like text embeddings, and a time for each.

    Forty topics of unequal size drift over time. Each varies in 16 directions of its own, and
    noise in every direction adds a fifth of that variance.
    """
    rng = np.random.default_rng(seed)
    time = rng.uniform(0, 1, rows)
    shares = 1 / np.arange(1, 41)
    topic = rng.choice(len(shares), rows, p=shares / shares.sum())
    X = rng.standard_normal((rows, columns), np.float32) * np.float32(0.36)
    for number in range(len(shares)):
        own = np.flatnonzero(topic == number)
        factors = np.c_[np.ones(len(own)), time[own] / 2, rng.normal(0, 0.2, (len(own), 16))]
        X[own] += factors @ rng.normal(size=(18, columns))
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    return X, time


def save(name: str, path: str) -> None:
    np.savez(path, **workload(name)._asdict())


def load(path: str) -> Workload:
    with np.load(path) as saved:
        scalars = (saved[field].item() for field in Workload._fields[2:])
        return Workload(saved["X"], saved["lens"], *scalars)

"""A default fit of many wide vectors, where the neighbour search is approximate."""

import numpy as np

import densitymapper as dm

from .timing import peak_megabytes, timed
from .workloads import embeddings

_QUERIES = 500


def recall(mapper: dm.DensityMapper) -> float:
    """The share of true neighbours found, by brute force on a sample of rows."""
    neighbours = mapper._pipeline.neighbours()
    points, found = neighbours.space.coordinates(), neighbours.positions
    squares = np.einsum("ij,ij->i", points, points)
    sample = np.random.default_rng(0).choice(len(points), _QUERIES, replace=False)
    hits = []
    for chunk in np.array_split(sample, 10):
        for point, costs in zip(chunk, squares - 2 * points[chunk] @ points.T, strict=True):
            true = np.argpartition(costs, found.shape[1] - 1)[: found.shape[1]]
            hits.append(np.isin(true[true != point], found[point]).mean())
    return float(np.mean(hits))


def measure(rows: int) -> dict[str, float]:
    X, time = embeddings(rows)
    seconds, mapper = timed(lambda: dm.DensityMapper(metric="cosine").fit(X, lens=time))
    return {"seconds": seconds, "megabytes": peak_megabytes(), "recall": recall(mapper)}

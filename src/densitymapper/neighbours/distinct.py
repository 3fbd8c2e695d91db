"""Put rows in an order that depends on their content alone, and collapse the repeated ones.

Every later step is deterministic, so this is what frees the graph from the order of the rows.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import issparse
from scipy.sparse.csgraph import connected_components

from ..arrays import Floats, Ints
from ..progress import on_threads, spans


class Distinct(NamedTuple):
    """A point is a distinct row."""

    rows: Ints  # one row for each point
    point_of_row: Ints


def distinct_rows(values: Any) -> Distinct:
    """Of features, dense or sparse."""
    rank = _column_ranks(values)
    rng = np.random.default_rng(0)
    weights = rng.uniform(1, 2, len(rank))[rank]
    factors = rng.integers(2**64, size=len(rank), dtype=np.uint64)[rank] | 1
    # A weighted sum orders the rows alike in any units. One huge cell drowns the others in it, so
    # rows with equal sums are told apart by their bits.
    return distinct_by(
        _weighted_sums(values, weights),
        lambda tied: [
            np.concatenate([_hashes(values[tied[a:b]], factors) for a, b in spans(len(tied))])
        ],
    )


def distinct_in_matrix(distances: Floats) -> Distinct:
    """Of a square matrix of distances."""
    rank = _column_ranks(distances)
    sums = _weighted_sums(distances, np.random.default_rng(0).uniform(1, 2, len(rank))[rank])
    # Computed distances between equal rows are often a rounding error above zero.
    floor = np.maximum(1e-6 * np.median(distances[0]), distances.min(axis=1))
    first_twin = (distances <= floor[:, None]).argmax(axis=1)
    return distinct_by(sums[first_twin], lambda tied: [first_twin[tied]])


def distinct_in_graph(graph: Any) -> Distinct:
    """Of a symmetric sparse graph of distances, in which a stored zero joins equal rows."""
    is_zero = graph.copy()
    is_zero.data = graph.data <= 1e-6 * np.median(graph.data)
    is_zero.eliminate_zeros()
    group = connected_components(is_zero, directed=False)[1]
    # Single precision hides the order in which the sums were taken.
    unit = graph / (graph.data.max() or 1)
    totals = unit.sum(axis=1)
    keys = [np.bincount(group, sums).astype(np.float32) for sums in (totals, unit @ totals)]
    return distinct_by(keys[0][group], lambda tied: [keys[1][group[tied]], group[tied]])


def distinct_by(key: Floats, further_keys: Callable[[Ints], list[Any]]) -> Distinct:
    """Rows sorted by `key`, then by further keys, which are only found for the rows that tie."""
    order = np.argsort(key)
    ordered = key[order]
    is_new = np.r_[True, ordered[1:] != ordered[:-1]]
    if not is_new.all():
        tied = np.flatnonzero(~(is_new & np.r_[is_new[1:], True]))
        keys = further_keys(order[tied])
        again = np.lexsort([*keys[::-1], ordered[tied]])
        order[tied] = order[tied][again]
        for further in keys:
            is_new[tied[1:]] |= further[again[1:]] != further[again[:-1]]
    point_of_row = np.empty(len(order), np.int32)
    point_of_row[order] = np.cumsum(is_new, dtype=np.int32) - 1
    return Distinct(order[is_new].astype(np.int32), point_of_row)


def _column_ranks(values: Any) -> Ints:
    """An order of the columns that follows their content, whatever the units and offsets."""
    if issparse(values):
        totals = np.bincount(values.indices, values.data, values.shape[1])
        least = np.zeros(values.shape[1], values.dtype)
        is_full = np.bincount(values.indices, minlength=len(least)) == values.shape[0]
        if is_full.any() or values.data.min(initial=0) < 0:
            least = values.min(axis=0).toarray().ravel()
    else:
        parts = _by_blocks(lambda part: (part.sum(axis=0, dtype=float), part.min(axis=0)), values)
        sums, minima = zip(*parts, strict=True)
        totals, least = np.sum(sums, axis=0), np.min(minima, axis=0)
    above = np.maximum(totals - values.shape[0] * least.astype(float), 0)
    sizes = np.log(np.maximum(above / (above.max() or 1), 1e-300)).round(6)
    _, size, n_alike = np.unique(sizes, return_inverse=True, return_counts=True)
    tied = np.flatnonzero((n_alike[size] > 1) & (above > 0))
    # Columns with equal totals, as counts and sliding windows have, go by how they follow the rest.
    following = np.zeros(len(sizes))
    if len(tied):
        of_rows = _weighted_sums(values, np.ones(len(sizes)))
        following[tied] = (of_rows - of_rows.mean()) @ values[:, tied]
        following = (following / (np.abs(following).max() or 1)).round(7)
    return np.argsort(np.lexsort([following, sizes]))


def _weighted_sums(values: Any, weights: Floats) -> Floats:
    if issparse(values):
        return np.asarray(values @ weights)
    # Unlike BLAS, einsum rounds alike for every row.
    return np.concatenate(_by_blocks(lambda part: np.einsum("ij,j->i", part, weights), values))


def _by_blocks(work: Callable[[Floats], Any], values: Floats) -> list[Any]:
    blocks = spans(len(values), values.size // 1000)
    return on_threads("Comparing rows", lambda span: work(values[slice(*span)]), blocks)


def _hashes(values: Any, factors: Ints) -> Ints:
    # Adding 0 turns -0 into 0. The shift brings a round number's few set bits to the low end.
    bits = np.add(values.data if issparse(values) else values, 0, dtype=float).view(np.uint64)
    bits ^= bits >> 32
    if issparse(values):
        return np.asarray(
            type(values)((bits, values.indices, values.indptr), values.shape) @ factors
        )
    return np.asarray(bits @ factors)

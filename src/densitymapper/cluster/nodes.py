"""Nodes, from the cluster label that each row has in each of its sets."""

from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from ..arrays import Floats, Ints, offsets
from ..cover.sets import Sets
from ..unassigned import Reason, Unassigned

NOISE = -1
SKIPPED = -2  # the set was too small to cluster


@dataclass(frozen=True)
class Nodes:
    """Numbered by set, then by cluster."""

    ids: tuple[str, ...]
    sets: Ints
    of_rows: csr_array  # rows × nodes, holding each row's kernel weight in the node's set
    unassigned: Unassigned

    @cached_property
    def rows(self) -> csr_array:
        """The transpose of `of_rows`."""
        return self.of_rows.T.tocsr()


def make_nodes(
    sets: Sets, labels: Ints, weights: Floats, noise: Reason | Ints, unit_of_row: Ints | None = None
) -> Nodes:
    """`labels` and `weights` are by slot, and the nodes take over `weights`.

    If the sets hold points, `unit_of_row` maps to them. `noise` is the reason for a row that is
    in no cluster, or an array of one for each.
    """
    label_counts = np.zeros(prod(sets.shape), labels.dtype)
    np.maximum.at(label_counts, sets.set_of_slot, labels + 1)
    first_key = offsets(label_counts)
    starts = np.zeros(len(sets.starts), np.int32)
    keys = np.empty_like(labels)
    _gather(sets.starts, sets.set_of_slot, labels, weights, first_key, starts, keys)
    keys, weights = keys[: starts[-1]], weights[: starts[-1]]

    is_used = np.zeros(first_key[-1], bool)
    is_used[keys] = True
    if not is_used.all():  # a clusterer may skip a label
        keys = (np.cumsum(is_used, dtype=np.int32) - 1)[keys]
    used = np.flatnonzero(is_used)
    node_sets = np.searchsorted(first_key, used, "right") - 1
    pairs = zip(node_sets.tolist(), (used - first_key[node_sets]).tolist(), strict=True)
    ids = tuple(f"cube{cube}_cluster{cluster}" for cube, cluster in pairs)

    of_rows = csr_array((weights, keys, starts), (len(starts) - 1, len(ids)))
    if unit_of_row is not None:
        of_rows = of_rows[unit_of_row]
    lost = np.flatnonzero(np.diff(of_rows.indptr) == 0)
    units = lost if unit_of_row is None else unit_of_row[lost]
    return Nodes(ids, node_sets, of_rows, Unassigned(lost, _reasons(sets, labels, units, noise)))


@njit(cache=True, nogil=True)
def _gather(
    slot_starts: Ints,
    set_of_slot: Ints,
    labels: Ints,
    weights: Floats,
    first_key: Ints,
    starts: Ints,
    keys: Ints,
) -> None:
    """Row by row, the key of each (set, label) that the row is in, and its weight there."""
    count = 0
    for row in range(len(starts) - 1):
        for slot in range(slot_starts[row], slot_starts[row + 1]):
            if labels[slot] >= 0:
                keys[count] = first_key[set_of_slot[slot]] + labels[slot]
                weights[count] = weights[slot]
                count += 1
        starts[row + 1] = count


def _reasons(sets: Sets, labels: Ints, units: Ints, noise: Reason | Ints) -> Ints:
    first, last = sets.starts[units], sets.starts[units + 1]
    skipped = np.flatnonzero(labels == SKIPPED)
    all_skipped = np.searchsorted(skipped, last) - np.searchsorted(skipped, first) == last - first
    return np.select(
        [first == last, all_skipped],
        [Reason.OUTSIDE_COVER, Reason.SMALL_SET],
        np.broadcast_to(noise, len(sets.starts) - 1)[units],
    )

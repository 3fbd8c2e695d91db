"""Nodes, from the cluster label that each row has in each of its sets."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints, offsets
from ..unassigned import Reason, Unassigned
from .sets import Sets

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
    sets: Sets, labels: Ints, weights: Floats, noise: Reason, unit_of_row: Ints | None = None
) -> Nodes:
    """`labels` and `weights` are by slot. If the sets hold points, `unit_of_row` maps to them."""
    kept = np.flatnonzero(labels >= 0)
    set_of_slot, label_of_slot = sets.set_of_slot[kept], labels[kept]
    label_counts = np.zeros(int(np.prod(sets.shape)), labels.dtype)
    np.maximum.at(label_counts, set_of_slot, label_of_slot + 1)
    first_key = offsets(label_counts)
    keys = first_key[set_of_slot] + label_of_slot
    is_used = np.zeros(first_key[-1], bool)  # a clusterer may skip a label
    is_used[keys] = True
    used = np.flatnonzero(is_used)
    node_sets = np.searchsorted(first_key, used, "right") - 1
    pairs = zip(node_sets.tolist(), (used - first_key[node_sets]).tolist(), strict=True)
    ids = tuple(f"cube{cube}_cluster{cluster}" for cube, cluster in pairs)

    node_of_slot = (np.cumsum(is_used, dtype=np.int32) - 1)[keys]
    starts = offsets(labels >= 0)[sets.starts].astype(np.int32)
    of_rows = csr_array((weights[kept], node_of_slot, starts), (len(starts) - 1, len(ids)))
    if unit_of_row is not None:
        of_rows = of_rows[unit_of_row]

    rows = np.flatnonzero(np.diff(of_rows.indptr) == 0)
    units = rows if unit_of_row is None else unit_of_row[rows]
    return Nodes(ids, node_sets, of_rows, Unassigned(rows, _reasons(sets, labels, units, noise)))


def _reasons(sets: Sets, labels: Ints, units: Ints, noise: Reason) -> Ints:
    first, last = sets.starts[units], sets.starts[units + 1]
    skipped = np.flatnonzero(labels == SKIPPED)
    all_skipped = np.searchsorted(skipped, last) - np.searchsorted(skipped, first) == last - first
    return np.select([first == last, all_skipped], [Reason.OUTSIDE_COVER, Reason.SMALL_SET], noise)

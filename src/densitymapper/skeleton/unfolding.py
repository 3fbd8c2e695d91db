"""The default lens: how far along the data each point lies, from one of its ends."""

import numpy as np
from numba import njit

from ..arrays import Floats, packed
from .links import Links, within
from .skeleton import Skeleton

_SWEEPS = (10, 60)  # many points need fewer, as each layer is then a small part of a picture
_WORK = 600_000  # points times sweeps


def unfold(skeleton: Skeleton) -> Floats:
    """For each point, in widths of a community."""
    is_core = skeleton.communities >= 0
    core, values = np.flatnonzero(is_core), np.zeros(len(is_core))
    communities = skeleton.communities[core]
    depths = np.zeros(len(skeleton.clusters), np.int32)
    depths[skeleton.sections.labels] = skeleton.sections.depths
    # A bulge lies at the depth of what it grew from, or it would be drawn as a tail.
    depths, clusters = (
        depths[skeleton.branches.sections][communities],
        skeleton.clusters[communities],
    )
    values[core] = depths
    links = within(skeleton.links, is_core.astype(np.int32) - 1)
    sweeps = int(np.clip(_WORK / len(values), *_SWEEPS))
    smooth = _smoothed(links, values.copy(), values.copy(), sweeps)
    # Smoothing puts a cluster's points in order, and each depth then takes as many as it had.
    layers = np.sort(packed(clusters, depths))
    _, firsts, counts = np.unique(layers, return_index=True, return_counts=True)
    shares = (np.arange(len(core)) - firsts.repeat(counts) + 0.5) / counts.repeat(counts)
    values[core[np.lexsort([smooth[core], clusters])]] = layers.astype(np.int32) + shares
    return np.append(values, 0)[skeleton.hosts]


@njit(cache=True, nogil=True, fastmath=True)
def _smoothed(links: Links, values: Floats, spare: Floats, sweeps: int) -> Floats:
    starts, targets, weights = links
    for _ in range(sweeps):
        for point in range(len(values)):
            total, weight = 1e-30 * values[point], 1e-30
            for link in range(np.uint64(starts[point]), np.uint64(starts[point + 1])):
                total += weights[link] * values[np.uint32(targets[link])]
                weight += weights[link]
            spare[point] = total / weight
        values, spare = spare, values
    return values

"""Cluster each set with the user's scikit-learn-style clusterer."""

from collections.abc import Mapping
from inspect import signature
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import clone

from ..arrays import Floats, Ints
from ..cover.sets import Sets
from ..data.seeding import parameters_of, seeded_copy
from ..progress import on_threads, spans, track
from .dbscan import fast_dbscan
from .nodes import NOISE, SKIPPED

_SIZE_PARAMETERS = ("n_clusters", "min_cluster_size", "min_samples")


def check_clusterer(settings: Mapping[str, Any]) -> None:
    clusterer = settings["clusterer"]
    last = _last_step(clusterer)[1]
    if settings["weighted"] and not _takes_weights(last):
        name = "the default clusterer" if clusterer is None else type(last).__name__
        raise ValueError(
            f"weighted=True passes the kernel as sample_weight, which {name} does not take. "
            "Use one that does, such as DBSCAN or KMeans, or set weighted=False."
        )
    parameters = parameters_of(clusterer)
    wants_distances = any(isinstance(v, str) and v == "precomputed" for v in parameters.values())
    if parameters and wants_distances != (settings["metric"] == "precomputed"):
        raise ValueError(
            'Set metric="precomputed" on both the mapper and its clusterer, or on neither: '
            f"the mapper has metric={settings['metric']!r} and the clusterer is {clusterer!r}."
        )


def cluster_sets(values: Any, sets: Sets, weights: Floats, settings: Mapping[str, Any]) -> Ints:
    """The label of each slot."""
    clusterer = seeded_copy(settings["clusterer"])
    starts, rows, slots = sets.by_set()
    large = np.flatnonzero(np.diff(starts) >= _smallest_set(clusterer))
    pending = [slice(starts[number], starts[number + 1]) for number in large]
    labels = np.full(len(rows), SKIPPED, np.int32)

    if not settings["weighted"] and (dbscan := fast_dbscan(clusterer, values)):

        def serve(span: tuple[int, int]) -> list[slice]:
            declined = []
            for members in pending[slice(*span)]:
                if (found := dbscan(rows[members])) is None:
                    declined.append(members)
                else:
                    labels[slots[members]] = found
            return declined

        served = on_threads("Clustering", serve, spans(len(pending), len(rows)))
        pending = [members for declined in served for members in declined]

    def task(members: slice) -> Any:
        part = values[rows[members]]
        if settings["metric"] == "precomputed":
            part = part[:, rows[members]]
        own_weights = weights[slots[members]] if settings["weighted"] else None
        return delayed(_cluster)(clusterer, part, own_weights)

    if pending:
        results = Parallel(settings["n_jobs"], return_as="generator")(map(task, pending))
        for found, members in zip(track("Clustering", results, len(pending)), pending, strict=True):
            labels[slots[members]] = found
    return labels


def _cluster(clusterer: Any, part: Any, weights: Floats | None) -> Ints:
    options = {} if weights is None else {f"{_last_step(clusterer)[0]}sample_weight": weights}
    # KeplerMapper hands its clusterer float64.
    found = np.asarray(clone(clusterer, safe=False).fit_predict(part.astype(np.float64), **options))
    if found.shape != part.shape[:1] or found.dtype.kind not in "biuf":
        raise ValueError(
            f"clusterer must return one whole number for each row, but for {part.shape[0]:,} rows "
            f"it returned {found.dtype} of shape {found.shape}."
        )
    return np.where(found >= 0, found, NOISE).astype(np.int32)


def _last_step(clusterer: Any) -> tuple[str, Any]:
    """The part of a pipeline that clusters, after the prefix that sends an argument to it."""
    if not isinstance(getattr(clusterer, "steps", None), list):
        return "", clusterer
    name, step = clusterer.steps[-1]
    prefix, last = _last_step(step)
    return f"{name}__{prefix}", last


def _takes_weights(clusterer: Any) -> bool:
    methods = (getattr(clusterer, name, None) for name in ("fit_predict", "fit"))
    return any(method and "sample_weight" in signature(method).parameters for method in methods)


def _smallest_set(clusterer: Any) -> int:
    """KeplerMapper's rule, raised to the sizes that it overlooks and would fail on."""
    keplers = [*_sizes(clusterer, _SIZE_PARAMETERS), 2][0]
    return max([keplers, *_sizes(_last_step(clusterer)[1], (*_SIZE_PARAMETERS, "n_components"))])


def _sizes(clusterer: Any, names: tuple[str, ...]) -> list[int]:
    sizes = map(parameters_of(clusterer).get, names)
    return [int(size) for size in sizes if isinstance(size, int | np.integer) and size > 0]

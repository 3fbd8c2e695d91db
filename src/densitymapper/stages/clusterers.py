"""Cluster each set with the user's scikit-learn-style clusterer."""

from collections.abc import Mapping
from inspect import signature
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import clone

from ..arrays import Floats, Ints
from ..progress import on_threads, spans, track
from .dbscan import fast_dbscan
from .nodes import NOISE, SKIPPED
from .sets import Sets


def check_clusterer(settings: Mapping[str, Any]) -> None:
    clusterer = settings["clusterer"]
    if settings["weighted"] and not _takes_weights(clusterer):
        name = "the default clusterer" if clusterer is None else type(clusterer).__name__
        raise ValueError(
            f"weighted=True passes the kernel as sample_weight, which {name} does not take. "
            "Use one that does, such as DBSCAN or KMeans, or set weighted=False."
        )
    parameters = _parameters(clusterer)
    wants_distances = "precomputed" in map(str, (parameters.get("metric"), parameters.get("affinity")))
    if parameters and wants_distances != (settings["metric"] == "precomputed"):
        raise ValueError(
            'Set metric="precomputed" on both the mapper and its clusterer, or on neither: '
            f"the mapper has metric={settings['metric']!r} and the clusterer is {clusterer!r}."
        )


def cluster_sets(values: Any, sets: Sets, weights: Floats, settings: Mapping[str, Any]) -> Ints:
    """The label of each slot."""
    clusterer = clone(settings["clusterer"], safe=False)
    parameters = _parameters(clusterer)
    if unseeded := [n for n, v in parameters.items() if n.endswith("random_state") and v is None]:
        clusterer.set_params(**dict.fromkeys(unseeded, 0))

    starts, rows, slots = sets.by_set
    large = np.flatnonzero(np.diff(starts) >= _smallest_set(parameters))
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
        options = {"sample_weight": weights[slots[members]]} if settings["weighted"] else {}
        return delayed(_cluster)(clusterer, part, options)

    if pending:
        results = Parallel(settings["n_jobs"], return_as="generator")(map(task, pending))
        for found, members in zip(track("Clustering", results, len(pending)), pending, strict=True):
            labels[slots[members]] = found
    return labels


def _cluster(clusterer: Any, part: Any, options: dict[str, Floats]) -> Ints:
    # KeplerMapper hands its clusterer float64.
    found = np.asarray(clone(clusterer, safe=False).fit_predict(part.astype(np.float64), **options))
    return np.where(found >= 0, found, NOISE).astype(np.int32)


def _parameters(clusterer: Any) -> dict[str, Any]:
    return dict(clusterer.get_params()) if hasattr(clusterer, "get_params") else {}


def _takes_weights(clusterer: Any) -> bool:
    methods = (getattr(clusterer, name, None) for name in ("fit_predict", "fit"))
    return any(method and "sample_weight" in signature(method).parameters for method in methods)


def _smallest_set(parameters: Mapping[str, Any]) -> int:
    """KeplerMapper's rule."""
    sizes = (parameters.get(name) for name in ("n_clusters", "min_cluster_size", "min_samples"))
    return next((size for size in sizes if size and isinstance(size, int | np.integer)), 2)

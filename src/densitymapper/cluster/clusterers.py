"""Cluster each set with the user's scikit-learn-style clusterer."""

from collections.abc import Mapping
from contextlib import nullcontext
from inspect import signature
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from sklearn import config_context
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
    if not parameters_of(clusterer):
        return
    # A pipeline's first step may turn rows into distances, or distances into affinities.
    first, has_distances = _first_step(clusterer), settings["metric"] == "precomputed"
    if {"affinity", "kernel"} & _precomputed(first, "precomputed"):
        raise ValueError(
            f"{first!r} reads a precomputed matrix as affinities, where large means near, but the "
            "mapper hands it distances or features. Choose another affinity, such as "
            "'precomputed_nearest_neighbors' for distances, or put a step that makes affinities "
            "before it in a pipeline."
        )
    reader = clusterer if has_distances else first
    if bool(_precomputed(reader, "precomputed", "precomputed_nearest_neighbors")) != has_distances:
        raise ValueError(
            'Set metric="precomputed" on both the mapper and its clusterer, or on neither: '
            f"the mapper has metric={settings['metric']!r} and the clusterer is {clusterer!r}."
        )


def _precomputed(estimator: Any, *values: str) -> set[str]:
    """The names of its parameters that have one of these values."""
    return {n for n, v in parameters_of(estimator).items() if isinstance(v, str) and v in values}


def cluster_sets(values: Any, sets: Sets, weights: Floats, settings: Mapping[str, Any]) -> Ints:
    """The label of each slot."""
    clusterer = seeded_copy(settings["clusterer"])
    starts, rows, slots = sets.by_set()
    large = np.flatnonzero(np.diff(starts) >= _smallest_set(clusterer))
    pending = [slice(starts[number], starts[number + 1]) for number in large]
    labels = np.full(len(rows), SKIPPED, np.int32)

    if not settings["weighted"]:
        known = label_with_dbscan(clusterer, values, [rows[members] for members in pending])
        for members, found in zip(pending, known, strict=True):
            if found is not None:
                labels[slots[members]] = found
        pending = [members for members, found in zip(pending, known, strict=True) if found is None]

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


def label_with_dbscan(clusterer: Any, values: Any, sets: list[Ints]) -> list[Ints | None]:
    """The labels of each set of rows from the compiled DBSCAN; None where it cannot give them."""
    if not (sets and (dbscan := fast_dbscan(clusterer, values))):
        return [None] * len(sets)
    chunks = [sets[slice(*span)] for span in spans(len(sets), sum(map(len, sets)))]
    found = on_threads("Clustering", lambda chunk: list(map(dbscan, chunk)), chunks)
    return [labels for chunk in found for labels in chunk]


def _cluster(clusterer: Any, part: Any, weights: Floats | None) -> Ints:
    options = {} if weights is None else {f"{_last_step(clusterer)[0]}sample_weight": weights}
    part = part.astype(np.float64)  # as KeplerMapper hands it over
    # With routing on, a pipeline refuses the prefix that sends the weights to its last step.
    with config_context(enable_metadata_routing=False) if options else nullcontext():
        found = np.asarray(clone(clusterer, safe=False).fit_predict(part, **options))
    if found.shape != part.shape[:1] or found.dtype.kind not in "biuf":
        raise ValueError(
            f"clusterer must return one whole number for each row, but for {part.shape[0]:,} rows "
            f"it returned {found.dtype} of shape {found.shape}."
        )
    return np.where(found >= 0, found, NOISE).astype(np.int32)


def _first_step(clusterer: Any) -> Any:
    steps = getattr(clusterer, "steps", None)
    return _first_step(steps[0][1]) if isinstance(steps, list) else clusterer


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

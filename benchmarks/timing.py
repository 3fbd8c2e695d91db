"""Time one tool on one workload. This runs in a process of its own, so the memory is the tool's."""

import resource
import sys
from collections.abc import Callable
from hashlib import blake2b
from pkgutil import resolve_name
from time import perf_counter
from typing import Any

import numpy as np

from .workloads import load

_WARM_UP_ROWS = 5_000


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = perf_counter()
    result = work()
    return perf_counter() - started, result


def best_time(work: Callable[[], Any], first: float, budget: float = 4.0, runs: int = 7) -> float:
    """The least of `first` and as many more runs as fit in `budget` seconds."""
    times = [first]
    while len(times) < runs and sum(times) + min(times) < budget:
        times.append(timed(work)[0])
    return min(times)


def measure(adapter: str, path: str) -> dict[str, Any]:
    """Seconds, peak memory and, for same-work tools, a fingerprint of each node and edge."""
    prepare, case = resolve_name(f"benchmarks.{adapter}"), load(path)
    # Imports and compiled code load here. The start-up section of the report counts them.
    prepare(case._replace(X=case.X[:_WARM_UP_ROWS], lens=case.lens[:_WARM_UP_ROWS])).build()
    job = prepare(case)
    first, result = timed(job.build)
    report: dict[str, Any] = {"megabytes": peak_megabytes()}
    if job.read:
        nodes, edges = job.read(result)
        # zen-mapper gives an empty set a node.
        prints = {key: _fingerprint(rows) for key, rows in nodes.items() if len(rows)}
        report["nodes"] = sorted(prints.values())
        report["edges"] = sorted("".join(sorted(prints[end] for end in ends)) for ends in edges)
    del result
    return report | {"seconds": best_time(job.build, first)}


def _fingerprint(rows: Any) -> str:
    return blake2b(np.sort(np.array(rows, np.int64)).tobytes(), digest_size=6).hexdigest()

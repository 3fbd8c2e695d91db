"""The time for a new process to import a tool and fit a saved workload."""

import os
import sys
from tempfile import TemporaryDirectory

from .isolate import run
from .timing import best_time, timed

_LOAD = "import sys; from benchmarks.workloads import load; case = load(sys.argv[1]); "
OURS = (
    "import densitymapper as dm; "
    "dm.DensityMapper(case.n_cubes, case.perc_overlap).fit(case.X, lens=case.lens)"
)
KEPLER = (
    "import kmapper as km; from sklearn.cluster import DBSCAN; "
    "km.KeplerMapper().map(case.lens, case.X, clusterer=DBSCAN(case.eps), "
    "cover=km.Cover(case.n_cubes, case.perc_overlap))"
)


def _start(script: str, path: str, **environ: str) -> None:
    run([sys.executable, "-c", _LOAD + script, path], 300, os.environ | environ)


def new_process(script: str, path: str) -> float:
    return best_time(lambda: _start(script, path), timed(lambda: _start(script, path))[0], 10, 5)


def very_first_run(path: str) -> float:
    """As after installing, when Numba has compiled nothing."""
    with TemporaryDirectory() as empty:
        return timed(lambda: _start(OURS, path, NUMBA_CACHE_DIR=empty))[0]

"""The nerve against its definition, and within its bounds."""

import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest

from densitymapper import nerve
from densitymapper.interop.imported import read_nodes


def random_nodes(rng, grid):
    cubes = np.sort(rng.integers(np.prod(grid), size=80))
    return {
        f"cube{cube}_cluster{number}": np.flatnonzero(rng.random(12) < rng.uniform(0.3, 0.9))
        for number, cube in enumerate(cubes)
    }


@pytest.mark.parametrize("grid", [(1,), (30,), (7, 6), (2, 9), (4, 1, 5), (4, 5, 3, 4)])
@pytest.mark.parametrize("least", [1, 4])
@pytest.mark.parametrize("adjacent", [False, True])
def test_edges_are_the_pairs_that_share_rows(grid, least, adjacent):
    nodes = read_nodes(random_nodes(np.random.default_rng(len(grid)), grid), 12)
    held, places = nodes.rows.toarray(), np.transpose(np.unravel_index(nodes.sets, grid))
    expected = [
        [a, b, held[a] @ held[b]]
        for a, b in combinations(range(len(held)), 2)
        if held[a] @ held[b] >= least and (not adjacent or abs(places[a] - places[b]).max() <= 1)
    ]
    edges = nerve.overlaps(nodes, least, grid if adjacent else None)
    assert np.c_[edges.ends, edges.shared].tolist() == expected
    assert np.array_equal(edges.weights, edges.shared)


CAPPED = """
import resource
import numpy as np, densitymapper as dm
from sklearn.cluster import DBSCAN
from sklearn.datasets import load_iris

def fit(X, lens, n_cubes, overlap=0.3, **settings):
    mapper = dm.DensityMapper(n_cubes, overlap, clusterer=DBSCAN(9, min_samples=1), **settings)
    try:
        print(mapper.fit(X, lens=lens).graph_.n_edges)
    except ValueError as error:
        print(error)

iris, line = load_iris().data, np.linspace(0, 1, 200)[:, None]
fit(iris, iris[:, 0], 5)
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 2**30, in_use + 2**30))
fit(line, line, 20_000, 0.9999, widening="none")
fit(line, line, 8_000, 0.9995, widening="none", nerve="full")
fit(iris, iris, 12)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_memory_follows_the_result_and_not_the_overlaps():
    done = subprocess.run([sys.executable, "-c", CAPPED], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    path, refusal, iris = done.stdout.splitlines()[1:]
    assert int(path) == 19_999
    assert "Lower n_cubes" in refusal
    assert 0 < int(iris) < nerve.MAX_EDGES

import matplotlib.pyplot as plt
import numpy as np
import pytest

import densitymapper as dm
from densitymapper.interop.imported import from_kmapper

plt.switch_backend("agg")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture(scope="session")
def circle():
    angles = np.linspace(0, 2 * np.pi, 600, endpoint=False)
    return np.c_[np.cos(angles), np.sin(angles)]


@pytest.fixture(scope="session")
def fit_circle(circle):
    def fit(n_cubes=10, lens=circle[:, 0], **settings):
        return dm.DensityMapper(n_cubes, **settings).fit(circle, lens=lens).graph_

    return fit


@pytest.fixture(scope="session")
def build_graph():
    """A graph from each node's cube and a list of edges. A node's lens is close to its cube."""

    def build(cubes, edges):
        ids = [f"cube{cube}_cluster{node}" for node, cube in enumerate(cubes)]
        nodes, links, lens = {node: [] for node in ids}, {node: [] for node in ids}, []
        for a, b in edges:
            links[ids[a]].append(ids[b])
            nodes[ids[a]].append(len(lens))
            nodes[ids[b]].append(len(lens))
            lens.append((cubes[a] + cubes[b]) / 2)
        for node, cube in zip(ids, cubes, strict=True):
            nodes[node] += range(len(lens), len(lens) + 10)
            lens += [cube] * 10
        return from_kmapper({"nodes": nodes, "links": links}, lens=np.array(lens, float))

    return build

"""Random families of data whose forks, loops and groups are known."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from densitymapper.arrays import Floats, Ints
from densitymapper.datasets import lift, segment

from .real_data import Case


class Tree(NamedTuple):
    X: Floats
    stages: Ints  # of each row
    edges: list[tuple[int, int]]  # the stages that follow one another


class Cycle(NamedTuple):
    X: Floats
    angles: Floats  # how far round each row is


def _sequenced(rng: Generator, activities: Floats) -> Floats:
    """As cells are measured: counts of genes that programmes drive, logged, in 30 components."""
    genes, n_programmes = int(rng.integers(200, 500)), activities.shape[1]
    effects = rng.normal(size=(n_programmes, genes)) * (rng.random((n_programmes, genes)) < 0.15)
    rates = np.exp(rng.normal(0.5, 0.7, genes) + rng.uniform(0.8, 1.4) * activities @ effects)
    return PCA(30, random_state=0).fit_transform(np.log1p(rng.poisson(rates)))


def differentiation(rng: Generator) -> Tree:
    """Five to nine steps from a stem cell, each of which turns on one programme for good."""
    steps = int(rng.integers(5, 10))
    states, edges, parts = np.zeros((steps + 1, steps)), [], []
    for stage in range(1, steps + 1):
        has_room = np.bincount([a for a, _ in edges], minlength=stage) < 2
        edges.append((parent := int(rng.choice(np.flatnonzero(has_room))), stage))
        states[stage] = states[parent] + np.eye(steps)[stage - 1]
        done = rng.beta(*rng.uniform(0.8, 1.3, 2), (int(80 * 10 ** rng.random()), 1))
        activities = (1 - done) * states[parent] + done * states[stage]
        parts.append((activities, np.where(done[:, 0] < 0.5, parent, stage)))
    activities, stages = map(np.concatenate, zip(*parts, strict=True))
    return Tree(_sequenced(rng, activities), stages, edges)


def cell_cycle(rng: Generator) -> Cycle:
    """Four to eight programmes that peak in turn. One phase is up to seven times as crowded."""
    angles = rng.vonmises(0, rng.random(), int(500 * 16 ** rng.random()))
    peaks = np.linspace(0, 2 * np.pi, int(rng.integers(4, 9)), endpoint=False)
    activities = rng.uniform(0.5, 1) * np.exp(2 * np.cos(angles[:, None] - peaks) - 2)
    return Cycle(_sequenced(rng, activities), angles)


def cloud(rng: Generator) -> Floats:
    """Independent columns of one kind. The right graph is a path."""
    size = int(100 * 100 ** rng.random()), int(3 * 20 ** rng.random())
    draws = [
        lambda: rng.normal(size=size),
        lambda: rng.laplace(size=size),
        lambda: rng.gamma(2, size=size),
        lambda: rng.beta(2, 5, size),
        lambda: rng.standard_t(5, size),
        lambda: rng.triangular(0, 0, 1, size),
        lambda: rng.binomial(20, 0.4, size),
    ]
    return draws[rng.integers(len(draws))]() * rng.lognormal(0, 0.3, size[1])


def featureless(seed: int) -> dict[str, Floats]:
    """One cloud each, so the right graph is a path."""
    rng = np.random.default_rng(seed)
    sizes = [(150, 5), (350, 4), (700, 50), (2000, 12), (5000, 100), (3000, 384)]
    bells = {
        f"bell {n}×{d}": rng.normal(size=(n, d)) / np.arange(1, d + 1) ** 0.5 for n, d in sizes
    }
    return bells | {"cube": rng.uniform(size=(3000, 6)), "tails": rng.standard_t(4, (3000, 20))}


def plain_shapes(seed: int) -> dict[str, Floats]:
    """More paths: small samples, skewed columns, and thin shapes with noise in many columns."""
    rng = np.random.default_rng(seed)
    return {
        "noisy sheet": lift(rng, rng.uniform(size=(3000, 2)) * [1.5, 1], 50, 0.03),
        "noisy flat bell": lift(rng, rng.normal(size=(2000, 2)), 20, 0.08),
        "noisy tube": lift(rng, segment(rng, 2000, (0, 0), (5, 0), 0.1), 20, 0.1),
        "bell 60×3": rng.normal(size=(60, 3)),
        "bell 100×10": rng.normal(size=(100, 10)),
        "bell 1000×2": rng.normal(size=(1000, 2)),
        "square": rng.uniform(size=(200, 2)),
        "skewed": rng.lognormal(size=(1000, 6)),
    }


def lineage(seed: int, n: int = 3000, columns: int = 60) -> Case:
    """A noisy tree in many columns, with time as the lens: one piece, no loop and four ends."""
    rng = np.random.default_rng(seed)
    ends, parts = [(np.zeros(columns), 0)], []
    for branch, parent in enumerate([0, 1, 1, 2, 2, 3]):
        (start, time), step = ends[parent], 6 * normalize(rng.normal(size=(1, columns)))[0]
        along = rng.uniform(size=n // 6)
        parts.append((start + along[:, None] * step, np.full(n // 6, branch), time + along))
        ends.append((start + step, time + 1))
    X, labels, lens = map(np.concatenate, zip(*parts, strict=True))
    return Case(X + rng.normal(0, 0.55, X.shape), labels, lens)


def faint_topics(seed: int, n: int = 3000) -> Case:
    """Forty groups that barely stand out of their noise, as the topics of short texts do."""
    rng = np.random.default_rng(seed)
    topics = rng.integers(40, size=n)
    X = 0.62 * rng.normal(size=(40, 50))[topics] + rng.normal(size=(n, 50))
    return Case(X, topics, rng.uniform(size=n))

"""Unevenly sampled shapes whose Reeb graph is known, and the robustness score.

A tool's score is the share of GRID at which its graph has exactly the right
number of components and loops, averaged over the shapes.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .arrays import Floats

Point = tuple[float, float]

GRID = [(n, g) for n in (10, 15, 20, 30, 40, 60, 80) for g in (0.1, 0.25, 0.4)]


class Shape(NamedTuple):
    X: Floats
    lens: NDArray[Any]
    betti: tuple[int, int]
    eps: float  # a DBSCAN radius that suits the shape, for tools that need one


def ring(
    rng: Generator, n: int, radius: float, centre: Point, noise: float, skew: float = 0.0
) -> Floats:
    """`n` noisy points on a circle. A `skew` above 0 gathers them at its top."""
    angle = rng.vonmises(np.pi / 2, skew, n)
    points = centre + radius * np.c_[np.cos(angle), np.sin(angle)]
    return np.asarray(points + rng.normal(0, noise, (n, 2)))


def segment(rng: Generator, n: int, start: Point, end: Point, noise: float) -> Floats:
    """`n` noisy points on the line from `start` to `end`."""
    along = rng.uniform(0, 1, (n, 1))
    points = (1 - along) * np.array(start) + along * np.array(end)
    return np.asarray(points + rng.normal(0, noise, (n, 2)))


def torus(rng: Generator, n: int) -> Floats:
    """`n` points on a torus in three columns, which is denser on one side."""
    u, v = rng.vonmises(0, 1.2, n), rng.uniform(0, 2 * np.pi, n)
    tube = 2 + 0.6 * np.cos(v)
    return np.column_stack([tube * np.cos(u), tube * np.sin(u), 0.6 * np.sin(v)])


def lift(rng: Generator, X: Floats, dimensions: int, noise: float) -> Floats:
    """X with noisy extra dimensions, randomly rotated."""
    rotation = np.linalg.qr(rng.normal(size=(dimensions, dimensions)))[0]
    extra = rng.normal(0, noise, (len(X), dimensions - X.shape[1]))
    return np.asarray(np.c_[X, extra] @ rotation)


def topics(rng: Generator) -> Shape:
    """Three topics in 16-D; one splits and rejoins. The lens is time, which X does not hold."""
    parts, times = [], []
    for n, offset, swing in [(2500, 0, 1.2), (2500, 0, -1.2), (200, 3, 0), (600, -3, 0)]:
        time = rng.uniform(0, 10, n)
        points = rng.normal(0, 0.08, (n, 16))
        points[:, 0] += offset
        points[:, 1] += swing * np.clip(1 - ((time - 5) / 1.5) ** 2, 0, None)
        parts.append(points)
        times.append(time)
    return Shape(np.vstack(parts), np.concatenate(times), (3, 1), 0.55)


def along_x(parts: Sequence[Floats], betti: tuple[int, int], eps: float) -> Shape:
    """The parts as one shape, with its first column as the lens."""
    X = np.vstack(parts)
    return Shape(X, X[:, 0], betti, eps)


def rings(seed: int = 0) -> Shape:
    """A small dense ring inside a large sparse one."""
    return shapes(seed)["rings"]


def shapes(seed: int) -> dict[str, Shape]:
    """Eight unevenly sampled shapes, by name."""
    r = np.random.default_rng(seed)
    rings = along_x([ring(r, 3000, 0.5, (0, 0), 0.03), ring(r, 400, 3, (0, 0), 0.05)], (2, 2), 0.45)
    chain = [
        ring(r, 300, 2, (0, 0), 0.04),
        ring(r, 1000, 0.8, (2.8, 0), 0.03),
        ring(r, 2000, 0.4, (4, 0), 0.02),
    ]
    eye = [
        segment(r, 2000, (-3, 0), (-0.5, 0), 0.06),
        ring(r, 2000, 0.5, (0, 0), 0.04),
        segment(r, 2000, (0.5, 0), (3, 0), 0.06),
        segment(r, 200, (-3, -3), (3, -3), 0.1),
    ]
    fork = [
        segment(r, 3000, (-3, 0), (0, 0), 0.08),
        segment(r, 3000, (0, 0), (3, 2), 0.08),
        segment(r, 120, (0, 0), (3, -2), 0.08),
    ]
    return {
        "rings": rings,
        "lopsided": along_x([ring(r, 3000, 1, (0, 0), 0.03, skew=1.8)], (1, 1), 0.3),
        "chain": along_x(chain, (1, 3), 0.35),
        "eye": along_x(eye, (2, 1), 0.45),
        "fork": along_x(fork, (1, 0), 0.45),
        "torus": along_x([torus(r, 5000)], (1, 1), 0.55),
        "topics": topics(r),
        "lifted": Shape(lift(r, rings.X, 32, 0.03), rings.lens, (2, 2), 0.5),
    }


def awkward(seed: int) -> dict[str, Shape]:
    """The same job on data as people really have it."""
    r = np.random.default_rng(seed)
    clean = shapes(seed)
    rings, lopsided, story = clean["rings"], clean["lopsided"], clean["topics"]
    crowd = [topics(r) for _ in range(5)]
    far_lens = np.r_[100.0, rings.lens[1:]]
    tails = [r.normal((0, 0), 1, (5000, 2)), r.normal((0, 6), 1, (5000, 2))]
    tiny = [r.normal((0, 0), 0.3, (20, 2)), r.normal((0, 4), 0.3, (10, 2))]
    return {
        "repeated": along_x([lopsided.X] * 5, (1, 1), 0.3),
        "years": story._replace(lens=np.round(story.lens)),
        "levels": Shape(r.uniform(size=(10_000, 2)), r.integers(0, 5, 10_000), (1, 0), 0.1),
        "far-lens": rings._replace(lens=far_lens),
        "noise": along_x([rings.X, r.uniform(-3, 3, (34, 2))], (2, 2), 0.45),
        "tails": along_x(tails, (2, 0), 0.2),
        "tiny": along_x(tiny, (2, 0), 0.8),
        "crowd": Shape(
            np.vstack([s.X for s in crowd]), np.hstack([s.lens for s in crowd]), (3, 1), 0.55
        ),
    }


def score(shape: Shape, betti_of: Callable[[Shape, int, float], tuple[int, int]]) -> float:
    """`betti_of(shape, n_cubes, perc_overlap)` builds one graph and returns (components, loops)."""
    return float(np.mean([tuple(betti_of(shape, n, g)) == shape.betti for n, g in GRID]))

"""Random curves, surfaces and clusters that are easy to get wrong, each with its known answer."""

import numpy as np
from numpy.random import Generator

from densitymapper.arrays import Floats, Ints
from densitymapper.datasets import Shape, along_x, ring


def _turned(rng: Generator, X: Floats, betti: tuple[int, int]) -> Shape:
    return along_x([X @ np.linalg.qr(rng.normal(size=(X.shape[1],) * 2))[0]], betti, np.nan)


def _evenly(curve: Floats, n: int) -> Floats:
    lengths = np.r_[0, np.linalg.norm(np.diff(curve, axis=0), axis=1).cumsum()]
    return np.column_stack([np.interp(np.linspace(0, lengths[-1], n), lengths, x) for x in curve.T])


def pretzel(rng: Generator) -> Shape:
    """The vertices of a thick closed surface with one to four holes, six to ten steps wide."""
    holes, step = int(rng.integers(1, 5)), rng.uniform(0.1, 0.14)
    radius = rng.uniform(3, 5) * step
    tube = 1 - radius  # neighbouring rings share a stretch of it
    grid = np.mgrid[-2 : 2 * holes : step, -2:2:step, -1:1:step].reshape(3, -1).T

    def distance(points: Floats) -> Floats:
        x, y, z = points.T
        to_rings = [np.hypot(np.hypot(x - 2 * each, y) - 1, z) for each in range(holes)]
        return -np.log(np.exp(-8 * np.array(to_rings)).sum(axis=0)) / 8 - tube

    points = grid[np.abs(distance(grid)) < step / 2]
    slopes = np.column_stack([distance(points + 1e-5 * e) - distance(points) for e in np.eye(3)])
    points -= distance(points)[:, None] * slopes / 1e-5
    return Shape(points, points @ [*rng.normal(size=2), 0], (1, holes), np.nan)


def sparse_mesh(rng: Generator) -> Shape:
    """A bent limb, meshed in rings that lie far apart beside the vertices round them."""
    n_rings, around = int(rng.integers(15, 40)), int(rng.integers(8, 20))
    along = rng.uniform(0.5, 1.5, n_rings).cumsum() * rng.uniform(2, 4) * 2 * np.pi / around
    radii = 1 + 0.4 * np.sin(along / rng.uniform(2, 6))
    angles = np.arange(around) * 2 * np.pi / around
    rings = [
        np.c_[np.full(around, x), r * np.cos(angles) + 3 * np.sin(x / 15), r * np.sin(angles)]
        for x, r in zip(along, radii, strict=True)
    ]
    return along_x(rings, (1, 0), np.nan)


def spiral(rng: Generator) -> Shape:
    """Evenly spaced points, with each turn three to six steps from the next."""
    turns, steps = rng.uniform(2, 5), rng.uniform(3, 6)
    angles = np.linspace(np.pi, np.pi + 2 * np.pi * turns, 5000)
    curve = np.c_[angles * np.cos(angles), angles * np.sin(angles)]
    length = np.linalg.norm(np.diff(curve, axis=0), axis=1).sum()
    return _turned(rng, _evenly(curve, int(steps * length / (2 * np.pi))), (1, 0))


def peanut(rng: Generator) -> Shape:
    """An evenly spaced closed curve whose two sides come within three to six steps."""
    n, angles = int(200 * 10 ** rng.random()), np.linspace(0, 2 * np.pi, 5000)
    half_gap = rng.uniform(3, 6) * 5.5 / n / 2
    curve = np.c_[np.cos(angles), np.sin(angles) * (half_gap + np.cos(angles) ** 2)]
    return _turned(rng, _evenly(curve, n + 1)[:-1], (1, 1))


def parallel_lines(rng: Generator) -> Shape:
    """Many slanted lines, close beside their length, but far apart beside their points."""
    lines, points = int(rng.integers(8, 61)), int(rng.integers(150, 400))
    X = np.mgrid[:points, :lines].reshape(2, -1).T * [1, rng.uniform(5, 12)]
    return _turned(rng, X + rng.normal(0, 0.1, X.shape), (lines, 0))


def ring_in_noise(rng: Generator) -> Shape:
    """A sparse ring round a dense one, among 1% to 5% of evenly scattered rows."""
    rings = [
        ring(rng, 3000, 0.5, (0, 0), 0.03),
        ring(rng, int(rng.integers(400, 800)), 3, (0, 0), 0.05),
    ]
    return along_x([*rings, rng.uniform(-3, 3, (int(rng.integers(35, 175)), 2))], (2, 2), np.nan)


def touching_bells(rng: Generator) -> Shape:
    """Four to sixteen round clusters, each 5 to 6.5 standard deviations from the next."""
    across, down = rng.integers(2, 5, 2)
    centres = np.mgrid[:across, :down].reshape(2, -1).T * rng.uniform(5, 6.5)
    X = centres.repeat(int(100 * 10 ** rng.random()), axis=0)
    return _turned(rng, X + rng.normal(size=X.shape), (int(across * down), 0))


def shell(rng: Generator) -> Shape:
    """A hollow, noisy egg in three to eight columns. Its Reeb graph is a path."""
    X = rng.normal(size=(int(2000 * 15 ** rng.random()), 3))
    X *= [rng.uniform(1, 1.5), 1, 1] / np.linalg.norm(X, axis=1, keepdims=True)
    X = np.pad(X, [(0, 0), (0, rng.choice([0, 0, 5]))])
    return Shape(X + rng.normal(0, rng.uniform(0.03, 0.1), X.shape), None, (1, 0), np.nan)


def narrow_ring(rng: Generator) -> Shape:
    """A band so narrow that chance leaves necks in it."""
    X = ring(rng, int(400 * 12 ** rng.random()), 1, (0, 0), rng.uniform(0.01, 0.05))
    return along_x([X], (1, 1), np.nan)


def streaks_in_noise(rng: Generator) -> tuple[Floats, Ints]:
    """Dense streaks side by side, and each row's streak. Up to half of the rows are noise, -1."""
    count, rows = int(rng.integers(2, 6)), int(rng.integers(150, 500))
    X = [rng.normal([0, 0.17 * each], [0.15, 0.022], (rows, 2)) for each in range(count)]
    noise = rng.uniform(
        [-0.6, -0.25], [0.6, 0.17 * count + 0.1], (int(count * rows * rng.uniform(0.3, 1)), 2)
    )
    return np.vstack([*X, noise]), np.r_[np.arange(count).repeat(rows), np.full(len(noise), -1)]


HARD_SHAPES = (
    pretzel,
    sparse_mesh,
    spiral,
    peanut,
    parallel_lines,
    ring_in_noise,
    touching_bells,
    shell,
    narrow_ring,
)

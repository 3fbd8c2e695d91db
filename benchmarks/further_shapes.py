"""More data with known answers: what must hold together, what must part, and what is noise."""

import numpy as np
from sklearn.datasets import make_circles, make_moons, make_swiss_roll

from densitymapper.datasets import Shape, along_x, lift, ring, segment, shapes, topics, torus


def further(seed: int) -> dict[str, Shape]:
    r = np.random.default_rng(seed + 1000)
    bell, clean = r.normal, shapes(seed + 1000)

    def of(betti: tuple[int, int], *parts: np.ndarray) -> Shape:
        return along_x(list(parts), betti, np.nan)

    def lifted(shape: Shape, noise: float) -> Shape:
        return shape._replace(X=lift(r, shape.X, 20, noise))

    def noisy(shape: Shape, rows: int) -> Shape:
        return of(shape.betti, shape.X, r.uniform(-3, 3, (rows, shape.X.shape[1])))

    bridge = segment(r, 100, (-3, 0), (3, 0), 0.05)
    dumbbell = of((1, 0), bell((-3, 0), 0.4, (2000, 2)), bell((3, 0), 0.4, (2000, 2)), bridge)
    beads = [bell((3 * np.cos(a), 3 * np.sin(a)), 0.15, (800, 2)) for a in (0.3, 2, 4)]
    arms = [
        segment(r, 90, (0, 0), (3 * np.cos(a), 3 * np.sin(a)), 0.05) for a in (0.5, 2.5, 4, 5.6)
    ]
    grid = np.mgrid[-30:30, -30:30].reshape(2, -1).T
    wide_ring, story = ring(r, 3000, 3, (0, 0), 0.1), topics(r)
    triplicates = np.repeat(ring(r, 600, 1, (0, 0), 0.03), 3, axis=0)
    sheet = np.mgrid[-1:1:71j, -1:1:71j].reshape(2, -1).T
    heights, turn = np.cumsum([0.6] * 10 + [0.95] + [0.6] * 10), np.arange(60) * np.pi / 30
    scan = [[height, np.cos(a), np.sin(a)] for height in heights for a in turn]
    return {
        "dumbbell": dumbbell,
        "dumbbell in 20-D": lifted(dumbbell, 0.03),
        "beads on a sparse ring": of((1, 1), ring(r, 400, 3, (0, 0), 0.05), *beads),
        "star of sparse arms": of((1, 0), bell(0, 0.15, (3000, 2)), *arms),
        "sparse ring in 20-D": lifted(of((1, 1), ring(r, 300, 3, (0, 0), 0.05)), 0.07),
        "fork in 20-D": lifted(clean["fork"], 0.04),
        "exact circle": of((1, 1), ring(r, 20_000, 1, (0, 0), 0)),
        "circle of 60 rows": of((1, 1), ring(r, 60, 1, (0, 0), 0.05)),
        "annulus on a grid": of((1, 1), grid[abs(np.hypot(*grid.T) - 21) < 6]),
        "ring, rounded lens": Shape(wide_ring, np.round(2 * wide_ring[:, 0]), (1, 1), np.nan),
        "swiss roll": of((1, 0), make_swiss_roll(4000, noise=0.1, random_state=seed)[0]),
        "one bell in 5-D": of((1, 0), bell(size=(5000, 5))),
        "one bell in 50-D": of((1, 0), bell(size=(3000, 50))),
        "heavy tails": of((1, 0), r.standard_t(3, (5000, 2))),
        "hot spot in a sheet": of((1, 0), r.uniform(-3, 3, (1500, 2)), bell(0, 0.2, (3000, 2))),
        "moons": of((2, 0), make_moons(2000, noise=0.06, random_state=seed)[0]),
        "bells along the lens": of((2, 0), *(bell((x, 0), 1, (3000, 2)) for x in (0, 6))),
        "unequal bells": of((2, 0), bell((0, 0), 0.3, (4000, 2)), bell((0, 5), 1, (300, 2))),
        "bells in 10-D": of(
            (4, 0),
            *(bell(5 * np.eye(10)[i], 1, (n, 10)) for i, n in enumerate((2000, 999, 300, 99))),
        ),
        "cluster of ten rows": of((2, 0), bell(0, 1, (3000, 2)), bell((0, 10), 0.3, (10, 2))),
        "one row, 300 times": of((2, 1), ring(r, 1000, 1, (4, 0), 0.05), np.zeros((300, 2))),
        "rings, 5% noise": noisy(clean["rings"], 170),
        "ring, 5% noise": noisy(of((1, 1), ring(r, 5000, 2, (0, 0), 0.05)), 250),
        "fork, 1% noise": noisy(clean["fork"], 60),
        "torus, 2% noise": noisy(of((1, 1), torus(r, 5000)), 100),
        "topics, 2% noise": story._replace(
            X=np.vstack([story.X, bell(size=(100, 16))]),
            lens=np.r_[story.lens, r.uniform(0, 10, 100)],
        ),
        "tube scanned in rings": of((1, 0), np.array(scan)),
        "hourglass": of((1, 0), sheet[np.abs(sheet[:, 1]) < 0.01 + 2 * np.abs(sheet[:, 0])]),
        "ring and one far row": of((1, 1), ring(r, 1000, 1, (0, 0), 0.03), np.array([[0.0, 9]])),
        "ring of near triplicates": of((1, 1), triplicates + bell(0, 1e-4, triplicates.shape)),
    }


def small(seed: int) -> dict[str, Shape]:
    """Samples of 20 to 200 rows."""
    r = np.random.default_rng(seed + 2000)
    angles = np.arange(100) * np.pi / 50 + 0.05
    eight = np.column_stack([np.sin(angles), np.sin(2 * angles) / 2])
    corners = [r.normal(centre, 0.4, (25, 2)) for centre in [(0, 0), (0, 3), (3, 0), (3, 3)]]
    samples = {
        "ring": (ring(r, 60, 1, (0, 0), 0.05), (1, 1)),
        "even ring": (even_circle(20) + r.normal(0, 0.03, (20, 2)), (1, 1)),
        "line": (segment(r, 100, (0, 0), (1, 1), 0.01), (1, 0)),
        "bell": (r.normal(size=(60, 2)), (1, 0)),
        "moons": (make_moons(200, noise=0.04, random_state=seed)[0], (2, 0)),
        "circles": (make_circles(100, noise=0.02, factor=0.45, random_state=seed)[0], (2, 2)),
        "four bells": (np.vstack(corners), (4, 0)),
        "eight": (eight + r.normal(0, 0.01, eight.shape), (1, 2)),
    }
    return {name: along_x([X], betti, np.nan) for name, (X, betti) in samples.items()}


def even_circle(n: int, radius: float = 1) -> np.ndarray:
    angles = np.arange(n) * 2 * np.pi / n
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])

"""The picture of necks in docs/method.md. The colours are what the default clusterer finds."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import densitymapper as dm
from densitymapper.datasets import segment

_COLOURS = np.array(["#0072b2", "#e69f00", "#009e73", "#cc79a7"])


def draw(path: Path) -> None:
    rng = np.random.default_rng(0)
    left, right = (rng.normal((x, 0), 0.65, (900, 2)) for x in (-2, 2))
    touching = rng.normal(0, 0.65, (1800, 6))  # two of the six columns are drawn
    touching[:, 0] += np.repeat([-1.5, 1.5], 900)
    bridge = segment(rng, 110, (-2.4, 0), (2.4, 0), 0.03)
    panels = {
        "A deep neck parts two components": (np.vstack([left, right]), 1.1),
        "A shallow neck parts two branches": (touching, 1.1),
        "A bridge has no neck": (
            np.vstack([left / 2 - [1.7, 0], bridge, right / 2 + [1.7, 0]]),
            0.7,
        ),
    }
    figure = Figure(figsize=(10.5, 2.7), layout="constrained")
    for axes, (title, (X, back)) in zip(figure.subplots(1, 3), panels.items(), strict=True):
        mapper = dm.DensityMapper().fit(X)
        axes.scatter(*X[:, :2].T, s=4, c=_COLOURS[mapper.labels_ % len(_COLOURS)], linewidths=0)
        axes.vlines([-back, 0, back], -1.9, 1.9, "black", ["dashed", "solid", "dashed"], lw=0.9)
        counts = mapper.graph_.betti[0], mapper.labels_.max() + 1, len(mapper.graph_.contacts)
        axes.set(title=title, xlim=(-4, 4), ylim=(-2.1, 2.1), aspect="equal", xticks=[], yticks=[])
        axes.set_xlabel("components: {}, branches: {}, contacts: {}".format(*counts))
        axes.set_frame_on(False)
    figure.savefig(path, dpi=110)

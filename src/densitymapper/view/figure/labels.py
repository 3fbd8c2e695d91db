"""Puts branch labels beside their nodes, clear of one another."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.text import Annotation

from ...arrays import Floats
from ...topology.branches import node_branches
from ..colours import short_labels
from .axes import AS_TYPED
from .scene import Scene

_LONGEST = 36
# Lengths are in points.
_PAD = 2.0
_CLEARANCE = 5.0
_BETWEEN_REPEATS = 130
_MOST_OF_THE_AREA = 0.12
# The share of a label's own area that may lie over nodes; for a repeat, it is much less.
_MOST_OVER_NODES = 0.5
_SIDES = np.array(
    [(0, 1), (0, -1), (1, 0), (-1, 0), (0.8, 0.9), (-0.8, 0.9), (0.8, -0.9), (-0.8, -0.9)]
)


def placed_labels(ax: Axes, scene: Scene, radii: Floats, legends: Sequence[Artist]) -> list[Artist]:
    """The labels that fit. Each takes the side of its node where it covers least of other nodes."""
    per_point = ax.figure.dpi / 72
    centres, frame = (
        ax.transData.transform(scene.points) / per_point,
        ax.bbox.get_points() / per_point,
    )
    discs = _boxes(centres, 0.85 * radii[:, None])
    surroundings = _boxes(centres, radii[:, None] + _CLEARANCE)
    branch_of = node_branches(scene.graph)
    taken = [legend.get_window_extent().get_points() / per_point for legend in legends]
    spare = _MOST_OF_THE_AREA * np.ptp(frame, axis=0).prod()
    texts = short_labels([" ".join(label.text.split()) for label in scene.labels], _LONGEST)
    placed: list[Artist] = []
    places: dict[str, list[Floats]] = {}
    for label, text in zip(scene.labels, texts, strict=True):
        centre = centres[label.node]
        is_near = any(
            np.hypot(*centre - other) < _BETWEEN_REPEATS for other in places.get(text, ())
        )
        is_in_view = ((frame[0] <= centre) & (centre <= frame[1])).all()
        if spare < 0 or is_near or not (is_in_view and scene.nodes_shown[label.node]):
            continue
        mark = _mark(ax, text, scene.points[label.node], max(scene.opacity[label.node], 0.4))
        half = np.array(mark.get_window_extent().size) / per_point / 2 + _PAD
        shifts = _SIDES * (half + radii[label.node])
        # A label at the edge slides along until it is inside.
        shifts[:, 0] = np.clip(shifts[:, 0], *(frame[:, 0] - centre[0] + [half[0], -half[0]]))
        boxes, area = _boxes(centre + shifts, half), 4 * half.prod()
        covered = _overlap(boxes, discs[scene.nodes_shown])
        # Beside another branch, a label would be read as that one's.
        misleads = _overlap(boxes, surroundings[scene.nodes_shown & (branch_of != label.branch)])
        is_clear = _overlap(boxes, np.reshape(taken, (-1, 2, 2))) == 0
        is_clear &= _overlap(boxes, frame[None]) > 0.999 * area
        side = np.where(is_clear, covered + misleads, np.inf).argmin()
        if is_clear[side] and covered[side] <= _MOST_OVER_NODES * area / (5 if label.repeat else 1):
            mark.set_position(tuple(shifts[side]))
            placed.append(mark)
            taken.append(boxes[side])
            places.setdefault(text, []).append(centre)
            spare -= area
    return placed


def _mark(ax: Axes, text: str, point: Floats, opacity: float) -> Annotation:
    backing = {"boxstyle": "round,pad=0.12", "fc": ax.get_facecolor(), "lw": 0, "alpha": 0.8}
    mark = Annotation(
        text,
        tuple(point),
        (0, 0),
        textcoords="offset points",
        ha="center",
        va="center",
        fontsize="small",
        alpha=min(opacity, 1),
        bbox=backing,
        **AS_TYPED,
    )
    mark.set_figure(ax.figure)
    mark.axes = ax
    return mark


def _boxes(centres: Floats, halves: Floats) -> Floats:
    return np.stack([centres - halves, centres + halves], axis=1)


def _overlap(boxes: Floats, others: Floats) -> Floats:
    """The area that each of `boxes` shares with all `others`. A box is its two corners."""
    low = np.maximum(boxes[:, None, 0], others[:, 0])
    high = np.minimum(boxes[:, None, 1], others[:, 1])
    return np.asarray((high - low).clip(min=0).prod(axis=2).sum(axis=1))

"""Axes and colour bars in real units."""

from datetime import UTC
from typing import Any

import numpy as np
from matplotlib import dates
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.ticker import FuncFormatter, Locator, MaxNLocator

from ...data.column import duration_unit, format_value
from ..colours import NumberColouring, short_labels

# Without these, a name such as "cost in $ or $k" would be typeset as a formula.
AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False}


class _TimeTicks(Locator):
    """Ticks at round dates or durations, on an axis that is in seconds."""

    def __init__(self, kind: str, most: int) -> None:
        self.kind, self.most = kind, most

    def __call__(self) -> Any:
        assert self.axis is not None
        low, high = sorted(self.axis.get_view_interval())
        if self.kind == "duration":
            unit = duration_unit(max(abs(low), abs(high)))[0]
            return unit * np.asarray(MaxNLocator(self.most).tick_values(low / unit, high / unit))
        epoch = dates.date2num(np.datetime64(0, "s"))
        ends = [dates.num2date(epoch + end / 86400, UTC) for end in (low, high)]
        days = dates.AutoDateLocator(UTC, 3, self.most + 2).tick_values(*ends)
        return (np.asarray(days) - epoch) * 86400


def label_axis(axis: Axis, title: str, kind: str) -> None:
    axis.set_label_text(title, **AS_TYPED)
    if kind != "number":
        axis.set_major_locator(_TimeTicks(kind, 6))
        axis.set_major_formatter(FuncFormatter(lambda value, _: _tick_text(axis, value, kind)))


def _tick_text(axis: Axis, value: float, kind: str) -> str:
    if kind == "duration":
        seconds, unit = duration_unit(np.abs(axis.get_view_interval()).max())
        return f"{value / seconds:.6g} {unit}"
    text = format_value(value, kind).replace(" ", "\n")
    others = [format_value(tick, kind) for tick in axis.get_majorticklocs()]
    shared = next(end for end in ("-01-01", "-01", "") if all(t.endswith(end) for t in others))
    return text.removesuffix(shared)


def add_colour_bar(ax: Axes, colouring: NumberColouring) -> None:
    """The bar, its ticks and its title take their room from `ax`, and from no neighbour."""
    low, high = colouring.low, colouring.high
    pad = 0 if high > low else max(0.5, 1e-6 * abs(low))
    colours = LinearSegmentedColormap.from_list("nodes", colouring.stops)
    scale = ScalarMappable(Normalize(low - pad, high + pad), colours)
    width, height = np.array(ax.bbox.size) / ax.figure.dpi
    inches = 0.75 if colouring.kind == "number" else 1.05
    bar = ax.figure.colorbar(
        scale, ax=ax, shrink=0.7, pad=0.02, aspect=25, fraction=min(inches / width, 0.5)
    )
    (title,) = short_labels([colouring.title], max(int(13 * height), 12))
    label_axis(bar.ax.yaxis, title, colouring.kind)
    bar.ax.tick_params(labelsize="small")
    bar.ax.yaxis.label.set_fontsize("small")
    if pad:
        bar.set_ticks([low])

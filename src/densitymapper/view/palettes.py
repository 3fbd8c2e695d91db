"""The colours themselves: ours, and those that a user passes as `palette`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..arrays import Floats

# No colour here vanishes on a white or a dark background.
NODE_SCALE = (  # viridis
    "#482475", "#414487", "#355f8d", "#2a788e", "#21918c",
    "#22a884", "#44bf70", "#7ad151", "#bddf26", "#fde725",
)  # fmt: skip
CYCLIC_SCALE = (
    "#3878c0", "#6868b8", "#9860b0", "#b868a0", "#e07888", "#f09068", "#e8b060",
    "#d0c058", "#98c870", "#50c090", "#00a8a8", "#0090b8", "#3878c0",
)  # fmt: skip
EDGE_SCALE = ("#a9b1bd", "#c98f6b", "#c8500f")
# The first twelve are Okabe and Ito's and Paul Tol's, and are safe for colour-blind readers. Each
# later one is as far as it can be, in Oklab, from those before it and from the two greys.
CATEGORY_COLOURS = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#882255",
    "#5c4ab0", "#999933", "#9fdcd0", "#8c5a2b", "#18e058", "#006000", "#a858f8", "#d80068",
    "#f8a0f8", "#a818a8", "#005868", "#5880f8", "#18c8a8", "#b81000", "#b090f8", "#f89890",
    "#e860e8", "#a8c868", "#00b000", "#607800", "#9860a8", "#0038c8", "#30f8b8", "#f85068",
    "#7000a0", "#0098b8", "#b85868", "#f8c080", "#0060f0", "#107868", "#b88870", "#a0f018",
)  # fmt: skip
OTHER_COLOUR = "#777777"
MISSING_COLOUR = "#c4c4c4"

_STOPS = 33
_LONGEST_QUALITATIVE_MAP = 20


def scale_stops(palette: Any, default: tuple[str, ...]) -> tuple[str, ...]:
    """The evenly spaced colours of a scale for numbers. Colours for categories do not apply."""
    if palette is None or isinstance(palette, Mapping):
        return default
    colours = _listed(palette, _STOPS)
    return colours * 2 if len(colours) == 1 else colours


def category_colours(
    palette: Any, labels: Sequence[str], own: Mapping[str, Any] | None = None
) -> tuple[str, ...]:
    """A colour for each label: from `palette`, or else the data's `own`, or else one of ours."""
    given = _readable(own) if own else {}
    if isinstance(palette, Mapping):
        # A column of whole numbers with gaps holds floats, and its labels have no ".0".
        keys = (f"{key:.15g}" if isinstance(key, float) else str(key) for key in palette)
        given |= dict(zip(keys, map(_hex, palette.values()), strict=True))
    elif palette is not None:
        given |= dict(zip(labels, _listed(palette, len(labels)), strict=False))
    taken = {given[label] for label in labels if label in given}
    spare = (colour for colour in CATEGORY_COLOURS if colour not in taken)
    return tuple(given.get(label) or next(spare) for label in labels)


def _readable(colours: Mapping[str, Any]) -> dict[str, str]:
    """A file that R wrote may name colours that Matplotlib does not know."""
    from matplotlib.colors import is_color_like

    return {label: _hex(colour) for label, colour in colours.items() if is_color_like(colour)}


def _listed(palette: Any, count: int) -> tuple[str, ...]:
    """A list's or a qualitative map's own colours, or `count` from along a continuous map."""
    from matplotlib import colormaps

    if isinstance(palette, str):
        if palette not in colormaps:
            raise ValueError(
                f"palette {palette!r} is none of Matplotlib's colour maps, such as 'magma'. Pass "
                "one of those, a list of colours, or {category: colour}."
            )
        palette = colormaps[palette]
    if callable(palette):
        is_qualitative = getattr(palette, "N", np.inf) <= _LONGEST_QUALITATIVE_MAP
        palette = map(palette, range(palette.N) if is_qualitative else np.linspace(0, 1, count))
    elif not np.iterable(palette) or not (palette := list(palette)):
        raise ValueError(
            "palette must be a colour map, a list of colours or {category: colour}; "
            f"got {palette!r}."
        )
    return tuple(map(_hex, palette))


def _hex(colour: Any) -> str:
    from matplotlib.colors import is_color_like, to_hex

    if not is_color_like(colour):
        raise ValueError(
            f"palette holds {colour!r}, which is no colour, as 'teal' or '#0072b2' is."
        )
    return to_hex(colour)


def value_range(values: Floats) -> tuple[float, float]:
    """The ends of a legend: the least and greatest finite value."""
    finite = values[np.isfinite(values)]
    return (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)


def scale_colours(
    values: Floats, stops: tuple[str, ...], ends: tuple[float, float] | None = None
) -> list[str]:
    """A hex colour for each value, with `stops` spread evenly between `ends` or over the values."""
    low, high = ends or value_range(values)
    fractions = (values - low) / (high - low) if high > low else np.full(len(values), 0.5)
    channels = np.array([list(bytes.fromhex(stop[1:])) for stop in stops]).T
    at = np.nan_to_num(fractions) * (len(stops) - 1)
    mixed = np.rint([np.interp(at, np.arange(len(stops)), channel) for channel in channels])
    return [
        f"#{bytes(colour).hex()}" if known else MISSING_COLOUR
        for colour, known in zip(mixed.T.astype(int).tolist(), np.isfinite(values), strict=True)
    ]

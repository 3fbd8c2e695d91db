"""The grid of settings for each tool and shape, dark where the topology was right."""

from pathlib import Path

from matplotlib.figure import Figure

from densitymapper.arrays import Bools
from densitymapper.datasets import GRID

from .speed_report import PEERS

_LOSS = "#d55e00"
_MARGIN = 0.005  # scores that print the same are a draw


def draw(found: dict[str, dict[str, dict[str, Bools]]], path: Path) -> None:
    """`found[family][tool][shape]` is seeds × settings."""
    n_cubes, overlaps = (sorted(set(values)) for values in zip(*GRID, strict=True))
    tools = list(next(iter(found.values())))
    figure = Figure((13, 1 + 1.95 * len(tools)), layout="constrained")
    for panel, by_tool in zip(figure.subfigures(len(found)), found.values(), strict=True):
        names = list(by_tool[tools[0]])
        grid = panel.subplots(len(tools), len(names), squeeze=False)
        for row, tool in enumerate(tools):
            for column, name in enumerate(names):
                axes, right = grid[row, column], by_tool[tool][name]
                shares = right.mean(axis=0).reshape(len(n_cubes), len(overlaps)).T
                image = axes.imshow(shares, "Blues", vmin=0, vmax=1, origin="lower", aspect="auto")
                best_peer = max(
                    (by_tool[peer][name].mean() for peer in tools if peer in PEERS), default=0
                )
                loses = row == 0 and best_peer > right.mean() + _MARGIN
                heading = f"{name}\n" if row == 0 else ""
                axes.set_title(
                    f"{heading}{right.mean():.2f}{', a peer does better' if loses else ''}",
                    fontsize=9,
                    pad=2,
                    color=_LOSS if loses else "black",
                )
                axes.set_xticks(range(len(n_cubes)), map(str, n_cubes), fontsize=7)
                axes.set_yticks(range(len(overlaps)), map(str, overlaps), fontsize=7)
                axes.tick_params(length=0, labelleft=column == 0, labelbottom=row == len(tools) - 1)
            grid[row, 0].set_ylabel(tool, rotation=0, ha="right", va="center", fontsize=9)
        panel.colorbar(image, ax=grid, shrink=0.7, pad=0.01, label="Share of seeds that are right")
    figure.suptitle("Right components and loops, by n_cubes (across) and perc_overlap (up)")
    figure.savefig(path, dpi=110)

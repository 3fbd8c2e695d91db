"""The speed command's results, and their tables."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from .markdown import duration, table

PEERS = {
    "KeplerMapper": "peers:kepler_mapper",
    "zen-mapper": "peers:zen_mapper",
    "GUDHI": "peers:gudhi",
    "giotto-tda": "peers:giotto_tda",
    "tda-mapper": "peers:tda_mapper",
    "temporal-mapper": "peers:temporal_mapper",
}
OURS = {
    "same-work": "ours:same_work",
    "default": "ours:default_fit",
    "update": "ours:update",
    "subclass": "ours:subclass",
    "plug-in": "ours:plug_in",
    "sweep": "ours:sweep",
}
_LABELS = {
    "same-work": 'Ours, same work (`widening="none"`, DBSCAN)',
    "default": "Ours, full default fit",
    "update": "Ours, `update(n_cubes=…)`",
    "subclass": "`dm.KeplerMapper` with KeplerMapper's cover",
    "plug-in": "`KeplerMapper.map` with our cover and nerve",
    "sweep": "Ours, 21-cell `sweep` after a fit",
}
_ABSENT = "–"


@dataclass
class Results:
    workloads: list[str]
    tools: list[str]
    # For each (tool, workload): its measurements, or the reason that it has none.
    outcomes: dict[tuple[str, str], dict[str, Any] | str] = field(default_factory=dict)

    def value(self, name: str, tool: str, workload: str) -> Any:
        outcome = self.outcomes.get((tool, workload))
        return outcome.get(name) if isinstance(outcome, dict) else None

    def seconds(self, tool: str, workload: str) -> Any:
        return self.value("seconds", tool, workload)

    def fastest_peer(self, workload: str) -> float | None:
        return min(filter(None, (self.seconds(peer, workload) for peer in PEERS)), default=None)

    def time_cell(self, tool: str, workload: str) -> str:
        outcome = self.outcomes[tool, workload]
        return outcome if isinstance(outcome, str) else duration(outcome["seconds"])

    def memory_cell(self, tool: str, workload: str) -> str:
        megabytes = self.value("megabytes", tool, workload)
        return f"{megabytes:,.0f}" if megabytes else _ABSENT

    def agreement_cell(self, tool: str, workload: str) -> str:
        differences = []
        for part in ("nodes", "edges"):
            own, kepler = (self.value(part, name, workload) for name in (tool, "KeplerMapper"))
            if own is None or kepler is None:
                return _ABSENT
            if own != kepler:
                common = (Counter(own) & Counter(kepler)).total()
                differences.append(f"{common:,} of {max(len(own), len(kepler)):,} {part}")
        return ", ".join(differences) or "same"

    def faults(self) -> list[str]:
        return [
            f"{tool} on {workload}"
            for (tool, workload), outcome in self.outcomes.items()
            if tool in OURS
            and (
                outcome == "failed" or self.agreement_cell(tool, workload) not in ("same", _ABSENT)
            )
        ]


def _ratio(above: float | None, below: float | None) -> str:
    return f"{above / below:.1f}×" if above and below else _ABSENT


def sections(results: Results) -> Iterator[str]:
    def grid(title: str, cell: Callable[[str, str], str], tools: list[str]) -> Iterator[str]:
        rows = [
            [_LABELS.get(tool, tool), *(cell(tool, workload) for workload in results.workloads)]
            for tool in results.tools
            if tool in tools
        ]
        if rows := [row for row in rows if set(row[1:]) - {_ABSENT}]:
            yield f"## {title}"
            yield table(["", *results.workloads], rows)

    def against(peer: str) -> Callable[[str, str], str]:
        return lambda tool, load: _ratio(results.seconds(peer, load), results.seconds(tool, load))

    yield from grid(
        "Speed-up over the fastest peer",
        lambda tool, load: _ratio(results.fastest_peer(load), results.seconds(tool, load)),
        ["same-work", "default", "update"],
    )
    yield from grid(
        "Speed-up over KeplerMapper", against("KeplerMapper"), ["subclass", "plug-in", "sweep"]
    )
    yield from grid("Speed-up over temporal-mapper", against("temporal-mapper"), ["default"])
    yield from grid(
        "Time (best of up to 7 runs, after a warm-up)", results.time_cell, results.tools
    )
    yield from grid("Peak memory of the process (MB)", results.memory_cell, results.tools)
    others = [tool for tool in results.tools if tool != "KeplerMapper"]
    yield from grid("Agreement with KeplerMapper's graph", results.agreement_cell, others)
    if "100k-lens2d" in results.workloads and {"zen-mapper", "GUDHI", "tda-mapper"} & set(others):
        yield (
            "At the rim of a two-column cover, zen-mapper and GUDHI make a node of a one-row set, "
            "and tda-mapper leaves out a cube whose rows all lie in its overlap."
        )

    def growth(name: str, tool: str) -> str:
        return _ratio(results.value(name, tool, "1m"), results.value(name, tool, "100k"))

    rows = [
        [_LABELS.get(tool, tool), growth("seconds", tool), growth("megabytes", tool)]
        for tool in results.tools
        if growth("seconds", tool) != _ABSENT
    ]
    if rows:
        yield "## Growth from 100k to 1m"
        yield table(["", "Time", "Peak memory"], rows)

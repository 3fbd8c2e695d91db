"""The controls' values at one moment, and results that are kept until those change."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from ..estimator import DensityMapper

Result = TypeVar("Result")

PARAMETERS = tuple(x for x in DensityMapper().get_params() if x not in ("features", "standardise"))
DATA = ("features", "standardise", "lens")
FIT = (*DATA, *PARAMETERS, "compare")
DISPLAY = ("color", "aggregate", "graph_layout", "panel")


@dataclass(frozen=True, eq=False)
class Snapshot:
    values: Mapping[str, Any]
    # Arrays and clusterers cannot be compared cheaply, so changes are counted.
    changes: Mapping[str, int] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    def but(self, name: str, value: Any) -> "Snapshot":
        changes = {**self.changes, name: self.changes.get(name, 0) + 1}
        return replace(self, values={**self.values, name: value}, changes=changes)

    def pick(self, *names: str) -> dict[str, Any]:
        return {name: self.values[name] for name in names}

    def key(self, *names: str) -> tuple[int, ...]:
        """Equal for two snapshots if none of these controls changed between them."""
        return tuple(self.changes.get(name, 0) for name in names)


class Memo:
    """Keeps the last result under each name."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[Hashable, Any]] = {}

    def __call__(self, name: str, key: Hashable, compute: Callable[[], Result]) -> Result:
        kept = self._kept.get(name)
        if kept is None or kept[0] != key:
            kept = self._kept[name] = key, compute()
        result: Result = kept[1]
        return result

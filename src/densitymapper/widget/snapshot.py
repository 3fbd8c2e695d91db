"""Everything that the user has chosen at one moment, and results kept until that changes."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, TypeVar

import numpy as np

from ..estimator import DensityMapper

Result = TypeVar("Result")

PARAMETERS = DensityMapper().get_params()
# What the estimator is given. `rows` are those in focus.
ARGUMENTS = ("lens", "rows", *PARAMETERS)
FIT = (*ARGUMENTS, "compare")
SLIDERS = {"n_cubes", "perc_overlap", "separation", "n_branches"}
COLOUR = ("color", "aggregate", "palette", "period")


class Snapshot:
    """Never changes, so threads share it without a lock."""

    def __init__(self, values: Mapping[str, Any], keys: Mapping[str, Any] | None = None) -> None:
        self.values = values
        self._keys = keys or {name: signature(value) for name, value in values.items()}

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    def but(self, **changes: Any) -> "Snapshot":
        return Snapshot({**self.values, **changes}, {**self._keys, **Snapshot(changes)._keys})

    def pick(self, names: Iterable[str]) -> dict[str, Any]:
        return {name: self.values[name] for name in names}

    def key(self, *names: str) -> tuple[Any, ...]:
        """Equal for two snapshots in which these values are the same."""
        return tuple(self._keys[name] for name in names)

    def differences(self, other: "Snapshot", names: Iterable[str]) -> list[str]:
        return [name for name in names if self.key(name) != other.key(name)]


class _Identity:
    def __init__(self, value: Any) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.value is self.value


def signature(value: Any) -> Any:
    """A record of `value` that later changes to it cannot reach. Arrays go by identity."""
    if isinstance(value, Mapping):
        return signature(list(value.items()))
    if isinstance(value, list | tuple):
        return tuple(map(signature, value))
    if hasattr(value, "get_params") and not isinstance(value, type):
        return type(value), signature(value.get_params(deep=False))
    if hasattr(value, "fit_predict"):
        fields = getattr(value, "__dict__", {}).items()
        return _Identity(value), [each for each in fields if np.isscalar(each[1])]
    return value if isinstance(value, Hashable) else _Identity(value)


class Memo:
    """Keeps the last result under each name."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[Any, Any]] = {}

    def __call__(self, name: str, key: Any, compute: Callable[[], Result]) -> Result:
        kept = self._kept.get(name)
        if kept is None or kept[0] != key:
            kept = self._kept[name] = key, compute()
        result: Result = kept[1]
        return result

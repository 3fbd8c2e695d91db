"""A column that was added to the table does not change a saved graph."""

from collections.abc import Mapping
from typing import Any

import narwhals as nw

from ..data.frames import is_table
from ..data.messages import listed
from ..data.table import Table
from ..estimator import DensityMapper
from .snapshot import PARAMETERS


def without_new_columns(
    values: Mapping[str, Any], table: Table, known: list[str], color: Any, notes: list[str]
) -> dict[str, Any]:
    """The changes that keep the features as the `known` columns gave them. It adds to `notes`."""
    old, data = [at for at, name in enumerate(table.columns) if name in known], table.data
    if not is_table(data) or len(old) in (0, len(table.columns)):
        return {}
    is_pandas = nw.dependencies.is_pandas_dataframe(data)
    before = Table(data.iloc[:, old] if is_pandas else nw.from_native(data)[:, old].to_native())
    new = [name for name in table.columns if name not in known]
    note = f"The saved graph was built without {listed(new)}. Settings can add features."

    def pinned(settings: Mapping[str, Any]) -> dict[str, Any]:
        if settings["features"] is not None:
            return {}
        mapper = DensityMapper(**{name: settings[name] for name in PARAMETERS if name in settings})
        try:
            now = mapper.check(table, settings["lens"], color=color)
            colour = None if isinstance(color, str) and color in new else color
            then = mapper.check(before, settings["lens"], color=colour)
        except ValueError:  # the settings name a new column, so the graph is a new one
            return {}
        if then.used == now.used:
            return {}
        notes.extend({note} - {*notes})
        return {"features": list(then.used), "standardise": then.standardised}

    focus = tuple(
        each._replace(left={**each.left, **pinned(each.left)}) for each in values["focus"]
    )
    return pinned(values) | {"focus": focus}

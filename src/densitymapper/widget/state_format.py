"""The state file's JSON, which every later release must be able to read.

Version 2 holds:
  call       the arguments that the widget was made with, to tell later which of them were edited
  columns    the table's, to tell later which are new
  settings   each control
  groups     {name: rows}
  labels     [{text, rows, focus}], where focus is the rows in focus when it was typed, or null
  focus      [{rows, left}], from the widest; left is the settings that going back restores
  positions  {"graph's version:layout": {node number: [x, y]}}
  guides     the columns that guided a selection
  roster     {columns, names, prints: {name: 32 bits for each row}}, as in roster.py
Rows are a mask with one bit for each row of the roster. Masks and prints are zlib, in base64.

Version 1 had rows of the table, which it knew by a checksum of each column in `data`. Its labels
held in any focus, and its default lens was always the first principal component.
"""

import re
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from datetime import date, timedelta
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from ..arrays import Ints, read_only
from ..data.column import Categories
from ..data.roles import Role
from ..data.table import Table
from ..lenses import Pseudotime
from ..view.payload import Json
from .menus import PRESETS
from .roster import Roster

FORMAT, VERSION = "densitymapper state", 2
_LONGEST_LIST = 12  # a longer array is data


def _as_text(array: Any) -> str:
    return b64encode(zlib.compress(array.tobytes(), 1)).decode()


def _as_array(text: str, dtype: str) -> Any:
    return np.frombuffer(zlib.decompress(b64decode(text)), dtype)


def packed(rows: Any) -> str:
    return _as_text(np.packbits(np.bincount(np.asarray(rows, np.intp)) > 0))


def unpacked(text: str) -> Ints:
    return read_only(np.flatnonzero(np.unpackbits(_as_array(text, "u1"))))


def written_roster(roster: Roster) -> Json:
    prints = {name: _as_text(each.astype("<u4")) for name, each in roster.prints.items()}
    return {"columns": roster.columns, "names": roster.names, "prints": prints}


def read_roster(written: Json) -> Roster:
    prints = {name: _as_array(text, "<u4") for name, text in written["prints"].items()}
    return Roster(prints, written["columns"], written["names"])


def with_rows(content: Json, change: Callable[[Ints], Ints]) -> Json:
    """With `change` made to every set of rows."""

    def rows(text: str | None) -> str | None:
        return text and packed(change(unpacked(text)))

    def settings(values: Json) -> Json:
        match values.get("lens"):
            case {"pseudotime": start}:
                return values | {"lens": {"pseudotime": rows(start)}}
        return values

    return content | {
        "settings": settings(content["settings"]),
        "groups": {name: rows(each) for name, each in content["groups"].items()},
        "labels": [x | {key: rows(x[key]) for key in ("rows", "focus")} for x in content["labels"]],
        "focus": [{"rows": rows(x["rows"]), "left": settings(x["left"])} for x in content["focus"]],
    }


def written(value: Any, n_rows: int) -> Any:
    """A control's value. What only Python can hold is told well enough to notice an edit."""
    is_per_row = isinstance(value, list | tuple) and len(value) == n_rows
    try:
        return {"values": _checksum(value)} if is_per_row else _plain(value)
    except TypeError:
        if hasattr(value, "shape") or isinstance(value, list | tuple):
            return {"values": _checksum(value)}
        name = getattr(value, "__qualname__", None) or type(value).__name__
        return {"object": name, "detail": _checksum([_detail(value)])}


def is_stored(written: Any) -> bool:
    return not (isinstance(written, dict) and written.keys() & {"values", "object"})


def _plain(value: Any) -> Any:
    if isinstance(value, date | np.datetime64):
        return {"date": pd.Timestamp(value).isoformat()}
    if isinstance(value, timedelta | np.timedelta64):
        return {"duration": pd.Timedelta(value).isoformat()}
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, np.generic | np.ndarray) and value.size <= _LONGEST_LIST:
        return _plain(list(np.asarray(value)) if value.ndim else value.item())
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, dict):
        return {"mapping": [[_plain(a), _plain(b)] for a, b in value.items()]}
    if isinstance(value, Pseudotime):
        return {"pseudotime": packed(value.rows)}
    if (name := type(value).__name__) in PRESETS and type(PRESETS[name]) is type(value):
        parameters = {key: _plain(each) for key, each in value.get_params().items()}
        return {"clusterer": name, "parameters": parameters}
    raise TypeError(value)


def _detail(value: Any) -> str:
    if isinstance(code := getattr(value, "__code__", value), CodeType):
        return repr([code.co_code, code.co_names, *map(_detail, code.co_consts)])
    return re.sub(" at 0x\\w+", "", repr(value.get_params() if _has_params(value) else value))


def _has_params(value: Any) -> bool:
    return hasattr(value, "get_params") and not isinstance(value, type)


def value_of(written: Any) -> Any:
    match written:
        case [*items]:
            return list(map(value_of, items))
        case {"date": text}:
            return pd.Timestamp(text)
        case {"duration": text}:
            return pd.Timedelta(text)
        case {"mapping": pairs}:
            return {value_of(key): value_of(item) for key, item in pairs}
        case {"pseudotime": rows}:
            return Pseudotime(unpacked(rows))
        case {"clusterer": name, "parameters": parameters}:
            kind = type(PRESETS[name])  # which may have lost a parameter since
            return kind(**{key: parameters[key] for key in parameters.keys() & kind().get_params()})
    return written


def from_version_1(content: Json, table: Table) -> Json | None:
    """As version 2 without a roster, or None if it was saved for other data."""
    old, new = content["data"]["checksums"], _checksums(table)
    agree = [old[name] == new[name] for name in old.keys() & new.keys()]
    if content["data"]["rows"] != len(table) or not all(agree) or (new and not agree):
        return None
    settings = content["settings"]
    if settings.get("limits") and settings.get("lens", ...) is None:
        settings = settings | {"lens": "pca"}  # whose units the limits are in
    return {name: content[name] for name in ("format", "call", "groups", "positions")} | {
        "version": VERSION,
        "columns": list(old) if table.has_names else [],
        "settings": settings,
        "labels": [each | {"focus": None} for each in content["labels"]],
        "focus": [{"rows": rows, "left": settings} for rows in content["focus"]],
        "guides": [],
    }


def _checksums(table: Table) -> Mapping[str, int]:
    if not table.has_names:
        return {"matrix": _checksum(table.numbers(table.columns))}
    sums = {"matrix X": _checksum(table.matrices["X"])} if "X" in table.matrices else {}
    for name in table.having(*set(Role) - {Role.LISTS}):
        column = table.column(name)
        if isinstance(column, Categories):
            sums[name] = _checksum(np.append(column.labels, "")[column.codes])
        else:
            sums[name] = _checksum(column.values)
    return sums


def _checksum(values: Any) -> int:
    if issparse(values):
        values = values.tocoo()
        values = np.c_[values.row, values.col, values.data][np.lexsort((values.col, values.row))]
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        return zlib.crc32("\0".join(map(str, array.ravel().tolist())).encode(errors="replace"))
    with np.errstate(over="ignore"):
        return zlib.crc32(np.nan_to_num(array.astype("<f4", order="C"), False, nan=np.pi).data)

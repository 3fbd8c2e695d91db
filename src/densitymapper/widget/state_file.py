"""`state=`: the user's work, as a JSON file that every later release must be able to open.

Version 2 holds:
  data       the number of rows, and a checksum for each column
  call       the arguments that the widget was made with, to tell later which of them were edited
  settings   each control that can be written as JSON
  groups     {name: rows}
  labels     [{text, rows}]
  focus      [rows], from the widest to the present one
  positions  {"graph's version:layout": {node number: [x, y]}}
Rows are a mask with one bit for each row, compressed with zlib, in base64.

Version 1 is the same, but that its default lens was always the first principal component.
"""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import issparse

from ..arrays import Ints, read_only
from ..data.column import Categories
from ..data.roles import Role
from ..data.table import Table
from ..lenses import Pseudotime
from ..view.writing import write_whole
from .controls import DEFAULTS, ControlError, checked
from .menus import PRESETS
from .names import Name
from .snapshot import FIT, Memo, Snapshot

_FORMAT, _VERSION = "densitymapper state", 2
_SETTINGS = [name for name in DEFAULTS if name not in ("panel", "n_jobs")]
_MARKS = ("groups", "names", "focus", "_moved")
SAVED = (*_SETTINGS, *_MARKS)
_UNUSED = (
    "so it is left as it is and nothing is being saved. "
    "Pass another name as state=, or delete the file to start afresh."
)


class StateFile:
    """`problem` says why nothing is being saved. A file that could not be used is never written."""

    def __init__(self, path: str | PathLike[str], table: Table, call: Mapping[str, Any]) -> None:
        self.path, self._table, self._n_rows = Path(path).expanduser().absolute(), table, len(table)
        self.problem: str | None = None
        self._is_ours, self._memo = True, Memo()
        self._data = {"rows": len(table), "checksums": _checksums(table)}
        self._call = {name: self._described(value) for name, value in call.items()}

    def load(self, is_imported: bool) -> dict[str, Any]:
        """What was saved, but for the arguments that were edited in the call since then."""
        try:
            saved = self._read(json.loads(self.path.read_text("utf-8-sig")))
            for name in saved.keys() & DEFAULTS.keys():
                saved[name] = checked(name, saved[name], self._table, False)
            return {name: saved[name] for name in saved if not (is_imported and name in FIT)}
        except FileNotFoundError:
            return {}
        except _Unusable as reason:
            self._refuse(str(reason))
        except ControlError as error:
            self._refuse(f"does not suit this data ({error})")
        except (OSError, ValueError, LookupError, TypeError, AttributeError, zlib.error) as error:
            self._refuse(f"cannot be read ({type(error).__name__}: {error})")
        return {}

    def _refuse(self, reason: str) -> None:
        self._is_ours = False
        self.problem = f"{self.path.name} {reason}, {_UNUSED}"

    def save(self, chosen: Snapshot) -> None:
        if not self._is_ours:
            return
        settings = {}
        for name in _SETTINGS:
            # Colours for each row or node are data, and stay in the call.
            if name != "color" or isinstance(chosen[name], str):
                with suppress(TypeError):
                    settings[name] = self._written(chosen[name])
        content = {"format": _FORMAT, "version": _VERSION, "settings": settings}
        content |= self._memo("marks", chosen.key(*_MARKS), lambda: self._marks(chosen))
        content |= {"call": self._call, "data": self._data}
        try:
            write_whole(self.path, json.dumps(content, indent=1))
            self.problem = None
        except OSError as error:
            self.problem = (
                f"Nothing is being saved: {self.path} cannot be written. {error.strerror}."
            )

    def _read(self, content: Mapping[str, Any]) -> dict[str, Any]:
        if not isinstance(content, dict) or content.get("format") != _FORMAT:
            raise _Unusable("is not a widget's state file")
        if content["version"] > _VERSION:
            raise _Unusable("was written by a newer densitymapper")
        if not _is_same_data(content["data"], self._data):
            raise _Unusable("was saved for other data")
        calls = content["call"], self._call
        edited = {
            name
            for name in calls[0] | calls[1]
            if calls[0].get(name, ...) != calls[1].get(name, ...)
        }
        edited |= {"limits"} if "lens" in edited else set()
        settings = content["settings"].keys() & _SETTINGS
        saved = {name: self._value(content["settings"][name]) for name in settings - edited}
        if content["version"] == 1 and saved.get("limits") and saved.get("lens", ...) is None:
            saved["lens"] = "pca"  # whose units the limits are in
        saved["groups"] = {str(name): self._rows(rows) for name, rows in content["groups"].items()}
        saved["names"] = tuple(
            Name(self._rows(each["rows"]), str(each["text"])) for each in content["labels"]
        )
        saved["focus"] = tuple(map(self._rows, content["focus"]))
        saved["rows"] = saved["focus"][-1] if saved["focus"] else None
        saved["_moved"] = {
            key: {str(int(node)): [float(x), float(y)] for node, (x, y) in places.items()}
            for key, places in content["positions"].items()
        }
        return saved if "labels" in edited else saved | {"labels": None}

    def _marks(self, chosen: Snapshot) -> dict[str, Any]:
        return {
            "groups": {name: self._packed(rows) for name, rows in chosen["groups"].items()},
            "labels": [
                {"text": text, "rows": self._packed(rows)} for rows, text in chosen["names"]
            ],
            "focus": list(map(self._packed, chosen["focus"])),
            "positions": chosen["_moved"],
        }

    def _packed(self, rows: Any) -> str:
        mask = np.zeros(self._n_rows, bool)
        mask[np.asarray(rows, np.intp)] = True
        return b64encode(zlib.compress(np.packbits(mask).tobytes())).decode()

    def _rows(self, packed: str) -> Ints:
        bits = np.frombuffer(zlib.decompress(b64decode(packed)), np.uint8)
        return read_only(np.flatnonzero(np.unpackbits(bits, count=self._n_rows)))

    def _written(self, value: Any) -> Any:
        """A control's value as JSON. Raises TypeError for what only Python can hold."""
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, np.generic | np.ndarray) and value.size <= 12:
            return self._written(value.tolist())
        if isinstance(value, list | tuple):
            return list(map(self._written, value))
        if isinstance(value, dict):
            return {"mapping": [[self._written(a), self._written(b)] for a, b in value.items()]}
        if isinstance(value, Pseudotime):
            return {"pseudotime": self._packed(value.rows)}
        if (name := type(value).__name__) in PRESETS and type(PRESETS[name]) is type(value):
            parameters = {key: self._written(each) for key, each in value.get_params().items()}
            return {"clusterer": name, "parameters": parameters}
        raise TypeError(value)

    def _value(self, written: Any) -> Any:
        match written:
            case {"mapping": pairs}:
                return {key: self._value(item) for key, item in pairs}
            case {"pseudotime": rows}:
                return Pseudotime(self._rows(rows))
            case {"clusterer": name, "parameters": parameters}:
                kind = type(PRESETS[name])  # which may have lost a parameter since
                return kind(
                    **{key: parameters[key] for key in parameters.keys() & kind().get_params()}
                )
        return written

    def _described(self, value: Any) -> Any:
        """An argument, told well enough to notice that it was edited."""
        is_per_row = isinstance(value, list | tuple) and len(value) == self._n_rows
        try:
            return {"values": _checksum(value)} if is_per_row else self._written(value)
        except TypeError:
            if hasattr(value, "shape") or isinstance(value, list | tuple):
                return {"values": _checksum(value)}
            return {"object": getattr(value, "__qualname__", None) or type(value).__name__}


class _Unusable(Exception):
    pass


def _is_same_data(old: Mapping[str, Any], new: Mapping[str, Any]) -> bool:
    """Columns may come and go, but those that stay must hold the same values."""
    shared = old["checksums"].keys() & new["checksums"].keys()
    agree = [old["checksums"][name] == new["checksums"][name] for name in shared]
    return old["rows"] == new["rows"] and all(agree) and (any(agree) or not new["checksums"])


def _checksums(table: Table) -> dict[str, int]:
    if not table.has_names:
        return {"matrix": _checksum(table.numbers(table.columns))}
    sums = {
        f"matrix {name}": _checksum(matrix)
        for name, matrix in table.matrices.items()
        if name == "X"
    }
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
    # Single precision forgives the last digit, which a CSV reader may round either way.
    with np.errstate(over="ignore"):
        return zlib.crc32(np.nan_to_num(array.astype("<f4", order="C"), False, nan=np.pi).data)

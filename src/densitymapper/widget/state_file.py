"""`state=`: the user's work, in a file that several widgets may share.

A widget writes only the entries that it changed, onto what the file holds at that moment. So it
cannot erase another's work, or work on rows that its own table lacks.
"""

import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import takewhile
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Ints
from ..data.messages import listed
from ..data.table import Table
from ..view.payload import Json
from ..view.writing import write_whole
from . import state_format as form
from .controls import DEFAULTS, ControlError, checked
from .focus import Focus
from .names import Name
from .roster import Roster, match, take_roster
from .snapshot import FIT, Memo, Snapshot
from .state_format import packed, unpacked, with_rows
from .state_merge import merged

_SETTINGS = [name for name in DEFAULTS if name not in ("panel", "n_jobs")]
_MARKS = ("groups", "names", "focus")
SAVED = (*_SETTINGS, *_MARKS, "_moved")
_SAMPLE = 1000  # rows; a file that marks none needs no more to know its data again
_EMPTY: Json = {"format": form.FORMAT, "version": form.VERSION, "call": {}, "columns": []}
_EMPTY |= {"settings": {}, "groups": {}, "labels": [], "focus": [], "positions": {}, "guides": []}


class _Unusable(Exception):
    pass


class StateFile:
    """`problem` says why nothing is being saved, and `notes` what could not be carried over.

    In memory, rows have their positions in this table. Those that it lacks come after the last.
    """

    def __init__(self, path: str | PathLike[str], table: Table, call: Mapping[str, Any]) -> None:
        self.path, self._table, self._called = Path(path).expanduser().absolute(), table, call
        self.problem: str | None = None
        self.notes: list[str] = []
        self.columns: list[str] = []  # that the table had
        self._call = {name: form.written(value, len(table)) for name, value in call.items()}
        self._memo, self._is_usable, self._have_rows_moved = Memo(), True, False
        self._content, self._saved = _EMPTY, _EMPTY  # the file's; and this widget's part of it
        self._absent: Roster | None = None
        self._stamp: tuple[int, ...] | None = None

    @cached_property
    def _roster(self) -> Roster:
        return take_roster(self._table, self._called.get("features"))

    def load(self, is_imported: bool) -> dict[str, Any]:
        """What was saved, but for the arguments that were edited in the call since then."""
        with self._reporting():
            self._refresh()
            saved = self._restored() if self._stamp else {}
            return {name: saved[name] for name in saved if not (is_imported and name in FIT)}
        self._is_usable = False
        return {}

    def save(self, chosen: Snapshot) -> None:
        if not self._is_usable:
            return
        with self._reporting():
            self._refresh()
            ours = self._written(chosen)
            before = self._saved if self._stamp else _EMPTY
            seen = self._memo(
                "seen", self._content, lambda: with_rows(self._content, self._present)
            )
            content = merged(self._content, seen, before, ours)
            try:
                write_whole(self.path, json.dumps(content | self._rows_of(content), indent=1))
            except OSError as error:
                reason = f"{self.path} cannot be written. {error.strerror}"
                self.problem = f"Nothing is being saved: {reason}."
                return
            self._content, self._saved, self._stamp = content, ours, self._stamp_now()

    def holds(self, setting: str) -> bool:
        return setting in _SETTINGS and form.is_stored(self._saved["settings"].get(setting))

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        self.problem = None
        try:
            yield
            return
        except _Unusable as error:
            reason = str(error)
        except ControlError as error:
            reason = f"does not suit this data ({error})"
        except (OSError, ValueError, LookupError, TypeError, AttributeError, zlib.error) as error:
            reason = f"cannot be read ({type(error).__name__}: {error})"
        self.problem = (
            f"{self.path.name} {reason}, so it is left as it is and nothing is being saved. "
            "Pass another name as state=, or delete the file to start afresh."
        )

    # Reading

    def _stamp_now(self) -> tuple[int, ...] | None:
        stat = self.path.stat() if self.path.exists() else None
        return stat and (stat.st_ino, stat.st_mtime_ns, stat.st_size)

    def _refresh(self) -> None:
        if (stamp := self._stamp_now()) != self._stamp:
            text = self.path.read_text("utf-8-sig") if stamp else None
            self._content = _EMPTY if text is None else self._in_our_rows(json.loads(text))
            self._stamp = stamp

    def _in_our_rows(self, content: Any) -> Json:
        if not isinstance(content, dict) or content.get("format") != form.FORMAT:
            raise _Unusable("is not a widget's state file")
        if content["version"] > form.VERSION:
            raise _Unusable("was written by a newer densitymapper")
        if content["version"] == 1:
            if migrated := form.from_version_1(content, self._table):
                return migrated
            raise _Unusable("was saved for other data")
        old, n = form.read_roster(content.pop("roster")), len(self._table)
        places = match(old, take_roster(self._table, self._called.get("features"), old))
        if 2 * np.sum(places >= 0) < min(len(old), n):
            raise _Unusable("was saved for other data")
        absent = np.intersect1d(_marked(content), np.flatnonzero(places < 0))
        sample = np.arange(n)[:: 1 + n // _SAMPLE]
        self._have_rows_moved = not any(np.array_equal(places, x) for x in (np.arange(n), sample))
        places[absent], self._absent = n + np.arange(len(absent)), old.take(absent)
        return with_rows(content, lambda rows: places[rows])

    def _present(self, rows: Ints) -> Ints:
        return rows[rows < len(self._table)]

    def _restored(self) -> dict[str, Any]:
        content, calls = (
            with_rows(self._content, self._present),
            (self._content["call"], self._call),
        )
        edited = {
            name
            for name in calls[0] | calls[1]
            if self._is_edit(*(each.get(name, ...) for each in calls))
        }
        edited |= {"limits"} if "lens" in edited else set()
        saved = self._settings(content["settings"], edited)
        saved["groups"] = {str(name): unpacked(rows) for name, rows in content["groups"].items()}
        saved["names"] = tuple(
            Name(
                unpacked(each["rows"]), str(each["text"]), each["focus"] and unpacked(each["focus"])
            )
            for each in content["labels"]
        )
        called = {name: self._called.get(name, DEFAULTS[name]) for name in FIT if name in DEFAULTS}
        levels = (
            Focus(unpacked(each["rows"]), called | self._settings(each["left"], edited))
            for each in content["focus"]
        )
        saved["focus"] = tuple(takewhile(lambda each: len(each.rows), levels))
        saved["rows"] = saved["focus"][-1].rows if saved["focus"] else None
        saved["_moved"] = {
            key: {str(int(node)): [float(x), float(y)] for node, (x, y) in places.items()}
            for key, places in content["positions"].items()
        }
        saved["guides"], self.columns = frozenset(content["guides"]), content["columns"]
        self._note_absent_rows(content)
        self._saved = content
        return saved if "labels" in edited else saved | {"labels": None}

    def _is_edit(self, old: Any, new: Any) -> bool:
        if isinstance(old, dict) and isinstance(new, dict):
            if "values" in old and "values" in new and self._have_rows_moved:
                return False
            if "pseudotime" in old and "pseudotime" in new:  # zlib's output differs by version
                return bool(form.value_of(old) != form.value_of(new))
            return any(old[key] != new.get(key) for key in old)  # version 1 had no "detail"
        return bool(old != new)

    def _settings(self, settings: Json, edited: set[str]) -> dict[str, Any]:
        names = settings.keys() & set(_SETTINGS) - edited
        no_start = {"pseudotime": packed([])}
        unstored = {x for x in names if not form.is_stored(settings[x]) or settings[x] == no_start}
        if lost := {x for x in unstored if settings[x] != self._content["call"].get(x)}:
            lost |= {"limits"} if "lens" in lost and settings.get("limits") else set()
            note = f"The {listed(sorted(lost))} that you set from Python could not be brought back."
            self.notes += [note] * (note not in self.notes)
        values = {name: form.value_of(settings[name]) for name in names - unstored - lost}
        return {name: checked(name, value, self._table, False) for name, value in values.items()}

    def _note_absent_rows(self, seen: Json) -> None:
        whole = self._content
        parts = [
            f"the group {x!r}" for x, rows in seen["groups"].items() if rows != whole["groups"][x]
        ]
        labels = zip(seen["labels"], whole["labels"], strict=True)
        parts += [f"the label {ours['text']!r}" for ours, theirs in labels if ours != theirs]
        parts += ["the focus"] * (seen["focus"] != whole["focus"])
        if parts and self._absent:
            self.notes.append(
                f"This table lacks {len(self._absent):,} of the rows of {', '.join(parts)}. "
                f"They stay in {self.path.name}."
            )

    # Writing

    def _written(self, chosen: Snapshot) -> Json:
        def settings(values: Mapping[str, Any]) -> Json:
            return {name: value(name, values[name]) for name in _SETTINGS if name in values}

        def value(name: str, given: Any) -> Any:
            key = Snapshot({name: given}).key(name)  # the checksum of a large array takes time
            return self._memo(f"setting {name}", key, lambda: form.written(given, len(self._table)))

        def marks() -> Json:
            return {
                "groups": {name: packed(rows) for name, rows in chosen["groups"].items()},
                "labels": [
                    {
                        "text": text,
                        "rows": packed(rows),
                        "focus": None if at is None else packed(at),
                    }
                    for rows, text, at in chosen["names"]
                ],
                "focus": [
                    {"rows": packed(x.rows), "left": settings(x.left)} for x in chosen["focus"]
                ],
            }

        return self._memo("marks", chosen.key(*_MARKS), marks) | {
            "call": self._call,
            "columns": self._table.columns if self._table.has_names else [],
            "settings": settings(chosen.values),
            "positions": chosen["_moved"],
            "guides": sorted(chosen["guides"]),
        }

    def _rows_of(self, content: Json) -> Json:
        def roster() -> Json:
            if not has_rows:
                return form.written_roster(self._roster.take(np.s_[:: 1 + n // _SAMPLE]))
            return form.written_roster(self._roster.plus(absent) if absent else self._roster)

        has_rows = any(content[name] for name in ("groups", "labels", "focus"))
        has_rows |= "pseudotime" in str(content["settings"].get("lens"))
        n, absent = len(self._table), self._absent
        return {"roster": self._memo("roster", (has_rows, absent), roster)}


def _marked(content: Json) -> Ints:
    found: list[Ints] = [np.empty(0, np.intp)]

    def note(rows: Ints) -> Ints:
        found.append(rows)
        return rows

    with_rows(content, note)
    return np.unique(np.concatenate(found))

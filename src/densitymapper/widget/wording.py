"""Messages that were written for Python, reworded for the screen, which has controls instead."""

import re

_CONTROLS = {
    "n_cubes": "Intervals",
    "perc_overlap": "Overlap",
    "n_neighbors": "Neighbours",
    "min_intersection": "Shared rows",
    "c_max": "Widest",
}
_SETTINGS = "features|lens|clusterer|metric|spacing|widening|nerve|standardise|separation|weighted"
_VALUE = r"""\[[^\]]*\]|"[^"]*"|'[^']*'|\w+(?:\.\d+)?"""
# Quoted text is the user's own, such as a column's name.
_ARGUMENT = re.compile(
    rf"""(?<!\w)'[^']*'|\b({"|".join(_CONTROLS)}|(?:{_SETTINGS})(?==))\b(?:=({_VALUE})?)?"""
)
_QUOTES = "'\""
_IN_WORDS = {"None": "default", "True": "on", "False": "off"}


def for_screen(message: str) -> str:
    def reworded(found: re.Match[str]) -> str:
        name, value = found.groups()
        if name is None:
            return found[0]
        control = _CONTROLS.get(name) or name.capitalize()
        if not value or value.startswith("["):
            return control
        return f"“{control}: {_IN_WORDS.get(value, value).strip(_QUOTES)}”"

    return _ARGUMENT.sub(reworded, message).replace("pass None", "choose Automatic")


def banner(error: Exception | None, is_stale: bool = False) -> dict[str, object] | None:
    """`is_stale` says that the graph under the banner is of earlier settings."""
    if error is None:
        return None
    text = str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
    return {"text": for_screen(text), "stale": is_stale}

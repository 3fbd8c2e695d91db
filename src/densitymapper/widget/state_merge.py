"""Laying one widget's changes onto a state file that another may have written since."""

from itertools import count

from ..view.payload import Json


def merged(content: Json, seen: Json, before: Json, now: Json) -> Json:
    """`content`, with the changes from `before` to `now`. `seen` is it without absent rows."""
    groups = dict(content["groups"])
    for name in before["groups"] | now["groups"]:
        old, new, theirs = (each["groups"].get(name) for each in (before, now, seen))
        if old == new or new == theirs:
            continue
        is_anothers = theirs not in (old, None)
        if is_anothers and new:
            free = (x for n in count(2) if (x := f"{name} ({n})") not in groups | now["groups"])
            groups[next(free)] = groups[name]
        if new:
            groups[name] = new
        elif not is_anothers:
            groups.pop(name, None)

    pairs = zip(content["labels"], seen["labels"], strict=True)
    labels = [each for each, ours in pairs if ours in now["labels"] or ours not in before["labels"]]
    labels += [x for x in now["labels"] if x not in before["labels"] and x not in seen["labels"]]
    positions = {
        key: _updated(*(each["positions"].get(key, {}) for each in (content, before, now)))
        for key in content["positions"] | now["positions"]
    }
    wholes = ("call", "columns", "focus")
    return (
        content
        | {name: now[name] for name in wholes if now[name] != before[name]}
        | {
            "settings": _updated(*(each["settings"] for each in (content, before, now))),
            "groups": groups,
            "labels": labels,
            "positions": {key: places for key, places in positions.items() if places},
            "guides": sorted({*content["guides"], *now["guides"]}),
        }
    )


def _updated(theirs: Json, before: Json, now: Json) -> Json:
    kept = {key: each for key, each in theirs.items() if key in now or each != before.get(key)}
    return kept | {key: each for key, each in now.items() if each != before.get(key, ...)}

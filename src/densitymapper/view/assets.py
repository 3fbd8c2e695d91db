"""The viewer's files, which `npm run build` writes and the wheel carries."""

from importlib.resources import files


def asset(name: str) -> str:
    return (files(__package__) / "static" / name).read_text(encoding="utf-8")

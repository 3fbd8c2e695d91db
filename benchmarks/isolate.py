"""Call a function in a new process, in the environment that its tool needs."""

import json
import subprocess
import sys
import venv
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

ROOT = Path(__file__).parent.parent
ENVIRONMENTS = ROOT / "benchmarks" / ".envs"
# These pin old libraries or are not ours to depend on. Other tools run where densitymapper does.
REQUIREMENTS = {
    "zen-mapper": "zen-mapper==0.3.0",
    "GUDHI": "gudhi==3.13.0",
    "giotto-tda": "giotto-tda==0.6.2",
    "tda-mapper": "tda-mapper==0.12.0",
    "temporal-mapper": "temporal-mapper==1.3.0",
}


_UNDECLARED = ["scikit-learn", "matplotlib", "networkx"]  # some peers import these without asking


class RunError(Exception):
    """A process failed or ran out of time. The message is short enough for a table."""


def note(text: str) -> None:
    """Progress goes to stderr, so that stdout is the report alone."""
    print(text, file=sys.stderr, flush=True)


def run(command: list[str], timeout: float, environ: dict[str, str] | None = None) -> str:
    try:
        done = subprocess.run(
            command, cwd=ROOT, env=environ, timeout=timeout, capture_output=True, text=True
        )
    except subprocess.TimeoutExpired:
        raise RunError(f"over {timeout:.0f} s") from None
    if done.returncode:
        note(done.stderr[-2000:])
        raise RunError("failed")
    return done.stdout


@cache
def python_for(tool: str) -> str:
    """The tool's interpreter. Its environment is made on first use."""
    if tool not in REQUIREMENTS:
        return sys.executable
    home = ENVIRONMENTS / REQUIREMENTS[tool].replace("==", "-")
    python, ready = str(home / "bin" / "python"), home / "ready"
    if not ready.exists():
        note(f"Installing {tool} in {home}")
        venv.create(home, clear=True, symlinks=True, with_pip=True)
        run([python, "-m", "pip", "install", REQUIREMENTS[tool], *_UNDECLARED], 900)
        ready.touch()
    return python


def call(function: str, *arguments: Any, tool: str = "", timeout: float = 600) -> Any:
    """`function` is "module:name" within this package. Arguments and result travel as JSON."""
    command = [python_for(tool), "-m", __name__, function, json.dumps(arguments)]
    return json.loads(run(command, timeout).splitlines()[-1])


if __name__ == "__main__":
    result = resolve_name(f"benchmarks.{sys.argv[1]}")(*json.loads(sys.argv[2]))
    print(f"\n{json.dumps(result)}")

"""The package works wherever it is put."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import densitymapper

FIT = """
import densitymapper as dm, numpy as np
from densitymapper.forest import root
assert dm.__file__.startswith(sys.argv[1]) and root.stats.cache_path is None
print(root(np.array([0, 0, 1]), 2))
"""


def test_compiled_code_runs_where_no_cache_can_be_written(tmp_path):
    copy = tmp_path / "densitymapper"
    source = Path(densitymapper.__file__).parent
    shutil.copytree(source, copy, ignore=shutil.ignore_patterns("__pycache__"))
    # A file in each folder's place stops even the superuser, whom permissions do not.
    for module in copy.rglob("__init__.py"):
        module.with_name("__pycache__").touch()
    blocked = str(copy / "__pycache__")
    environ = os.environ | dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], blocked)
    done = subprocess.run(
        [sys.executable, "-c", f"import sys{FIT}", str(tmp_path)],
        env=environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.stdout == "0\n", done.stderr

"""Compiled kernels import where neither the installation nor the home folder can be written."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import crosstopic


@pytest.mark.slow
@pytest.mark.parametrize("temporary", ["", "import tempfile; tempfile.tempdir = 'blocked/tmp'; "])
def test_kernels_import_with_nowhere_to_keep_them(tmp_path, temporary):
    """A file in a folder's place stops root too, which permissions do not."""
    shutil.copytree(Path(crosstopic.__file__).parent, tmp_path / "crosstopic", ignore=shutil.ignore_patterns("__pyc*"))
    for path in [tmp_path / "blocked", *(one.with_name("__pycache__") for one in tmp_path.rglob("__init__.py"))]:
        path.touch()
    home = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(tmp_path / "blocked" / "home"))
    command = [sys.executable, "-c", f"{temporary}import crosstopic.stats.attribution"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | home | {"PYTHONPATH": str(tmp_path)}, check=True)

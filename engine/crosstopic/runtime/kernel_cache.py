"""numba refuses to import a cached kernel unless it can write beside the source or in the user's cache folder."""

import atexit
import os
import shutil
import sys
import tempfile
from pathlib import Path

import platformdirs


def ensure_kernel_cache() -> None:
    """Where it can do neither, give it a private temporary folder, which worker processes inherit."""
    package, chosen = Path(__file__).parents[1], os.environ.get("NUMBA_CACHE_DIR")
    usual = (chosen, package / "models" / "__pycache__", platformdirs.user_cache_dir("numba", appauthor=False))
    if any(_is_writable(Path(folder)) for folder in usual if folder):
        return
    try:
        folder = os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(prefix="crosstopic-kernels-")
    except OSError:  # nothing at all can be written, and numba has no setting that turns its cache off
        from numba.core.dispatcher import Dispatcher

        Dispatcher.enable_caching = lambda self: None  # type: ignore[method-assign]
        return
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    if "numba" in sys.modules:
        sys.modules["numba"].config.reload_config()


def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True

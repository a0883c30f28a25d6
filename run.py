"""Open the app (`python3 run.py`) or run the tests (`python3 run.py test`), installing into .venv first.

Further arguments go to `crosstopic` or to pytest.
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Install the checkout, unless this pyproject.toml was installed here before."""
    stamp = VENV / f"installed{extras}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing Crosstopic into .venv. This takes a minute or two, once.", flush=True)
    subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "-e", f".{extras}"], cwd=ROOT, check=True)
    stamp.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script runs before any installer checks)
        sys.exit("Crosstopic needs Python 3.11 or later.")
    testing = arguments[:1] == ["test"]
    try:
        install("[test]" if testing else "")
    except subprocess.CalledProcessError:
        sys.exit("The installation failed; the lines above say why. Mend that and run this again.")
    if testing:
        os.environ.setdefault("OMP_NUM_THREADS", "1")  # or the two workers' BLAS threads spin against each other
        if hasattr(os, "nice"):
            os.nice(19)  # as low as the app's workers, which the other tests would otherwise starve
        spread = ["-n2", "--dist=loadfile", "--no-loadscope-reorder"]  # or the few, slow browser tests would come last
        return subprocess.call([PYTHON, "-m", "pytest", *spread, *arguments[1:]], cwd=ROOT)
    command = [str(PYTHON), "-m", "crosstopic_app", *arguments]
    if os.name == "nt":
        return subprocess.call(command)
    os.execv(PYTHON, command)  # so that Ctrl-C and kill reach the app itself


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

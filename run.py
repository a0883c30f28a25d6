"""Open the app (`python3 run.py`) or run the quick tests (`python3 run.py test`), installing into .venv first.

Further arguments go to `crosstopic` or to pytest. The slow tests run only with `-m slow`, or with `-m ""` for all.
"""

import hashlib
import os
import platform
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
NEWEST_PYTHON = (3, 14)  # for which every version in constraints.txt has a wheel


def obstacle() -> str:
    """Why the dependencies cannot be installed with this Python, and the cure. Empty if nothing is known against it."""
    again = "delete the folder .venv if there is one, and run this again with that Python"
    if sys.platform == "darwin":
        if int(platform.release().split(".")[0]) < 21:  # Darwin's number, since some Pythons call any new macOS 10.16
            return "Crosstopic needs macOS 12 or later, as its libraries do. Update macOS and run this again."
        if platform.machine() == "x86_64" and sys.version_info >= (3, 14):
            return (
                "On an Intel Mac, Crosstopic needs Python 3.11, 3.12 or 3.13, because numba is not built for later "
                f"ones. Install Python 3.13, {again}: python3.13 run.py\n"
                "If this Mac has Apple silicon, a Python built for it (arm64) works too."
            )
    if sys.platform == "linux":
        library, version = platform.libc_ver()
        old = library == "glibc" and [int(part) for part in version.split(".")[:2]] < [2, 28]
        if old or "musl" in (sysconfig.get_config_var("HOST_GNU_TYPE") or ""):
            return (
                "Crosstopic's libraries need a Linux with glibc 2.28 or later, which Alpine and CentOS 7 lack. "
                "Run it on a recent Debian, Ubuntu or the like, or in a container of one."
            )
    if sysconfig.get_platform() == "win-arm64":  # platform.machine() says ARM64 for an emulated x64 Python too
        return (
            "Crosstopic needs pyarrow, which is not built for Windows on Arm. "
            f"Install the x64 build of Python, which Windows also runs, {again}."
        )
    if sys.maxsize < 2**32:
        return f"Crosstopic's libraries are not built for a 32-bit Python. Install a 64-bit one, {again}."
    return ""


def install(extras: str) -> None:
    """Install the checkout, unless this pyproject.toml was installed here before with these constraints."""
    stamp = VENV / f"installed{extras}"
    recipe = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    wanted = hashlib.sha256(b"\0".join([*recipe, bytes(ROOT)])).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    if reason := obstacle():
        sys.exit(reason)
    print("Installing Crosstopic into .venv. This takes a minute or two, once.", flush=True)
    versions = ["-c", "constraints.txt"]
    if sys.version_info[:2] > NEWEST_PYTHON:
        print("Crosstopic is untested on this Python, so it takes the newest libraries built for it.", flush=True)
        versions = ["--prefer-binary"]
    subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", *versions, "-e", f".{extras}"], cwd=ROOT, check=True)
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
        quick = ["-m", "not slow"]  # pytest takes the last -m, so the user's own wins
        return subprocess.call([PYTHON, "-m", "pytest", *spread, *quick, *arguments[1:]], cwd=ROOT)
    command = [str(PYTHON), "-m", "crosstopic_app", *arguments]
    if os.name == "nt":
        return subprocess.call(command)
    os.execv(PYTHON, command)  # so that Ctrl-C and kill reach the app itself


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

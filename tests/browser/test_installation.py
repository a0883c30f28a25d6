"""Install outside the checkout, from a wheel and from a git URL. Dependencies are borrowed, so no index is needed."""

import os
import shutil
import site
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import toy
from driver import App, Server
from needs import missing

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
OFFLINE = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation"]


def run(*command, **options):
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def install(what, folder):
    """A new environment with only Crosstopic installed. Returns its folder of packages."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    run(folder / "bin" / "python", "-m", "pip", "install", *OFFLINE, "--ignore-installed", "--no-compile", what)
    return packages


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    if not shutil.which("git"):
        missing("git is not on the PATH")
    folder = tmp_path_factory.mktemp("installed")
    source = folder / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".git", ".venv", "__pycache__", ".*_cache"))
    run("git", "init", cwd=source)
    run("git", "add", ".", cwd=source)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "Test", cwd=source)
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", folder, source)
    found = install(next(folder.glob("*.whl")), folder / "wheel"), install(f"git+{source.as_uri()}", folder / "git")
    for package in ("crosstopic", "crosstopic_app"):  # so that what holds for one holds for the other
        assert toy.contents(found[0] / package) == toy.contents(found[1] / package)
    for compiled in (ROOT / "engine").rglob("*.nb[ic]"):  # saves half a minute of compiling the same kernels again
        copy = found[1] / compiled.relative_to(ROOT / "engine")
        copy.parent.mkdir(exist_ok=True)
        shutil.copy(compiled, copy)
    shutil.rmtree(source)
    return folder


def test_the_installed_command_fits_and_opens_the_themed_app_with_its_samples(installed, browser, tmp_path):
    command = installed / "git" / "bin" / "crosstopic"
    assert run(installed / "wheel" / "bin" / "crosstopic", "--version", cwd=tmp_path).startswith("crosstopic ")
    where = run(command.with_name("python"), "-c", "import crosstopic; print(crosstopic.__file__)", cwd=tmp_path)
    assert where.startswith(str(installed))

    run(command, "fit", toy.write(tmp_path), "--topics", "1", "--out", "out", cwd=tmp_path)
    assert {".csv", ".html", ".svg", ".png", ".graphml"} <= {
        os.path.splitext(name)[1] for name in toy.contents(tmp_path / "out")
    }

    theme = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())["theme"]["dark"]
    with Server(tmp_path / "home", command=[command], cwd=tmp_path) as server, App(browser, server, dark=True) as app:
        app.open()
        background = app.page.get_by_test_id("stApp").evaluate("app => getComputedStyle(app).backgroundColor")
        assert background == f"rgb{tuple(bytes.fromhex(theme['backgroundColor'][1:]))}"
        assert "State of the Union" in app.text()
        app.page.locator(".st-key-sample-conferences button").click()
        app.wait_for_fit()
        assert app.page.get_by_test_id("stPlotlyChart").count()

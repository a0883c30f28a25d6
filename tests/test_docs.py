"""The commands and examples in the README and the manual work as written, in a folder that holds the sample data."""

import argparse
import glob
import re
import runpy
import shlex
import shutil
import socket
from pathlib import Path

import pytest

import crosstopic as ct
from crosstopic import figures
from crosstopic.report import outputs
from crosstopic_app import cli

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)


def blocks(page, *languages):
    return [code for language, code in FENCE.findall(page.read_text("utf-8")) if language in languages]


def commands(page):
    """The words of each shell command, without comments or leading variables."""
    lines = "\n".join(blocks(page, "sh", "bash", "shell")).replace("\\\n", " ").replace(" && ", "\n").splitlines()
    lines = [re.sub(r"^\s*(\w+=\S+\s+)*| &(?=\s|$)", "", line) for line in lines]
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def each_page(having=lambda page: True):
    return pytest.mark.parametrize("page", [page for page in PAGES if having(page)], ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def offline_checkout(tmp_path, tmp_path_factory, private_store, monkeypatch):
    def refuse(*arguments, **_):
        pytest.fail(f"An example tried to reach {arguments}")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CROSSTOPIC_HOME", str(tmp_path_factory.getbasetemp() / "reader"))  # one cache, as she has
    # Drawing takes most of a command's time, and tests/report draws every kind of figure.
    draw = outputs.drawing
    monkeypatch.setattr(outputs, "drawing", lambda shown, progress: draw(shown[:1], progress))


@each_page(lambda page: blocks(page, "python"))
def test_python_examples_run(page):
    names = {}
    for code in blocks(page, "python"):
        compiled = compile(code, page.name, "exec")
        if not re.search(r"^(from|import) (dask|distributed)", code, re.MULTILINE):  # those need a cluster
            exec(compiled, names)


@pytest.mark.slow
@each_page(commands)
def test_commands_run(page, capsys):
    """Servers, downloads and commands on a reader's own files are checked for their flags alone."""
    for program, *words in commands(page):
        if program == "python" and words[0].endswith(".py"):
            assert (ROOT / words[0]).is_file()
            if words[0] != "run.py" or words[1:2] not in ([name] for name in cli.COMMANDS):
                continue
            words = words[1:]
        elif program != "crosstopic":
            continue
        if {"--help", "--version"} & set(words):
            continue
        words = [found for word in words for found in ("*" in word and sorted(glob.glob(word))) or [word]]
        arguments = cli.build_parser().parse_args(words)
        if words[:1] not in (["inspect"], ["fit"], ["sweep"]) or getattr(arguments, "scheduler", None):
            continue
        needed = [*arguments.files, *filter(None, [getattr(arguments, "settings", None)])]
        if all(Path(name).exists() for name in needed):
            assert cli.main(words) == 0, capsys.readouterr().err
        else:
            assert not any(name.startswith("sample_data") and not Path(name).exists() for name in needed), words


@each_page()
def test_links_lead_somewhere(page):
    for target in re.findall(
        r"\]\((?!https?:)([^)\s]+)\)", FENCE.sub("", re.sub(r"`[^`\n]+`(?!`)", "", page.read_text("utf-8")))
    ):
        path, _, anchor = target.partition("#")
        linked = page.parent / path if path else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_reference_names_every_public_name_and_flag():
    parser = cli.build_parser()
    (sub,) = [action for action in parser._actions if isinstance(action, argparse._SubParsersAction)]
    flags = [
        flag for each in (parser, *sub.choices.values()) for action in each._actions for flag in action.option_strings
    ]
    words = set(re.findall(r"[\w-]+", (ROOT / "docs" / "python.md").read_text("utf-8")))
    assert {
        *ct.__all__,
        *figures.__all__,
        *ct.analysis.__all__,
        *ct.report.__all__,
        *ct.validation.__all__,
        *sub.choices,
        *flags,
    } - words <= {"-h"}


@pytest.mark.slow
def test_the_example_script_runs(capsys):
    runpy.run_path(str(ROOT / "examples" / "compare_conferences.py"))
    out = Path("example-output")
    assert "Axiom" in capsys.readouterr().out
    assert ct.MTM.load(out / "model.zip").topic_terms_.shape[:2] == (6, 5)
    assert ">Workbench<" in (out / "heatmap.svg").read_text("utf-8")
    assert (out / "shares.png").read_bytes().startswith(b"\x89PNG")
    assert "3-fold cross-validation" in (out / "report.html").read_text("utf-8")

"""The flags and the progress bar that the commands share."""

import argparse
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from crosstopic.runtime.progress import Progress

_BAR_WIDTH = 24


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="files, folders or ZIPs; or one .crosstopic project")
    parser.add_argument("--text", metavar="COLUMN", help="the column that holds the text (default: guessed)")
    parser.add_argument(
        "--corpus",
        metavar="COLUMN",
        help="the column that names the corpus, or file, folder or year (default: guessed)",
    )
    parser.add_argument(
        "--unit", metavar="COLUMN", help="what is independent, such as the speech or author, or none (default: a guess)"
    )
    parser.add_argument("--time", metavar="COLUMN", help="the column that holds the date (default: guessed)")
    parser.add_argument(
        "--meaning", nargs="?", const="", metavar="MODEL", help="use a sentence model: by default MiniLM, for English"
    )
    parser.add_argument("--encoding", metavar="NAME", help="such as utf-8 or cp1252 (default: guessed)")
    parser.add_argument("--seed", type=int, help="the same seed gives the same result (default: 0)")
    parser.add_argument("--settings", metavar="FILE", help="a settings file from the Export page; flags override it")


def add_scheduler_argument(parser: argparse.ArgumentParser) -> None:
    help_text = "a Dask scheduler, to run the long steps on"
    # No default, which would overwrite the same flag given before the command.
    parser.add_argument("--scheduler", metavar="ADDRESS", default=argparse.SUPPRESS, help=help_text)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """One line that rewrites itself on a terminal, and nothing in a log file."""
    terminal, drawn = sys.stderr.isatty(), 0.0

    def draw(fraction: float, stage: str) -> None:
        nonlocal drawn
        if terminal and time.monotonic() - drawn > 0.1:
            drawn = time.monotonic()
            line = f"[{'#' * round(fraction * _BAR_WIDTH):<{_BAR_WIDTH}}] {fraction:4.0%} {stage}"
            _overwrite("".join(filter(str.isprintable, line)))

    try:
        yield draw
    finally:
        if drawn:
            _overwrite("")


def printable(text: str) -> str:
    """Without control characters, by which a file could drive the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def _overwrite(line: str) -> None:
    width = shutil.get_terminal_size().columns - 1
    print(f"\r{line:<{width}.{width}}", end="\r", file=sys.stderr, flush=True)

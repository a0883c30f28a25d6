"""Figures as SVG and PNG files, each with the CSV of its numbers. matplotlib is slow to import, so it comes late."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from joblib import Parallel, delayed

from crosstopic.drawing.static.look import Look
from crosstopic.report.spreadsheets import csv_bytes
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.runtime.threads import thread_count
from crosstopic.subjects.section import Exhibit

_FORMATS = ("svg", "png")
_WORTH_A_PROCESS = 8  # figures. A process takes about a second to start


def figure_files(shown: list[Exhibit], progress: Progress | None = None) -> dict[str, bytes]:
    """Those that have something to show."""
    with drawing(shown) as finish:
        return finish(progress_between(progress))


@contextmanager
def drawing(shown: list[Exhibit]) -> Iterator[Callable[[Progress], dict[str, bytes]]]:
    """`figure_files` in two steps. matplotlib keeps to one thread, so other processes draw while the block runs."""
    names, files = list[str](), dict[str, bytes]()

    def jobs() -> Iterator[Any]:
        for exhibit in shown:
            from crosstopic.drawing.static.files import described, render_described

            # One topic's figure has no topic numbers in it, and may have been made already.
            exhibit = exhibit.without_numbers() if exhibit.topic is None else exhibit
            if exhibit.figure.data:
                names.append(exhibit.name)
                files[f"figures/{exhibit.name}.csv"] = csv_bytes(exhibit.numbers())
                yield delayed(render_described)(*described(exhibit.figure), _FORMATS, _heading(exhibit, False))

    def finish(progress: Progress) -> dict[str, bytes]:
        for done, forms in enumerate(drawn):
            progress(done / len(shown), f"Drawing figure {done + 1} of {len(shown)}")
            files.update({f"figures/{names[done]}.{form}": content for form, content in forms.items()})
        return files

    n_jobs = min(thread_count(None), 1 + len(shown) // _WORTH_A_PROCESS)
    drawn = Parallel(n_jobs, return_as="generator", pre_dispatch="all", batch_size=1)(jobs())
    try:
        yield finish
    finally:
        with warnings.catch_warnings(action="ignore"):  # after a Cancel, joblib would warn of the unused figures
            drawn.close()


def _heading(exhibit: Exhibit, numbered: bool) -> str:
    if exhibit.topic is None:
        return "" if exhibit.concept is None else exhibit.of_concept.name
    return "Topic " * numbered + replace(exhibit.results, numbered=numbered).labels[exhibit.topic]


def exhibit_files(
    exhibit: Exhibit, formats: Sequence[str] = _FORMATS, look: Look | None = None, numbered: bool = False
) -> dict[str, bytes]:
    """The figure in each format, under its topic's label, and its data as "csv". `numbered` adds topics' numbers."""
    from crosstopic.drawing.static.files import render

    exhibit = exhibit if numbered else exhibit.without_numbers()
    drawn = render(exhibit.figure, formats, _heading(exhibit, numbered), look) if formats else {}
    return {**drawn, "csv": csv_bytes(exhibit.numbers())}

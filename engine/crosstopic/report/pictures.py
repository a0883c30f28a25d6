"""Figures as SVG and PNG files, each with the CSV of its numbers. matplotlib is slow to import, so it comes late."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial

from crosstopic.drawing.static.look import Look
from crosstopic.report.spreadsheets import csv_bytes
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.runtime.spread import processes
from crosstopic.runtime.threads import thread_count
from crosstopic.subjects.section import Exhibit

_FORMATS = ("svg", "png")
_WORTH_A_PROCESS = 8  # figures. A process takes about a second to start


def figure_files(shown: list[Exhibit], progress: Progress | None = None) -> dict[str, bytes]:
    """Those that have something to show."""
    with drawing(shown) as finish:
        return finish(progress_between(progress))


@contextmanager
def drawing(shown: list[Exhibit], making: Progress | None = None) -> Iterator[Callable[[Progress], dict[str, bytes]]]:
    """`figure_files` in two steps. matplotlib keeps to one thread, so other processes draw while the block runs."""
    files, drawn = dict[str, bytes](), dict[str, Callable[[], dict[str, bytes]]]()

    def finish(progress: Progress) -> dict[str, bytes]:
        for done, (name, forms) in enumerate(drawn.items()):
            progress(done / len(drawn), f"Drawing figure {done + 1} of {len(drawn)}")
            files.update({f"figures/{name}.{form}": content for form, content in forms().items()})
        return files

    n_processes = min(thread_count(None), 1 + len(shown) // _WORTH_A_PROCESS)
    with processes(n_processes) if n_processes > 1 else nullcontext() as pool:
        for number, exhibit in enumerate(shown):
            from crosstopic.drawing.static.files import described, render_described

            progress_between(making)(number / len(shown), "Making the figures")
            # One topic's figure has no topic numbers in it, and may have been made already.
            exhibit = exhibit.without_numbers() if exhibit.topic is None else exhibit
            if exhibit.figure.data:
                files[f"figures/{exhibit.name}.csv"] = csv_bytes(exhibit.numbers())
                draw = partial(render_described, *described(exhibit.figure), _FORMATS, _heading(exhibit, False))
                drawn[exhibit.name] = pool.submit(draw).result if pool else draw
        yield finish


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

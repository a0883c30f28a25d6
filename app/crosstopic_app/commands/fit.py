"""Fit topics and word graphs, and write the tables, figures, report and project file."""

import argparse
import atexit
import gc
from typing import TYPE_CHECKING, Any

from crosstopic_app.commands.common import (
    add_input_arguments,
    add_scheduler_argument,
    printable,
    progress_bar,
)

if TYPE_CHECKING:
    from crosstopic.subjects.results import Results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument("--topics", type=int, metavar="K", help="the number of topics (default: 10)")
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder to write; earlier output is replaced")
    parser.add_argument("--check", action="store_true", help="also refit in 20 other ways, to see what holds")
    parser.add_argument("--sweep", action="store_true", help="also draw the perplexity curves")
    parser.add_argument(
        "--effects", nargs="+", metavar="COLUMN", help="also estimate how topics depend on these; A:B is an interaction"
    )
    parser.add_argument("--weights", metavar="COLUMN", help="survey weights for the effects")
    parser.add_argument("--outcome", metavar="CONCEPT", help="estimate the effects on this concept, not on the topics")
    parser.add_argument("--period", help="of the views over time: day, week, month, quarter, year or a number of years")
    parser.add_argument(
        "--concept",
        "--phrase",
        action="append",
        default=[],
        metavar="WORDS",
        help='also measure a concept: a phrase, "Name=word*, a phrase, -excluded", or a file of words; may be repeated',
    )
    parser.add_argument(
        "--regroup", nargs="+", metavar="COLUMN", help="keep the topics, and compare by one or two columns"
    )
    parser.add_argument("--add", nargs="+", metavar="FILE", help="add these documents, and keep the topics and shares")
    parser.add_argument("--no-text", action="store_true", help="leave out the text, and columns that were not used")
    parser.add_argument("--graphs", action="store_true", help="fit the word graphs even where they take long")
    drawn = parser.add_mutually_exclusive_group()
    drawn.add_argument("--all-figures", action="store_true", help="also write each topic's figures as SVG and PNG")
    drawn.add_argument("--no-figures", action="store_true", help="write no SVG and PNG files")
    add_scheduler_argument(parser)


def run(arguments: argparse.Namespace) -> None:
    gc.set_threshold(100_000)  # at Python's 700, looking for cycles takes a tenth of the run
    atexit.register(gc.freeze)  # and another second while Python ends
    from crosstopic.project.store import Store
    from crosstopic.report.folder import check_folder, write_files
    from crosstopic.report.outputs import study_files, with_pictures
    from crosstopic.runtime.progress import stages
    from crosstopic.runtime.tasks import connect

    check_folder(arguments.out)
    asked = {"robustness": arguments.check, "sweep": arguments.sweep}
    parts = [part for part, is_asked in asked.items() if is_asked]
    with Store.default().scratch(), connect(arguments.scheduler) as executor, progress_bar() as progress:
        fitting, comparing, *computing, writing = stages(progress, len(parts) + 3)
        results, pieces = _fitted(arguments, fitting, executor)
        results = with_pictures(results, arguments.graphs, comparing)
        for part, stage in zip(parts, computing, strict=True):
            if getattr(results, part) is None:
                results = results.compute(part, stage, executor, pieces if part == "sweep" else None)
        figures: Any = False if arguments.no_figures else arguments.all_figures or "overall"
        files = study_files(results, not arguments.no_text, writing, figures)
        write_files(files, arguments.out)
    _summarise(results)
    if not arguments.no_figures:
        _check_fonts(results)
    if arguments.no_text:
        _list_columns(results)
    print(f"Wrote {len(files)} files to {arguments.out}. Start with report.html.")


def _fitted(arguments: argparse.Namespace, progress: Any, executor: Any) -> tuple["Results", Any]:
    """The fit, and the cache for its sweep. What does not suit its documents is refused before the slower steps."""
    from crosstopic import Results
    from crosstopic.subjects.concepts.matching import hits_of
    from crosstopic.subjects.effects.tables import effects_of
    from crosstopic.subjects.time.phrases import check_time
    from crosstopic_app.commands.given import Input

    over_time = {"period": arguments.period} if arguments.period else {}
    groups: dict[str, Any] = {
        "time": over_time,
        "model": {} if arguments.topics is None else {"n_topics": arguments.topics},
    }
    if arguments.effects:
        named = [tuple(effect.split(":")) for effect in arguments.effects]
        pairs = [names for names in named if len(names) > 1]
        groups["effects"] = {"covariates": list(dict.fromkeys(sum(named, ()))), "interactions": pairs}
    if arguments.weights:
        groups["effects"] = groups.get("effects", {}) | {"weights": arguments.weights}
    given = Input.of(arguments, **groups).with_concepts(arguments.concept, arguments.outcome)
    pieces = given.sweep_pieces() if arguments.sweep else None
    if given.earlier:
        results = given.earlier.with_settings(given.settings, progress, executor)
    else:
        results = Results.fit(given.paths, given.settings, progress, executor)
    if arguments.add:
        results = results.extend(arguments.add, progress)
    if arguments.regroup:
        results = results.repair("regroup", progress, columns=arguments.regroup)
    if results.settings.effects.covariates:
        effects_of(results.model, results.settings.effects)
    for concept in results.settings.concepts if arguments.concept else ():
        hits_of(results.counts, concept.words)
    if over_time:
        check_time(results.model, results.settings.time)
    return results, pieces


def _check_fonts(results: "Results") -> None:
    from crosstopic.drawing.static.style import font_warning

    if warning := font_warning(" ".join([*results.labels, *results.model.corpora_])):
        print(warning)


def _list_columns(results: "Results") -> None:
    from crosstopic.subjects.sharing import shared_columns

    kept, left_out = shared_columns(results.counts, results.settings)
    print(printable(f"Columns in the output: {', '.join(kept)}. Left out: {', '.join(left_out)}."))


def _summarise(results: "Results") -> None:
    from crosstopic.readers.frames import reading_warnings
    from crosstopic.subjects.corpora.tables import unit_sentence

    for warning in reading_warnings(results.collection) if results.collection else []:
        print(printable(warning))
    counts, unread = results.model.counts_, len(results.collection.skipped) if results.collection else 0
    documents, terms = counts.matrix.shape
    print(f"Documents: {documents:,}. Corpora: {len(counts.corpora)}. Terms: {terms:,}.")
    print(printable(unit_sentence(counts)))
    if left_out := unread + len(counts.dropped):
        print(f"Files or records left out: {left_out:,}. `crosstopic inspect` gives the reasons.")
    if results.graphs is None:
        print("Word graphs would take long for so much text, so there are none. Add --graphs to fit them.")
    if results.is_huge:
        print("With so many documents, the output has no project file, and the table of documents has no text.")
    for warning in results.model.warnings_:
        print(warning)

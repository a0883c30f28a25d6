"""Fit topics and word graphs, and write the tables, figures, report and project file."""

import argparse
from typing import TYPE_CHECKING, Any

from crosstopic_app.commands.common import (
    add_input_arguments,
    add_scheduler_argument,
    opened_study,
    printable,
    progress_bar,
)

if TYPE_CHECKING:
    from crosstopic.report import Results
    from crosstopic.workflow import Study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument("--topics", type=int, metavar="K", help="the number of topics (default: 10)")
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder to write; earlier output is replaced")
    parser.add_argument("--check", action="store_true", help="also check how stable the topics are, from other seeds")
    parser.add_argument("--sweep", action="store_true", help="also draw the perplexity curves")
    parser.add_argument(
        "--effects", nargs="+", metavar="COLUMN", help="also estimate how topics depend on these; A:B is an interaction"
    )
    parser.add_argument("--period", help="of the views over time: day, week, month, quarter, year or a number of years")
    parser.add_argument("--phrase", metavar="WORDS", help="also count this word or phrase over time")
    parser.add_argument(
        "--regroup", nargs="+", metavar="COLUMN", help="keep the topics, and compare by one or two columns"
    )
    parser.add_argument("--no-text", action="store_true", help="leave the full text out of the report and project file")
    parser.add_argument("--no-figures", action="store_true", help="skip the SVG and PNG files, which take longest")
    add_scheduler_argument(parser)


def run(arguments: argparse.Namespace) -> None:
    from crosstopic.report import check_folder, write_files
    from crosstopic.workflow import OPTIONAL_STEPS, connect, stages, study_files

    check_folder(arguments.out)
    with opened_study(arguments) as study, connect(arguments.scheduler) as executor, progress_bar() as progress:
        study = _as_asked(study, arguments, progress, executor)
        # What merely happens to be cached is left out, so that the same command always writes the same files.
        asked = {"graphs": True, "map": True, "chance": arguments.check, "sweep": arguments.sweep}
        steps = ["fit", *(step for step in OPTIONAL_STEPS if asked.get(step) or study.was_imported(step))]
        *computing, writing = stages(progress, len(steps) + 1)
        for step, stage in zip(steps, computing, strict=True):
            study.run(step, stage, executor)  # not kept, since each later step loads its own copy of the fit
        results = study.results(lambda step: study.run(step) if step in steps else None)
        files = study_files(study, results, not arguments.no_text, writing, figures=not arguments.no_figures)
        write_files(files, arguments.out)
    _summarise(results)
    if not arguments.no_figures:
        _check_fonts(results)
    if arguments.no_text:
        _list_columns(results)
    print(f"Wrote {len(files)} files to {arguments.out}. Start with report.html.")


def _as_asked(study: "Study", arguments: argparse.Namespace, progress: Any, executor: Any) -> "Study":
    """The study with the flags applied. What does not suit its documents is refused before the slower steps."""
    from crosstopic import analysis
    from crosstopic.workflow import Repair

    if arguments.topics is not None:
        study = study.with_options("model", n_topics=arguments.topics)
    if arguments.effects:
        named = [tuple(effect.split(":")) for effect in arguments.effects]
        pairs = [names for names in named if len(names) > 1]
        study = study.with_options("effects", covariates=list(dict.fromkeys(sum(named, ()))), interactions=pairs)
    over_time = {name: value for name in ("period", "phrase") if (value := getattr(arguments, name))}
    study = study.with_options("time", **over_time)
    if arguments.regroup:
        study = study.with_repair(
            Repair("regroup", columns=tuple(arguments.regroup)), study.run("fit", progress, executor)
        )
    if study.settings.effects.covariates:
        analysis.effects_of(study.run("fit", progress, executor), study.settings.effects)
    if over_time:
        analysis.check_time(study.run("fit", progress, executor), study.settings.time)
    return study


def _check_fonts(results: "Results") -> None:
    from crosstopic.figures import font_warning

    if warning := font_warning(" ".join([*results.labels, *results.model.corpora_])):
        print(warning)


def _list_columns(results: "Results") -> None:
    from crosstopic.report import shared_columns

    kept, left_out = shared_columns(results.counts.documents)
    print(printable(f"Columns in the output: {', '.join(kept)}. Left out: {', '.join(left_out)}."))


def _summarise(results: "Results") -> None:
    from crosstopic.analysis import unit_sentence

    counts, unread = results.model.counts_, len(results.collection.skipped) if results.collection else 0
    documents, terms = counts.matrix.shape
    print(f"Documents: {documents:,}. Corpora: {len(counts.corpora)}. Terms: {terms:,}.")
    print(printable(unit_sentence(counts)))
    if left_out := unread + len(counts.dropped):
        print(f"Files or records left out: {left_out:,}. `crosstopic inspect` gives the reasons.")
    if results._is_huge:
        print("With so many documents, the output has no project file, and the table of documents has no text.")
    for warning in results.model.warnings_:
        print(warning)

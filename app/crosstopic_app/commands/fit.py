"""Fit topics and word graphs, and write the tables, figures, report and project file."""

import argparse
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from crosstopic.progress import span
from crosstopic_app.commands.common import add_input_arguments, add_scheduler_argument, open_study, progress_bar

if TYPE_CHECKING:
    from crosstopic.report import Results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument("--topics", type=int, metavar="K", help="the number of topics (default: 10)")
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder to write; earlier output is replaced")
    parser.add_argument("--check", action="store_true", help="also check against chance, with shuffled corpus labels")
    parser.add_argument("--sweep", action="store_true", help="also draw the perplexity curves")
    parser.add_argument("--no-text", action="store_true", help="leave the full text out of the report and project file")
    parser.add_argument("--no-figures", action="store_true", help="skip the SVG and PNG files, which take longest")
    add_scheduler_argument(parser)


def run(arguments: argparse.Namespace) -> None:
    from crosstopic.report.folder import check_folder, write_files
    from crosstopic.report.outputs import output_files
    from crosstopic.tasks import connect
    from crosstopic.workflow import export_project

    check_folder(arguments.out)
    study, with_text = open_study(arguments), not arguments.no_text
    if arguments.topics is not None:
        study = study.with_settings(model=replace(study.settings.model, n_topics=arguments.topics))
    # What merely happens to be cached is left out, so that the same command always writes the same files.
    asked = {"fit": True, "graphs": True, "chance": arguments.check, "sweep": arguments.sweep}
    steps = [step for step, wanted in asked.items() if wanted or study.was_imported(step)]
    with connect(arguments.scheduler) as executor, progress_bar() as progress:
        *stages, last = (
            span(progress, *ends) for ends in pairwise(n / (len(steps) + 1) for n in range(len(steps) + 2))
        )
        done = {step: study.run(step, stage, executor) for step, stage in zip(steps, stages, strict=True)}
        results = study.results(done.get)
        files = output_files(results, with_text, last, figures=not arguments.no_figures)
        files["settings.json"] = study.settings.to_json().encode()
        files["project.crosstopic"] = export_project(study, with_text, steps)
        write_files(files, arguments.out)
    _summarise(results)
    print(f"Wrote {len(files)} files to {arguments.out}. Start with report.html.")


def _summarise(results: "Results") -> None:
    counts, unread = results.model.counts_, len(results.collection.skipped) if results.collection else 0
    documents, terms = counts.matrix.shape
    print(f"Documents: {documents:,}. Corpora: {len(counts.corpora)}. Terms: {terms:,}.")
    if left_out := unread + len(counts.dropped):
        print(f"Files or records left out: {left_out:,}. `crosstopic inspect` gives the reasons.")
    for warning in results.model.warnings_:
        print(warning)

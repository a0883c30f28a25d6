"""Compare numbers of topics by cross-validation, and draw the perplexity curves."""

import argparse
from typing import TYPE_CHECKING

from crosstopic_app.commands.common import add_input_arguments, add_scheduler_argument, progress_bar

if TYPE_CHECKING:
    import pandas as pd


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add = parser.add_argument
    add("--topics", nargs="+", metavar="K", help="numbers of topics, such as 5,10 or 4-8 (default: 3,5,10,15,20,30)")
    add("--folds", type=int, help="folds of the cross-validation (default: 3)")
    add("--models", nargs="+", metavar="MODEL", help="any of mtm, mtm-bg, lda, lda-per-corpus (default), mtm-no-edges")
    add("--measure", help="completion (default), or bound as in the paper")
    add("--estimator", help="collapsed, or variational as in the paper (default: the fit's)")
    add(
        "--out",
        default="sweep",
        metavar="DIR",
        help="the folder to write; an earlier sweep is replaced (default: sweep)",
    )
    add_scheduler_argument(parser)


def run(arguments: argparse.Namespace) -> None:
    from crosstopic.evaluation.options import parse_topic_numbers
    from crosstopic.report.folder import check_folder, write_files
    from crosstopic.report.outputs import sweep_files
    from crosstopic.runtime.tasks import connect
    from crosstopic.subjects.steps import PARTS, Work
    from crosstopic_app.commands.given import Input

    flags = {name: getattr(arguments, name) for name in ("folds", "measure", "estimator")}
    flags["n_topics"] = arguments.topics and parse_topic_numbers(" ".join(arguments.topics))
    flags["models"] = arguments.models and " ".join(arguments.models).replace(",", " ").split()
    given = {name: value for name, value in flags.items() if value is not None}
    check_folder(arguments.out)
    asked = Input.of(arguments, sweep=given)
    with connect(arguments.scheduler) as executor, progress_bar() as progress:
        counts = asked.counts(asked.collection(progress), progress)
        points = PARTS["sweep"].compute(counts, Work(asked.settings, progress, executor, asked.sweep_pieces()))
    written = write_files(sweep_files(points), arguments.out, "sweep")
    _print_results(points)
    print(f"Wrote {len(written)} files to {arguments.out}. Start with figures/perplexity_curves.png.")


def _print_results(points: "pd.DataFrame") -> None:
    from crosstopic.evaluation.verdicts import perplexity_table, verdicts

    print("Held-out perplexity, with its standard error over the folds. Lower is better.\n")
    print(perplexity_table(points).to_string(index=False), "", *verdicts(points), sep="\n")

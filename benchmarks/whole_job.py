"""From a file to the report, beside what a researcher would run instead. Every job is a whole new process."""

import os
import subprocess
import sys
import tempfile
import time

import pandas as pd

import crosstopic as ct
from crosstopic.project.jobs.worker import warm_up
from harness import arguments, machine, our_mtm, print_table, rival

WAYS = {"Report and tables": ["--no-figures"], "The default": [], "With every figure": ["--all-figures"]}
RIVALS = {"tomotopy with pyLDAvis": "tomotopy_report", "BERTopic with its plots": "bertopic_report"}


def command(args, flags: list[str]) -> dict[str, float]:
    columns = [part for name in ("text", "corpus") if (value := getattr(args, name)) for part in (f"--{name}", value)]
    with tempfile.TemporaryDirectory() as folder:
        words = ["fit", args.file, *columns, "--topics", str(args.topics), "--out", f"{folder}/results", *flags]
        began, environment = time.perf_counter(), os.environ | {"CROSSTOPIC_HOME": folder}
        process = subprocess.Popen(
            [sys.executable, "-m", "crosstopic_app", *words], env=environment, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit("crosstopic fit failed.")
        return {"Seconds": time.perf_counter() - began, "Peak MB": usage.ru_maxrss / 1e3}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--topics", type=int, default=10)
    parser.add_argument("--rivals", metavar="PYTHON", help="that of the environment which rivals.py describes")
    parser.add_argument("--repeats", type=int, default=3, help="the jobs take turns, and each figure is a median")
    parser.add_argument("--quick", action="store_true", help="only the report and tables")
    parser.add_argument("--bertopic", action="store_true", help="also BERTopic, once, which takes minutes")
    args = parser.parse_args()
    warm_up(["graphs"])  # compiles the kernels
    collection, rows, unit = ct.read(args.file, text=args.text, corpus=args.corpus), [], "Our fit alone"
    counts = ct.prepare(collection)
    for turn in range(args.repeats):
        rows += [{"Job": way, **command(args, flags)} for way, flags in list(WAYS.items())[: 1 if args.quick else None]]
        rows.append({"Job": "Our fit alone", "Seconds": our_mtm(counts, args.topics, threads=2)[1]})
        for name, job in list(RIVALS.items())[: 1 + (args.bertopic and not turn)] if args.rivals else ():
            theirs = rival(args.rivals, job, collection.documents, args.topics)
            rows.append({"Job": name, "Seconds": theirs["whole"], "Peak MB": theirs["peak"] / 1e6})
            if "seconds" in theirs:
                rows.append({"Job": (unit := "tomotopy's 1,000 sweeps alone"), "Seconds": theirs["seconds"]})
    table = pd.DataFrame(rows).groupby("Job", sort=False).median()
    print(machine(), end="\n\n")
    print_table(table.assign(**{f"Times {unit}": table["Seconds"] / table["Seconds"][unit]}).reset_index())


if __name__ == "__main__":
    main()

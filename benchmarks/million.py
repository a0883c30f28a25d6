"""A million documents made from the large file: the time and memory of a fit, or of `crosstopic fit`."""

import gzip
import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from scipy import sparse

import crosstopic as ct
from harness import arguments, in_fresh_process, load_counts, machine, our_mtm, print_table

KEPT = 0.9  # of the words of each copy, so that no two documents are the same


def thinned_copies(counts: ct.Counts, size: int) -> ct.Counts:
    random, parts = np.random.default_rng(0), []
    for first in range(0, size, len(counts.lengths)):
        part = counts.matrix[: size - first].copy()
        part.data = random.binomial(part.data, KEPT).astype(np.int32)
        part.eliminate_zeros()
        parts.append(part)
    documents = pd.DataFrame({"id": np.arange(size).astype(str), "corpus": np.resize(counts.documents["corpus"], size)})
    return ct.Counts(sparse.vstack(parts, format="csr"), counts.vocabulary, documents)


def fit(counts: ct.Counts, n_topics: int, size: int | None = None) -> np.ndarray:
    """Seconds on the clock and of the processors. Other work on the machine changes only the first."""
    counts = thinned_copies(counts, size) if size else counts
    our_mtm(counts.take(np.arange(200)), 2)  # loads the kernels
    start = time.process_time()
    return np.array([our_mtm(counts, n_topics, threads=2)[1], time.process_time() - start])


def write_thinned(documents: pd.DataFrame, size: int, path: Path) -> None:
    random, words = np.random.default_rng(0), [np.array(text.split(), object) for text in documents["text"]]
    with gzip.open(path, "wt", 1, "utf-8", newline="") as file:
        for first in range(0, size, len(words)):
            texts = [" ".join(own[random.random(len(own)) < KEPT]) for own in words[: size - first]]
            copy = documents[["corpus", "year"]].head(len(texts)).assign(text=texts)
            copy.to_csv(file, index=False, header=not first)


def whole_command(documents: pd.DataFrame, size: int, n_topics: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        write_thinned(documents, size, Path(folder, "million.csv.gz"))
        command = ["fit", "million.csv.gz", "--topics", str(n_topics), "--out", "results"]
        start, environment = time.perf_counter(), os.environ | {"CROSSTOPIC_HOME": folder}
        process, peak = psutil.Popen([sys.executable, "-m", "crosstopic_app", *command], cwd=folder, env=environment), 0
        while process.poll() is None:
            with suppress(psutil.Error):  # a helping process ended just now
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children()]))
            time.sleep(0.1)
        if process.returncode:
            sys.exit("crosstopic fit failed.")
        return f"{time.perf_counter() - start:.0f} s, {peak / 1e9:.1f} GB at peak in all its processes"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--topics", type=int, default=50)
    parser.add_argument("--size", type=int, default=1_000_000)
    parser.add_argument("--command", action="store_true", help="run the whole command, in place of the fit alone")
    args = parser.parse_args()
    counts = load_counts(args)
    print(machine(), end="\n\n")
    if args.command:
        print_table([{"From the file to the report": whole_command(counts.documents, args.size, args.topics)}])
        return
    seconds, peak = in_fresh_process(fit, counts.bare(), args.topics, args.size)
    on_clock, of_processors = seconds / fit(counts.bare(), args.topics)
    ratios = {"Against the file itself": on_clock, "The same in processor time": of_processors}
    print_table([{"Seconds": seconds[0], "Peak GB": peak / 1e9, **ratios}])


if __name__ == "__main__":
    main()

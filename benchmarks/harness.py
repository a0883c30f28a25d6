"""What the benchmarks share: arguments, the peer that times are divided by, timing, memory and tables."""

import argparse
import json
import multiprocessing
import os
import platform
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil
from threadpoolctl import threadpool_limits

import crosstopic as ct
from crosstopic.project.jobs.worker import warm_up
from crosstopic.readers import read_sources
from crosstopic.samples import SAMPLES

PEER_SWEEPS = 1000


def arguments(description: str) -> argparse.ArgumentParser:
    """A parser for a corpus file and its columns. Benchmarks add their own flags."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("file", nargs="?", help="a corpus file (default: the State of the Union demo)")
    parser.add_argument("--text", help="the text column")
    parser.add_argument("--corpus", help="the corpus column")
    return parser


def load_counts(args: argparse.Namespace) -> ct.Counts:
    """The counts of the file that `arguments` asked for, with default settings."""
    if args.file:
        return ct.prepare(ct.read(args.file, text=args.text, corpus=args.corpus))
    return demo_counts()


def demo_counts() -> ct.Counts:
    return ct.prepare(read_sources(SAMPLES["sotu"].sources(), SAMPLES["sotu"].read))


def timed(work: Callable[[], Any], threads: int = 1) -> tuple[Any, float]:
    """The result of `work` and its wall-clock seconds, with BLAS and OpenMP held to `threads`."""
    with threadpool_limits(threads):
        start = time.perf_counter()
        result = work()
        return result, time.perf_counter() - start


def in_fresh_process(function: Callable[..., Any], *args: Any) -> tuple[Any, float]:
    """The result of a top-level function, and the peak resident bytes of a new process that ran only it."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, function, *args).result()


def _with_peak(function: Callable[..., Any], *args: Any) -> tuple[Any, float]:
    result = function(*args)
    status = Path("/proc/self/status")
    if status.exists():  # on Linux, getrusage would carry over the parent's peak
        return result, 1024.0 * int(status.read_text().split("VmHWM:")[1].split()[0])
    import resource

    return result, float(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)


def rival(python: str, job: str, documents: pd.DataFrame, n_topics: int) -> dict[str, Any]:
    """What a job of `rivals.py` gives, with the seconds of its whole process as "whole"."""
    with tempfile.TemporaryDirectory() as folder:
        documents[["corpus", "text"]].to_csv(file := Path(folder) / "documents.csv", index=False)
        command, began = [python, Path(__file__).with_name("rivals.py"), job, file, str(n_topics)], time.perf_counter()
        printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return json.loads(printed.splitlines()[-1]) | {"whole": time.perf_counter() - began}


def our_mtm(
    counts: ct.Counts, n_topics: int, seed: int = 0, threads: int = 1, structure: str = "dense"
) -> tuple[ct.MTM, float]:
    """A fitted MTM and the seconds of the whole fit, its start included, once the kernels are compiled."""
    warm_up([])
    model = ct.MTM(n_topics, structure=structure, random_state=seed, n_jobs=threads)
    return timed(lambda: model.fit(counts), threads)


def tomotopy_lda(counts: ct.Counts, n_topics: int, seed: int = 0, threads: int = 1) -> tuple[np.ndarray, float]:
    """tomotopy's topics (topics, terms) after 1,000 sweeps, and the seconds of the sweeps alone.

    η is 0.2 as in our LDA, which predicts better than tomotopy's default.
    """
    import tomotopy

    model = tomotopy.LDAModel(k=n_topics, eta=0.2, seed=seed)
    for document in token_lists(counts):
        if document:
            model.add_doc(document)
    _, seconds = timed(lambda: model.train(PEER_SWEEPS, workers=threads), threads)
    seen = np.array([model.get_topic_word_dist(k, normalize=False) for k in range(n_topics)])
    return over_vocabulary(seen, list(model.used_vocabs), unseen=0.2, counts=counts), seconds


def token_lists(counts: ct.Counts) -> list[list[str]]:
    """Each document as a list of column numbers in text, for peers that take words."""
    names = np.arange(len(counts.vocabulary)).astype(str).astype(object)
    tokens = names[np.repeat(counts.matrix.indices, counts.matrix.data)]
    return [document.tolist() for document in np.split(tokens, np.cumsum(counts.lengths)[:-1])]


def over_vocabulary(weights: np.ndarray, terms: list[str], unseen: Any, counts: ct.Counts) -> np.ndarray:
    """A peer's weights over `token_lists` terms, as distributions over our columns."""
    topics = np.full((*weights.shape[:-1], len(counts.vocabulary)), unseen, float)
    topics[..., np.array(terms, int)] = weights
    return topics / topics.sum(axis=-1, keepdims=True)


def machine() -> str:
    info = Path("/proc/cpuinfo")
    names = [line for line in info.read_text().splitlines() if "model name" in line] if info.exists() else []
    processor = names[0].split(":")[1].strip() if names else platform.processor()
    memory = psutil.virtual_memory().total / 2**30
    return f"{processor}, {os.cpu_count()} cores, {memory:.0f} GiB, Python {platform.python_version()}"


def print_table(rows: list[dict[str, Any]] | pd.DataFrame) -> None:
    """Print rows as a Markdown table."""
    table = pd.DataFrame(rows)
    print("| " + " | ".join(map(str, table.columns)) + " |\n" + "|---" * table.shape[1] + "|")
    for row in table.itertuples(index=False):
        print("| " + " | ".join(map(_cell, row)) + " |")
    print(flush=True)


def _cell(value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return str(value)

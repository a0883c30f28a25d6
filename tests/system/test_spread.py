"""Long work goes to processes or to a cluster, and very many texts go to disk. No result may change by that."""

import errno
import os
import sys
import tempfile
import threading
import time
from types import ModuleType

import numpy as np
import pandas as pd
import psutil
import pytest
from scipy import sparse

import crosstopic as ct
from crosstopic.data import matrices, rows
from crosstopic.errors import Cancelled, CrosstopicError
from crosstopic.models.evidence import term_tests
from crosstopic.readers import files
from crosstopic.runtime import spread as spreading
from crosstopic.runtime.spread import spread, using
from crosstopic.samples import bundled
from crosstopic.stats import distinctive
from crosstopic.subjects.terms.tables import ranked_terms
from crosstopic.text import words

SAMPLE = sorted(bundled("sample_data").glob("*.csv"))


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(spreading, "thread_count", lambda _: 2)


def study(paths, executor=None):
    with using(executor):
        collection = ct.read(paths)
        counts = ct.prepare(collection)
        return collection, counts, term_tests(ct.MTM(3).fit(counts))


def as_if_long(monkeypatch):
    """Returns the names of the functions that are then sent away."""
    sent = set()
    for module, limits in (
        (files, {"LONG_SECONDS": 0, "BATCH_BYTES": 100_000}),
        (words, {"MANY_TEXTS": 0, "_TEXTS_AT_ONCE": 100}),
        (distinctive, {"MUCH_WORK": 0}),
    ):
        for name, value in limits.items():
            monkeypatch.setattr(module, name, value)

        def noted(function, shared, items, is_long, *more):
            sent.update([function.__name__] * is_long)
            return spread(function, shared, items, is_long, *more)

        monkeypatch.setattr(module, "spread", noted)
    return sent


def assert_same(one, other):
    for table in ("documents", "skipped", "sources"):
        pd.testing.assert_frame_equal(getattr(one[0], table), getattr(other[0], table))
    assert one[1].vocabulary == other[1].vocabulary
    assert not (one[1].matrix != other[1].matrix).nnz
    np.testing.assert_equal(*([vars(test) for test in side[2]] for side in (one, other)))


@pytest.mark.slow
def test_processes_read_and_prepare_as_one_does(monkeypatch, tmp_path):
    (broken := tmp_path / "z.pdf").write_bytes(b"%PDF-1.4 and no more")
    usual, sent = study([*SAMPLE, broken]), as_if_long(monkeypatch)
    assert_same(study([*SAMPLE, broken]), usual)
    assert (sent, len(usual[0].skipped)) == ({"_read_each", "_batch_of"}, 1)


@pytest.mark.slow
def test_a_cluster_reads_prepares_and_shuffles_as_one_process_does(monkeypatch):
    distributed = pytest.importorskip("distributed")
    usual, sent = study(SAMPLE), as_if_long(monkeypatch)
    monkeypatch.setattr(spreading, "processes", None)  # so that only the cluster can do it
    # Dask's workers would run the main script, and after a test of a page that is Streamlit's.
    monkeypatch.setitem(sys.modules, "__main__", ModuleType("__main__"))
    local = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 2, "threads_per_worker": 1}
    with distributed.LocalCluster(**local) as cluster, distributed.Client(cluster, set_as_default=False) as client:
        assert_same(study(SAMPLE, client.get_executor(pure=False)), usual)
    assert sent == {"_read_each", "_batch_of", "_tested"}


def test_results_come_in_order_and_few_items_are_taken_ahead():
    taken = []
    items = (taken.append(item) or item for item in range(50))
    results = spread(lambda shared, item: time.sleep(0.01 * (item == 0)) or shared + item, 100, items, False)
    assert (next(results), len(taken)) == (100, 5)
    assert list(results) == list(range(101, 150))


@pytest.mark.slow
def test_a_cancel_ends_the_processes_and_a_death_is_explained():
    def cancel():
        raise Cancelled("Cancelled.")

    results = spread(lambda _, seconds: time.sleep(seconds) or os.getpid(), None, [0, 600], True)
    helper = next(results)
    results.close()
    assert not psutil.pid_exists(helper)
    with pytest.raises(Cancelled):
        list(spread(lambda *_: time.sleep(600), None, range(3), True, cancel))
    with pytest.raises(CrosstopicError, match="lack of memory"):
        list(spread(lambda *_: os._exit(1), None, range(3), True))


def test_texts_on_disk_are_the_same_texts_and_leave_no_file(monkeypatch, tmp_path):
    table = ct.read(SAMPLE).documents
    table.loc[3, "text"] = table.loc[2, "text"]  # a duplicate, so that not all rows are kept
    usual = ct.prepare(table)
    monkeypatch.setattr(rows, "MOST_HELD_BYTES", 0)
    monkeypatch.setattr(rows, "_ROWS_AT_ONCE", 100)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    counts = ct.prepare(table)
    assert (len(rows._mapped), len(counts.dropped), list(tmp_path.iterdir())) == (1, 1, [])
    pd.testing.assert_frame_equal(counts.documents, usual.documents)
    ct.MTM(2).fit(counts).save(tmp_path / "model")
    pd.testing.assert_frame_equal(ct.MTM.load(tmp_path / "model").counts_.documents, usual.documents)

    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    pd.testing.assert_frame_equal(ct.prepare(table).documents, usual.documents)


@pytest.mark.parametrize("chosen", [[7, 2, 7], [], [-1], range(0, 3000, 2)])
def test_few_rows_and_many_are_taken_as_pandas_takes_them(chosen):
    texts = pd.Series([None if row == 2 else f"text {row}" for row in range(3000)], range(5, 3005), "str", "text")
    pd.testing.assert_series_equal(
        rows.take_rows(texts, list(chosen)), texts.iloc[list(chosen)], check_index_type=False
    )


def test_a_matrix_in_pieces_gives_what_scipy_gives(monkeypatch):
    monkeypatch.setattr(matrices, "_ENTRIES_AT_ONCE", 17)
    matrix = sparse.csr_matrix(np.random.default_rng(0).poisson(0.4, (40, 9)))
    assert matrices.holders(matrix).tolist() == matrix.getnnz(axis=0).tolist()
    assert matrices.occurrences(matrix).tolist() == matrix.toarray().sum(axis=0).tolist()
    pieces = [matrix[run] for run in matrices.row_runs(matrix)]
    assert len(pieces) > 3
    assert matrices.stacked(pieces, 1000, 9).toarray().tolist() == matrix.toarray().tolist()


def test_small_pieces_change_no_table(monkeypatch):
    def tables():
        model = ct.MTM(5).fit(ct.prepare(ct.read(SAMPLE)))
        return ct.analysis.subthemes(model), ranked_terms(model, 0), model.counts_.steps

    usual = tables()
    monkeypatch.setattr(matrices, "_ENTRIES_AT_ONCE", 3000)
    monkeypatch.setattr(words, "_TOKENS_AT_ONCE", 5000)
    for ours, theirs in zip(tables(), usual, strict=True):
        pd.testing.assert_frame_equal(ours, theirs)


def test_work_that_is_given_up_while_much_of_it_waits_prints_no_traceback(monkeypatch):
    faults = []
    monkeypatch.setattr(threading, "excepthook", faults.append)
    with spreading.processes(1) as pool:
        futures = [pool.submit(time.sleep, 0.01) for _ in range(50)]
        futures[0].add_done_callback(lambda _: time.sleep(1))  # holds the pool's own thread, so that room opens up
        futures[0].result()
    assert (faults, all(future.done() for future in futures)) == ([], True)

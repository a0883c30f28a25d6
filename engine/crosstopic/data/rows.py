"""Choose rows of a table of documents without copying all of its text."""

import mmap
import tempfile
import weakref
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

Table = TypeVar("Table", pd.DataFrame, pd.Series)

MOST_HELD_BYTES = 500e6  # of text
_ROWS_AT_ONCE = 20_000
_mapped = weakref.WeakSet[mmap.mmap]()


def take_rows(table: Table, rows: Any) -> Table:
    """`table.iloc[rows]`, for positions or a mask.

    A long column of text is held in pieces. Arrow joins them all before it takes even one row by its position, but
    applies a mask piece by piece. A few cells are quicker to take one by one.
    """
    rows = np.arange(len(table))[rows]
    if isinstance(table, pd.Series) and 500 * len(rows) < len(table):
        taken = pd.Series([table.array[row] for row in rows.tolist()], table.index[rows], table.dtype, table.name)
    else:
        is_taken = np.zeros(len(table), bool)
        is_taken[rows] = True
        taken = table if is_taken.all() else _masked(table, is_taken)
        taken = taken if (np.diff(rows) > 0).all() else taken.iloc[np.cumsum(is_taken)[rows] - 1]
    for texts in list(_mapped) if hasattr(mmap, "MADV_DONTNEED") else ():
        texts.madvise(mmap.MADV_DONTNEED)  # with each text that is read, the system maps its neighbours
    return taken


def _masked(table: Table, mask: np.ndarray) -> Table:
    if isinstance(table, pd.Series):
        return table[mask]
    return pd.concat([column[mask] for _, column in table.items()], axis=1)  # a DataFrame would go by positions


def keep_rows(documents: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
    """These rising rows, numbered anew. Few texts are read from now on, so very many go to a temporary file."""
    if documents["text"].nbytes > MOST_HELD_BYTES:
        with suppress(OSError):  # without room on disk, they stay in memory
            texts = _on_disk(documents["text"], rows)
            return take_rows(documents.assign(text=0), rows).reset_index(drop=True).assign(text=texts)
    return take_rows(documents, rows).reset_index(drop=True)


def _on_disk(texts: pd.Series, rows: np.ndarray) -> pd.Series:
    schema = pa.schema({"text": pa.large_string()})
    with tempfile.TemporaryFile() as file:
        with pa.ipc.new_stream(file, schema) as writer:
            for some in np.array_split(rows, 1 + len(rows) // _ROWS_AT_ONCE):
                writer.write(pa.table([pa.array(take_rows(texts, some))], schema=schema))
        file.flush()
        _mapped.add(mapped := mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    return pd.Series(pa.ipc.open_stream(pa.py_buffer(mapped)).read_all()["text"], dtype=texts.dtype)

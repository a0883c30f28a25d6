"""Choose rows of a table of documents without copying all of its text."""

from typing import Any, TypeVar

import numpy as np
import pandas as pd

Table = TypeVar("Table", pd.DataFrame, pd.Series)


def take_rows(table: Table, rows: Any) -> Table:
    """`table.iloc[rows]`, for positions or a mask.

    A long column of text is held in pieces. Arrow joins them all before it takes even one row by its position, but
    applies a mask piece by piece.
    """
    rows, is_taken = np.arange(len(table))[rows], np.zeros(len(table), bool)
    is_taken[rows] = True
    taken = table if is_taken.all() else _masked(table, is_taken)
    return taken if (np.diff(rows) > 0).all() else taken.iloc[np.cumsum(is_taken)[rows] - 1]


def _masked(table: Table, mask: np.ndarray) -> Table:
    if isinstance(table, pd.Series):
        return table[mask]
    return pd.concat([column[mask] for _, column in table.items()], axis=1)  # a DataFrame would go by positions

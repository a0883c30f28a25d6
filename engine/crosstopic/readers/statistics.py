"""Parquet, Stata and SPSS. Values come with their labels, as the program shows them."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from crosstopic.errors import InputError
from crosstopic.readers import limits
from crosstopic.readers.parquet_size import parquet_size
from crosstopic.readers.table import Table, as_typed, check_size


def read_parquet(data: bytes) -> Table:
    from pyarrow import parquet

    with _damage("Parquet"):
        file = parquet.ParquetFile(io.BytesIO(data))
        check_size(file.metadata.num_rows, file.metadata.num_columns)
        if parquet_size(data, limits.UNPACKED_BYTES) > limits.UNPACKED_BYTES:
            raise InputError(f"It unpacks to more than {limits.UNPACKED_BYTES // limits.MB:,} MB. Split it.")
        return _from_frame("Parquet", file.read().flatten().to_pandas(ignore_metadata=True))


def read_stata(data: bytes) -> Table:
    import pyreadstat

    with _damage("Stata"):
        return _from_frame("Stata", _labelled(*pyreadstat.read_dta(io.BytesIO(data))))


def read_spss(data: bytes) -> Table:
    import pyreadstat

    with _damage("SPSS"):
        return _from_frame("SPSS", _labelled(*pyreadstat.read_sav(io.BytesIO(data))))


def _labelled(frame: pd.DataFrame, about: Any) -> pd.DataFrame:
    """With value labels in place of codes. Where only some codes have one, as a scale's ends, it follows its code."""
    for name, labels in about.variable_value_labels.items():
        if frame[name].dropna().isin(labels).all():
            frame[name] = frame[name].map(labels)
        else:
            beside = {code: f"{as_typed(code)} {label}" for code, label in labels.items()}
            frame[name] = frame[name].map(beside).astype(object).fillna(frame[name].astype(object))
    return frame


@contextmanager
def _damage(format: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # each parser has its own ways to fail on foreign bytes
        raise InputError(f"This {format} file is damaged or incomplete. Save it again, or as CSV.") from error


def _from_frame(format: str, frame: pd.DataFrame) -> Table:
    check_size(*frame.shape)
    columns = {
        str(name): list(map(_cell, values.astype(object).where(values.notna(), ""))) for name, values in frame.items()
    }
    return Table(format, columns or {"text": []})


def _cell(value: object) -> str:
    return "; ".join(map(as_typed, value)) if isinstance(value, np.ndarray) else as_typed(value)

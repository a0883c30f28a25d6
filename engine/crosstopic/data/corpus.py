"""The two records that everything else passes around: texts (`Collection`) and their counts (`Counts`)."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from crosstopic.data.columns import NO_UNIT, find_column, unit_numbers
from crosstopic.data.dates import Dates, guess_time_column, read_dates
from crosstopic.data.matrices import row_runs
from crosstopic.data.ordering import corpus_order
from crosstopic.data.rows import take_rows
from crosstopic.errors import InputError


@dataclass(frozen=True, eq=False, repr=False)
class Collection:
    """What was read. Every record is a row of `documents` or of `skipped`.

    documents: id, corpus, text, then metadata. Where known, these are named title, year and doi.
    skipped: source, record, reason.
    sources: a row per file, saying how it was read.
    notes: remarks for the user, such as corpus names that were joined.
    unit, time: the columns that `Counts` will take these from, if the user named them. The unit may be "none".
    """

    documents: pd.DataFrame
    skipped: pd.DataFrame
    sources: pd.DataFrame = field(default_factory=pd.DataFrame)
    notes: list[str] = field(default_factory=list)
    unit: str | None = None
    time: str | None = None

    def __repr__(self) -> str:
        corpora = self.documents["corpus"].nunique()
        return f"<Collection: {len(self.documents)} documents, {corpora} corpora, {len(self.skipped)} skipped>"


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """How often each term occurs in each document.

    matrix: (documents, terms) CSR of whole numbers, with sorted indices.
    vocabulary: the term of each column.
    documents: the document of each row: id, corpus, then any text and metadata.
    dropped: id, corpus and reason of each document that preparing left out.
    steps: step, documents and terms after each step of preparing.
    preparation: what it takes to count new text the same way, as JSON values.
    unit: the column that names what was sampled independently, such as the speech or the author. Without one, that is
        the document, or for a passage the document that it was cut from.
    time: the column of dates. Without one, it is a column called date or year, if there is one.
    vectors: (documents, dimensions) from a sentence model or from the user. Without them, vectors come from the words.
    """

    matrix: sparse.csr_matrix
    vocabulary: list[str]
    documents: pd.DataFrame
    dropped: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["id", "corpus", "reason"]))
    steps: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["step", "documents", "terms"]))
    preparation: dict[str, Any] = field(default_factory=dict)
    unit: str | None = None
    time: str | None = None
    vectors: np.ndarray | None = None

    @classmethod
    def from_matrix(
        cls,
        X: Any,
        vocabulary: Iterable[str],
        corpus: Iterable[Any],
        metadata: Any = None,
        unit: str | Iterable[Any] | None = None,
        time: str | Iterable[Any] | None = None,
    ) -> Self:
        """Wrap a (documents, terms) matrix of counts, with a term per column and a corpus label per row.

        Every row and column is kept, in order, empty ones too. `metadata` is a table with a row per document.
        `unit` and `time` each name one of its columns, or give a value for each row.
        """
        matrix = _as_counts(X)
        terms = _as_names(vocabulary, "vocabulary", matrix.shape[1], "column")
        labels = _as_names(corpus, "corpus", matrix.shape[0], "row")
        if repeated := [term for term, times in Counter(terms).items() if times > 1]:
            raise InputError(f"vocabulary holds {repeated[0]!r} twice. Give each column its own term.")
        documents = pd.DataFrame({"id": [str(row) for row in range(len(labels))], "corpus": labels})
        columns: dict[str, Any] = {"unit": unit, "time": time}
        if metadata is not None:
            documents = _with_columns(documents, metadata, "metadata")
        for role, values in columns.items():
            if values is not None and not isinstance(values, str):
                documents = _with_columns(
                    documents, {role: list(values) if isinstance(values, Iterable) else values}, role
                )
                columns[role] = role
        columns["unit"] = None if columns["unit"] == NO_UNIT else columns["unit"]
        return cls(matrix, terms, documents, **named_columns(documents, **columns))

    @cached_property
    def corpora(self) -> list[str]:
        """The names of the corpora, in the order of every corpus axis."""
        return corpus_order(self.documents["corpus"].unique())

    @cached_property
    def corpus_index(self) -> np.ndarray:
        """(documents,) each row's place in `corpora`."""
        return pd.Index(self.corpora).get_indexer(self.documents["corpus"])

    @cached_property
    def lengths(self) -> np.ndarray:
        """(documents,) the words counted in each row."""
        runs = (self.matrix[rows].sum(axis=1, dtype=np.int64) for rows in row_runs(self.matrix))
        return np.concatenate([np.asarray(sums).ravel() for sums in runs])

    @cached_property
    def unit_index(self) -> np.ndarray:
        """(documents,) each row's unit, numbered from 0. Tests, intervals, shuffles and folds all go by these."""
        return unit_numbers(self.documents, self.unit)

    @cached_property
    def time_column(self) -> str | None:
        """The column that the dates come from, named or guessed."""
        return self.time or guess_time_column(self.documents)

    @cached_property
    def parsed_dates(self) -> Dates:
        """The dates with how exact each is. Every view over time goes by these."""
        blank = pd.Series(np.nan, index=self.documents.index)
        return read_dates(blank if self.time_column is None else self.documents[self.time_column])

    @property
    def dates(self) -> np.ndarray:
        """(documents,) each row's day, or the first of its month or year if no more is known. NaT where none is."""
        return self.parsed_dates.days

    @cached_property
    def years(self) -> np.ndarray:
        """(documents,) the year of each row's date, or NaN."""
        return np.where(np.isnat(self.dates), np.nan, self.dates.astype("datetime64[Y]").astype(int) + 1970)

    def year_name(self, row: int) -> str:
        return "" if np.isnan(self.years[row]) else f"{self.years[row]:.0f}"

    @cached_property
    def has_text(self) -> bool:
        """False for a bare matrix, and for a project file that was saved without its text."""
        return "text" in self.documents and bool(
            (self.documents["text"].notna() & (self.documents["text"] != "")).any()
        )

    def bare(self) -> "Counts":
        """All that a refit needs. It leaves the texts out, since it may travel to other machines."""
        documents = self.documents[["id", "corpus"]].assign(unit=self.unit_index)
        return Counts(self.matrix, self.vocabulary, documents, unit="unit", vectors=self.vectors)

    def holding(self, column: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows that hold a term, and its count in each. It is several times quicker than slicing the matrix."""
        entries = np.flatnonzero(self.matrix.indices == column)
        return np.searchsorted(self.matrix.indptr, entries, side="right") - 1, self.matrix.data[entries]

    def take(self, rows: np.ndarray) -> Self:
        """These rows (positions or a mask) alone, over the same vocabulary."""
        documents = take_rows(self.documents, rows).reset_index(drop=True)
        vectors = None if self.vectors is None else self.vectors[rows]
        return replace(self, matrix=self.matrix[rows], documents=documents, vectors=vectors)

    def relabel(self, corpus: Iterable[str]) -> Self:
        """The same counts with another corpus label for each row."""
        return replace(self, documents=self.documents.assign(corpus=list(corpus)))

    def matrix_over(self, vocabulary: list[str]) -> sparse.csr_matrix:
        """The matrix with the columns of another vocabulary. Terms outside it are left out."""
        if vocabulary == self.vocabulary:
            return self.matrix
        target = pd.Index(vocabulary).get_indexer(self.vocabulary)
        known = np.flatnonzero(target >= 0)
        shape = (len(self.vocabulary), len(vocabulary))
        move = sparse.csr_matrix((np.ones(len(known), np.int32), (known, target[known])), shape=shape)
        return (self.matrix @ move).sorted_indices()

    def __repr__(self) -> str:
        documents, terms = self.matrix.shape
        return f"<Counts: {documents} documents, {terms} terms, {len(self.corpora)} corpora>"


def named_columns(documents: pd.DataFrame, unit: str | None, time: str | None) -> dict[str, Any]:
    """The `unit` and `time` of a `Collection` or `Counts`, as the documents spell them. Refuses what cannot be used."""
    if unit is not None and unit != NO_UNIT:
        unit = find_column(documents, unit, "unit")
    if time is not None:
        time = find_column(documents, time, "time")
        if np.isnat(read_dates(documents[time]).days).all():
            raise InputError(
                f"The column {time!r} holds no dates. Write them as 2024-12-31 or 2024, or choose another."
            )
    return {"unit": unit, "time": time}


def _with_columns(documents: pd.DataFrame, columns: Any, name: str) -> pd.DataFrame:
    try:
        table = pd.DataFrame(columns).reset_index(drop=True).rename(columns=str)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must have a row or a value for each row of X.") from error
    if len(table) != len(documents):
        raise InputError(f"{name} has {len(table)} rows but X has {len(documents)}. Give one for each row.")
    if not table.columns.is_unique:
        raise InputError(f"{name} has two columns of one name. Rename one.")
    clashes = {own: f"{own} (column)" for own in ("id", "corpus")}
    return documents.assign(**dict(table.rename(columns=clashes).items()))


def _as_counts(X: Any) -> sparse.csr_matrix:
    try:
        matrix = sparse.csr_matrix(X, dtype=np.float64, copy=True)
    except (TypeError, ValueError) as error:
        raise InputError("X must be a matrix of numbers, with a row per document.") from error
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    values = matrix.data
    if not np.all((values > 0) & (values < 2**31) & (values == np.floor(values))):
        raise InputError("X must hold counts: whole numbers, none negative. Pass raw counts, not tf-idf.")
    return matrix.astype(np.int32)


def _as_names(values: Iterable[Any], name: str, size: int, axis: str) -> list[str]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError(f"{name} must be a list with one name for each {axis} of X.")
    listed = list(values)
    if len(listed) != size:
        raise InputError(f"{name} has {len(listed)} names but X has {size} {axis}s. Give one for each {axis}.")
    missing = np.flatnonzero(pd.Series(listed, dtype=object).isna())
    if len(missing):
        raise InputError(f"{name} has no name for {axis} {missing[0]}. Give one for each {axis}.")
    return [str(value) for value in listed]

"""A fitted model's words, arranged as the statistics need them. Each result is made once for a fit."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from crosstopic.data.corpus import Counts
from crosstopic.data.matrices import row_sums
from crosstopic.models.sizes import evidence_rows
from crosstopic.models.topic_model import TopicModel, expected_in_pieces
from crosstopic.runtime.memo import remembered
from crosstopic.runtime.threads import threads
from crosstopic.stats.attribution import attribute
from crosstopic.stats.distances import Rates
from crosstopic.stats.distinctive import Contrast, Table, contrasts
from crosstopic.stats.mix import Mix, Mixes, TopicMixes
from crosstopic.stats.units import MIN_UNITS, Cells, make_cells, membership

MIN_TERM_WORDS = 15  # rarer terms can hardly pass a test, and each test raises the bar for the others
THIN_WORDS = 100
THIN_DOCUMENTS = 5


def corpus_cells(counts: Counts) -> Cells:
    return make_cells(counts.unit_index, counts.corpus_index, counts.lengths, len(counts.corpora))


@remembered
def compared_lengths(model: TopicModel) -> np.ndarray:
    """(documents,) the words of each document that terms are compared in, and 0 for any that a sample leaves out."""
    lengths, rows = model.counts_.lengths, evidence_rows(model.counts_)
    return lengths if rows is None else lengths * np.isin(np.arange(len(lengths)), rows)


@remembered
def compared_counts(model: TopicModel) -> Counts:
    """The fit's counts, in which the rows that a sample leaves out are empty."""
    counts, compared = model.counts_, compared_lengths(model) > 0
    if np.count_nonzero(compared) == np.count_nonzero(counts.lengths):
        return counts
    return replace(
        counts, matrix=(sparse.diags(compared, dtype=counts.matrix.dtype).tocsr() @ counts.matrix).sorted_indices()
    )


@remembered
def compared_cells(model: TopicModel) -> Cells:
    counts = model.counts_
    return make_cells(counts.unit_index, counts.corpus_index, compared_lengths(model), len(counts.corpora))


@remembered
def cells_of(model: TopicModel) -> Cells:
    return corpus_cells(model.counts_)


@dataclass(frozen=True)
class Usage:
    """How much documents and corpora use each topic.

    words: (documents, topics) expected words.
    uses: (documents, topics) whether that is a tenth of the document, or at least 20 words.
    documents, units: (corpora, topics) how many use the topic.
    thin: (corpora, topics) too few words, documents or units to tell how the corpus words the topic.
    """

    words: np.ndarray
    uses: np.ndarray
    documents: np.ndarray
    units: np.ndarray
    thin: np.ndarray


@remembered
def topic_usage(model: TopicModel) -> Usage:
    model.check_fitted()
    counts, cells = model.counts_, cells_of(model)
    words, uses = np.empty(model.doc_topics_.shape), np.empty(model.doc_topics_.shape, bool)
    for rows, piece in expected_in_pieces(model.doc_topics_, counts.lengths, model.alpha_, counts.corpus_index):
        words[rows], uses[rows] = piece, piece >= np.clip(0.1 * counts.lengths[rows, None], 0.5, 20)
    corpora, using = membership(cells.group, cells.n_groups), cells.members.astype(np.int32) @ sparse.csr_matrix(uses)
    documents, units = ((corpora @ part).toarray().astype(int) for part in (using, using > 0))
    weighted = corpora @ sparse.diags(cells.weight) @ cells.members @ words
    thin = (documents < THIN_DOCUMENTS) | (units < MIN_UNITS) | (weighted < THIN_WORDS)
    return Usage(words, uses, documents, units, thin)


def few_units(model: TopicModel) -> np.ndarray:
    """(corpora,) too few documents or units to trust anything of the corpus."""
    cells = cells_of(model)
    documents = np.bincount(cells.group, cells.members.getnnz(axis=1), cells.n_groups)
    return (documents < THIN_DOCUMENTS) | (np.bincount(cells.group, minlength=cells.n_groups) < MIN_UNITS)


@remembered
def topic_counts(model: TopicModel) -> list[sparse.csr_matrix]:
    """For each topic, (documents, terms) the expected occurrences in it. Rows that are not compared are empty."""
    return attribute(compared_counts(model).matrix, model.doc_topics_, model.shared_terms_)


def wording_rates(counts: sparse.csr_matrix, cells: Cells, mixes: Mixes | None = None) -> Rates:
    """One topic's counts, over the terms that can occur in two units at all. With `mixes`, those are held fixed."""
    sizes = row_sums(counts)
    rates = replace(Rates.of(counts, sizes, cells), mix=None if mixes is None else Mix.of(mixes, sizes, cells))
    return rates.part(np.flatnonzero(rates.common * rates.sizes.sum() >= 2))


def topic_mixes(model: TopicModel) -> Mixes:
    return TopicMixes(model.doc_topics_)


@remembered
def tested_terms(model: TopicModel) -> list[np.ndarray]:
    """For each topic, the terms that it uses often enough to test."""
    return [np.flatnonzero(np.asarray(counts.sum(axis=0)).ravel() >= MIN_TERM_WORDS) for counts in topic_counts(model)]


@remembered
def term_tests(model: TopicModel, sides: tuple[int, ...] | None = None) -> list[Contrast]:
    """For each topic, each corpus against all others together. `sides` first joins corpora into groups, or with −1
    leaves them out.

    Nothing is flagged where the evidence is thin, or in a background topic, which the model words alike everywhere.
    """
    counts, side = model.counts_, np.array(sides or range(len(model.corpora_)))
    in_group = np.arange(side.max() + 1)[:, None] == side
    tables = []
    for topic, (words, terms) in enumerate(zip(topic_counts(model), tested_terms(model), strict=True)):
        tested = (in_group @ ~topic_usage(model).thin[:, topic]) & (topic < model.n_topics)
        least_words = THIN_WORDS if topic < model.n_topics else np.inf
        tables.append(Table(words, None, tested, topic_mixes(model), terms, least_words))
    with threads(model.n_jobs) as run:
        return contrasts(tables, counts.unit_index, side[counts.corpus_index], compared_lengths(model), run)


def distinctive_terms(model: TopicModel, topic: int) -> pd.DataFrame:
    """A row per corpus and tested term: corpus, term, log_ratio, low, high, significant.

    Within a corpus, the terms that it most surely says more come first. One corpus alone has no rows.
    """
    terms, result = tested_terms(model)[topic], term_tests(model)[topic]
    order = np.argsort(-result.score, axis=1, kind="stable")[:, : None if len(model.corpora_) > 1 else 0]
    columns = {
        "corpus": pd.Index(model.corpora_).repeat(order.shape[1]),
        "term": pd.Index([model.vocabulary_[term] for term in terms], dtype="str")[order.ravel()],
    }
    for name in ("log_ratio", "low", "high", "significant"):
        columns[name] = np.take_along_axis(getattr(result, name), order, 1).ravel()
    return pd.DataFrame(columns)

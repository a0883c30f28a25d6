"""A fit's topics, carried over to other counts: the same documents prepared anew, or more of them.

Nothing is searched for afresh, so a merged or seeded topic cannot drift. Known terms keep their probabilities and known
documents their weights. Only what is new is estimated, without the corpus labels, and then each corpus's wording.
"""

from collections.abc import Mapping
from contextlib import suppress

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from crosstopic.data.columns import ORIGINAL
from crosstopic.data.corpus import Counts
from crosstopic.data.matrices import row_sums
from crosstopic.errors import SettingError
from crosstopic.models.evidence import topic_usage
from crosstopic.models.fold_in import fold_in
from crosstopic.models.lda.collapsed import PRIOR
from crosstopic.models.mtm.base import FieldModel, Model
from crosstopic.models.mtm.field import Guess
from crosstopic.models.mtm.history import Repair
from crosstopic.models.mtm.regroup import (
    GroupedAlready,
    as_first_grouped,
    fit_wordings,
    for_other_corpora,
    regrouped_counts,
)
from crosstopic.models.mtm.repair import without_terms
from crosstopic.models.naming import label_words, telling_phrases, term_of_word
from crosstopic.models.neighbours import NEIGHBOURS, has_neighbours, leaning_of_new
from crosstopic.models.topic_model import expected_tokens
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.stats.attribution import attribute
from crosstopic.stats.likeness import correlation

_ROUNDS = 2
_LEAST_KNOWN = 0.2  # of the words must be terms of the earlier fit


def carried(unfitted: Model, start: FieldModel, counts: Counts, step: Repair, progress: Progress) -> Model:
    """`counts` are as before any repair. For the step "extend", they begin with the documents of `start`."""
    start.check_fitted()
    progress(0.0, "Carrying the topics on")
    counts, holds = as_first_grouped(counts), step.kind == "extend"
    removed = {counts.preparation.get("forms", {}).get(term, term) for term in start.removed_terms_}
    counts = without_terms(counts, tuple(removed)) if removed else counts
    columns = _columns(start, counts)
    n_old = len(start.doc_topics_)
    rows = np.r_[np.arange(n_old), np.full(len(counts.lengths) - n_old, -1)] if holds else _rows(start, counts, columns)
    regroupings = [] if _is_grouped_anew(start, counts, rows) else list(start.regroupings_)
    for by in regroupings:
        with suppress(GroupedAlready):
            counts = regrouped_counts(counts, by)

    named = [one for one in (unfitted.structure, unfitted.doc_topic_prior) if isinstance(one, nx.Graph | Mapping)]
    model = unfitted if all(set(one) == set(counts.corpora) for one in named) else for_other_corpora(unfitted)
    model.set_params(n_topics=start.n_topics, n_background=start.n_background, seeds=None)
    known = pd.Index(start.corpora_).get_indexer(counts.corpora)
    alpha = np.vstack([start.alpha_, start.alpha_.mean(axis=0)])[known] if holds else None
    words, terms = _pooled(start, counts, rows, columns, learns=not holds)
    # With few more documents of the same corpora, the earlier fields are the prior. That saves much time.
    is_alike = holds and counts.corpora == start.corpora_ and len(rows) < 1.5 * n_old
    guess = Guess(correlation(start.covariance_)) if is_alike else None
    fit_wordings(model, counts, words, _weights(words, start), terms, progress_between(progress, 0.2), alpha, guess)
    if holds:
        model.doc_topics_[:n_old] = start.doc_topics_
    model._record(start, step)
    model.regroupings_, model.n_added_ = regroupings, len(rows) - n_old if holds else 0
    model.shared_terms_, model.origins_ = terms, [[topic] for topic in range(len(terms))]
    model.start_, model.start_topics_, model.seed_names_ = start.start_, start.start_topics_, list(start.seed_names_)
    model.phrases_ = _phrases(model, start)
    return model


def _columns(start: FieldModel, counts: Counts) -> sparse.csr_matrix:
    """(earlier terms, terms) which term each earlier one is now, perhaps under another of its forms."""
    forms, vocabulary = counts.preparation.get("forms", {}), pd.Index(counts.vocabulary)
    places = vocabulary.get_indexer(start.vocabulary_)
    places = np.where(places >= 0, places, vocabulary.get_indexer([forms.get(term, "") for term in start.vocabulary_]))
    kept = np.flatnonzero(places >= 0)
    if _totals(counts.matrix)[np.unique(places[kept])].sum() < _LEAST_KNOWN * counts.lengths.sum():
        raise SettingError("These documents share too few terms with the topics to carry them on. Start afresh.")
    return sparse.csr_matrix((np.ones(len(kept), np.int32), (kept, places[kept])), (len(places), len(vocabulary)))


def _rows(start: FieldModel, counts: Counts, columns: sparse.csr_matrix) -> np.ndarray:
    """(documents,) the earlier row of each, or −1. An id may be a mere row number, so the words must agree too."""
    earlier = pd.Series(range(len(start.doc_topics_)), start.counts_.documents["id"])
    rows = counts.documents["id"].map(earlier[~earlier.index.duplicated()]).fillna(-1).to_numpy(int)
    before = start.counts_.matrix[np.maximum(rows, 0)] @ columns
    common = row_sums(before.minimum(counts.matrix))
    return np.where((common > 0) & (2 * common >= row_sums(before)), rows, -1)


def _is_grouped_anew(start: FieldModel, counts: Counts, rows: np.ndarray) -> bool:
    """Whether the user has chosen corpora that cut across the first ones. That choice is newer than any regrouping."""
    if ORIGINAL not in start.counts_.documents:
        return False
    first = start.counts_.documents[ORIGINAL].to_numpy()[rows[rows >= 0]]
    return bool(pd.Series(counts.corpus_index[rows >= 0]).groupby(first).nunique().max() > 1)


def _pooled(
    start: FieldModel, counts: Counts, rows: np.ndarray, columns: sparse.csr_matrix, learns: bool
) -> tuple[np.ndarray, np.ndarray]:
    """(documents, topics) expected words, and (topics, terms). With `learns`, new documents add to known terms too."""
    matrix, is_old, is_known = counts.matrix, rows >= 0, columns.getnnz(axis=0) > 0
    kept = start.shared_terms_ * (start.topic_tokens_.sum(axis=0)[:, None] + 1) @ columns
    if learns:  # a term is now said as much less often as phrases, or documents that are gone, have taken from it
        kept *= (_totals(matrix[is_old]) + 1) / (_totals(start.counts_.matrix) @ columns + 1)
    else:
        kept *= counts.lengths.sum() / start.counts_.lengths.sum()
    fresh = matrix.copy()
    fresh.data *= ~is_known[matrix.indices] | np.repeat(learns & ~is_old, np.diff(matrix.indptr))
    fresh.eliminate_zeros()

    words = np.zeros((len(rows), len(kept)))
    words[is_old] = topic_usage(start).words[rows[is_old]]
    changed = np.flatnonzero(is_old & (counts.lengths != start.counts_.lengths[rows]))
    alpha = start.alpha_.mean(axis=0, keepdims=True)
    leaning = None
    if is_old.sum() > NEIGHBOURS and not is_old.all() and has_neighbours(counts):
        new = counts.take(~is_old)
        leaning = leaning_of_new(counts.take(is_old), _weights(words[is_old], start), new.matrix, new.vectors)
    said = np.outer(kept.sum(axis=1) / kept.sum(), _totals(fresh) * ~is_known)  # at first, new terms tell nothing
    for _ in range(_ROUNDS):
        terms = _normalised(kept + said + PRIOR * ~is_known)
        weights = fold_in(matrix[~is_old], np.zeros(np.count_nonzero(~is_old), int), terms[None], alpha, leaning)
        words[~is_old] = expected_tokens(weights, counts.lengths[~is_old], alpha)
        said = np.array([_totals(own) for own in attribute(fresh, _weights(words, start), terms)])
    terms = _normalised(kept + said + PRIOR * ~is_known)
    if len(changed):
        shares = np.column_stack(
            list(map(row_sums, attribute(matrix[changed], _weights(words[changed], start), terms)))
        )
        words[changed] = _normalised(shares + 1e-9) * counts.lengths[changed, None]
    return words, terms


def _phrases(model: FieldModel, start: FieldModel) -> list[list[str]]:
    """A label stays, unless one of its words is no longer counted."""
    gone = term_of_word(start).keys() - term_of_word(model).keys()
    earlier = dict(enumerate(start.phrases_))
    stale = [k for k in range(len(model.origins_)) if k not in earlier or gone & label_words(earlier[k])]
    phrases = earlier | dict(zip(stale, telling_phrases(model, stale), strict=True))
    return [phrases[topic] for topic in sorted(phrases)]


def _weights(words: np.ndarray, start: FieldModel) -> np.ndarray:
    return _normalised(words + start.alpha_.mean(axis=0))


def _normalised(rows: np.ndarray) -> np.ndarray:
    return rows / rows.sum(axis=1, keepdims=True)


def _totals(matrix: sparse.csr_matrix) -> np.ndarray:
    return np.bincount(matrix.indices, matrix.data, matrix.shape[1])

"""The same topics over other corpora. Each document keeps its topics, and only the wordings are fitted again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.base import clone

from crosstopic.data.columns import ORIGINAL, find_column
from crosstopic.data.corpus import Counts
from crosstopic.errors import SettingError
from crosstopic.models.evidence import topic_usage
from crosstopic.models.mtm.base import FieldModel, Model
from crosstopic.models.mtm.field import Guess
from crosstopic.readers.grouping import join_spellings
from crosstopic.runtime.progress import Progress
from crosstopic.runtime.threads import threads
from crosstopic.text.documents import TooManyCorpora, check_corpora
from crosstopic.text.options import MAX_CORPORA

_KEPT = ("shared_terms_", "start_", "start_topics_", "seed_names_", "phrases_", "software_")


class GroupedAlready(SettingError):
    """The columns give the present corpora."""


def regrouped_counts(counts: Counts, columns: Sequence[str]) -> Counts:
    """Refuses columns that give too many corpora, or only the present ones."""
    documents = counts.documents
    parts = [_labels(documents[find_column(documents, name, "corpora")]) for name in dict.fromkeys(columns)]
    labels, named = parts[0].str.cat(parts[1:], sep=" · ") if parts[1:] else parts[0], " and ".join(columns)
    try:
        check_corpora(labels)
    except TooManyCorpora as error:
        raise SettingError(
            f"By {named} there would be {labels.nunique():,} corpora for {len(labels):,} documents, and at most "
            f"{MAX_CORPORA} can be compared. Choose a column with fewer values."
        ) from error
    if labels.tolist() == documents["corpus"].tolist():
        raise GroupedAlready(f"The documents are grouped by {named} already. Choose another column.")
    kept = documents.assign(**{ORIGINAL: documents.get(ORIGINAL, documents["corpus"])})
    return replace(counts, documents=kept).relabel(labels)


def as_first_grouped(counts: Counts) -> Counts:
    if ORIGINAL not in counts.documents:
        return counts
    return replace(counts, documents=counts.documents.drop(columns=ORIGINAL)).relabel(counts.documents[ORIGINAL])


def _labels(column: pd.Series) -> pd.Series:
    text = column.astype("str").fillna("").str.strip()
    if pd.api.types.is_float_dtype(column):
        text = text.str.removesuffix(".0")
    return pd.Series(join_spellings(text.mask(text == "", "(blank)").tolist())[0], dtype="str")


def regrouped(model: Model, columns: Sequence[str], progress: Progress) -> Model:
    counts, result = regrouped_counts(model.counts_, columns), for_other_corpora(model)
    fit_wordings(result, counts, topic_usage(model).words, model.doc_topics_, model.shared_terms_, progress)
    for name in _KEPT:
        setattr(result, name, getattr(model, name))
    result.origins_ = [[topic] for topic in range(len(model.shared_terms_))]
    return result


def for_other_corpora(model: Model) -> Model:
    """An unfitted copy, without the settings that may name the model's corpora."""
    result = clone(model).set_params(seeds=None)
    if isinstance(model.doc_topic_prior, Mapping):
        result.set_params(doc_topic_prior=float(model.alpha_.mean()))
    return result if isinstance(model.structure, str) else result.set_params(structure="dense")


def fit_wordings(
    model: FieldModel,
    counts: Counts,
    words: np.ndarray,
    doc_topics: np.ndarray,
    terms: np.ndarray,
    progress: Progress,
    alpha: np.ndarray | None = None,
    guess: Guess | None = None,
) -> None:
    """Give an unfitted model these pooled topics, and fit only each corpus's wording of them.

    words, doc_topics: (documents, topics) expected words, and proportions. terms: (topics, terms).
    alpha: (corpora, topics), in place of the model's own. guess: at the fields, if there is one already.
    """
    model.cost(counts)
    problem = replace(model._problem(counts, doc_topics, terms, guess), holds_documents=True)
    problem = problem if alpha is None else replace(problem, alpha=alpha)
    with threads(model.n_jobs) as run:
        fit, field = model._fit_fields(counts, problem, run, progress)
    weights = words + problem.alpha[counts.corpus_index]
    weights /= weights.sum(axis=1, keepdims=True)
    model._keep(counts, replace(fit, doc_topics=weights, alpha=problem.alpha))
    model._keep_field(field, np.arange(model.n_topics))

"""The same topics over other corpora. Each document keeps its topics, and only the wordings are fitted again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from sklearn.base import clone

from crosstopic.data.columns import find_column
from crosstopic.data.corpus import Counts
from crosstopic.errors import SettingError
from crosstopic.models.evidence import topic_usage
from crosstopic.readers.grouping import join_spellings
from crosstopic.runtime.progress import Progress
from crosstopic.runtime.threads import threads
from crosstopic.text.documents import TooManyCorpora, check_corpora
from crosstopic.text.options import MAX_CORPORA

if TYPE_CHECKING:
    from crosstopic.models.mtm.model import MTM

ORIGINAL = "original corpus"
"""The column that keeps the corpora which the topics were fitted to."""

_KEPT = ("shared_terms_", "start_", "start_topics_", "seed_names_", "phrases_")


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
        raise SettingError(f"The documents are grouped by {named} already. Choose another column.")
    kept = documents.assign(**{ORIGINAL: documents.get(ORIGINAL, documents["corpus"])})
    return replace(counts, documents=kept).relabel(labels)


def _labels(column: pd.Series) -> pd.Series:
    text = column.astype("str").fillna("").str.strip()
    if pd.api.types.is_float_dtype(column):
        text = text.str.removesuffix(".0")
    return pd.Series(join_spellings(text.mask(text == "", "(blank)").tolist())[0], dtype="str")


def regrouped(model: "MTM", columns: Sequence[str], progress: Progress) -> "MTM":
    counts, result = regrouped_counts(model.counts_, columns), clone(model).set_params(seeds=None)
    # These two may name the old corpora.
    if isinstance(model.doc_topic_prior, Mapping):
        result.set_params(doc_topic_prior=float(model.alpha_.mean()))
    if not isinstance(model.structure, str):
        result.set_params(structure="dense")
    result._cost(counts)
    problem = replace(result._problem(counts, model.doc_topics_, model.shared_terms_), holds_documents=True)
    with threads(model.n_jobs) as run:
        fit, field = result._estimator().fit(counts, problem, run, progress)
    doc_topics = topic_usage(model).words + problem.alpha[counts.corpus_index]
    doc_topics /= doc_topics.sum(axis=1, keepdims=True)
    result._keep(counts, replace(fit, doc_topics=doc_topics, alpha=problem.alpha))
    result._keep_field(field, np.arange(model.n_topics))
    for name in _KEPT:
        setattr(result, name, getattr(model, name))
    result.origins_ = [[topic] for topic in range(len(model.shared_terms_))]
    return result

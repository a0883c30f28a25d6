"""The list of topics, and each document's weights."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from crosstopic.data.full_text import short_texts
from crosstopic.models.mtm.model import MTM
from crosstopic.subjects.results import Results
from crosstopic.subjects.topics.labels import is_background, key_terms, topic_labels

_FEW_WORDS = 5


def overall_shares(model: MTM) -> pd.Series:
    """Each topic's share of all words."""
    model.check_fitted()
    return pd.Series(model.topic_tokens_.sum(axis=0) / model.topic_tokens_.sum())


def topic_summary(model: MTM, labels: Sequence[str] | None = None, stability: np.ndarray | None = None) -> pd.DataFrame:
    """A row per topic: topic, label, share (of all words), background, terms, and any stability."""
    shares = overall_shares(model)
    topics = range(len(shares))
    frame = pd.DataFrame(
        {
            "topic": topics,
            "label": labels or topic_labels(model),
            "share": shares,
            "background": [is_background(model, topic) for topic in topics],
            "terms": [", ".join(terms) for terms in key_terms(model, 10)],
        }
    )
    return frame if stability is None else frame.assign(stability=stability)


def topic_table(results: Results) -> pd.DataFrame:
    table = topic_summary(results.model, results.labels, results.stability)
    table["note"] = [results.notes.get(topic, "") for topic in table["topic"]]
    return table.assign(hidden=table["topic"].isin(list(results.hidden)))


def document_topics(results: Results, full_text: bool = True) -> pd.DataFrame:
    """Each document's own columns, its topic weights, and last its text."""
    results = results if full_text else results.without_text()
    documents, weights = results.counts.documents.reset_index(drop=True), results.model.doc_topics_
    names = [
        f"topic_{k}: {results.names[k]}" if results.names.get(k) else f"topic_{k}" for k in range(weights.shape[1])
    ]
    fitted = pd.DataFrame(weights, columns=names, copy=False)
    if not full_text:  # exact weights, beside the topics, would tell which few words gave them
        short = short_texts(results.counts)
        fitted = pd.DataFrame(np.where(short[:, None], weights.round(2), weights), columns=names)
        fitted[results.counts.lengths < _FEW_WORDS] = np.nan
    fitted.insert(0, "main_topic", pd.Series(weights.argmax(axis=1), dtype="Int64").mask(results.counts.lengths == 0))
    fitted.insert(0, "counted_words", results.counts.lengths)
    own = documents.drop(columns="text", errors="ignore")
    own = own.rename(columns={name: f"{name} (input)" for name in fitted})
    return pd.concat([own, fitted, documents.filter(["text"] if full_text and not results.is_huge else [])], axis=1)

"""A lost fit, made again from its outline: the probabilities that its topics gave to their leading terms.

Those hold most of each topic, and are kept as they are. So every topic keeps its number, and a merged or seeded one
cannot drift as it would in a refit. Only the rarer terms, the documents' weights and the wordings are estimated.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from crosstopic.data.corpus import Counts
from crosstopic.models.fold_in import fold_in
from crosstopic.models.lda.collapsed import PRIOR
from crosstopic.models.mtm.base import Model
from crosstopic.models.mtm.history import Repair
from crosstopic.models.mtm.regroup import fit_wordings, for_other_corpora, regrouped_counts
from crosstopic.models.mtm.repair import closing_gaps, without_terms
from crosstopic.models.naming import telling_phrases
from crosstopic.models.topic_model import expected_tokens
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.stats.attribution import attribute

_ROUNDS = 3


def rebuilt(
    unfitted: Model,
    counts: Counts,
    repairs: Sequence[Repair],
    outline: np.ndarray,
    outline_terms: list[str],
    progress: Progress,
) -> Model:
    """`unfitted` and `counts` are as before the repairs. outline: (topics, outline terms), after them."""
    model, (seed_names, n_topics) = unfitted, _after(repairs, unfitted.n_topics, unfitted.n_background)
    for repair in repairs:
        if repair.kind == "regroup":
            counts, model = regrouped_counts(counts, repair.columns), for_other_corpora(model)
        elif repair.kind == "remove":
            counts = without_terms(counts, repair.words)
    model.set_params(n_topics=n_topics, n_background=len(outline) - n_topics)
    alpha = np.full((1, len(outline)), model._priors(counts).mean())

    places = pd.Index(counts.vocabulary).get_indexer(outline_terms)
    known = np.zeros((len(outline), len(counts.vocabulary)))
    known[:, places[places >= 0]] = outline[:, places >= 0]
    is_rare, rest = ~known.any(axis=0), np.maximum(1 - known.sum(axis=1, keepdims=True), 1e-6)
    said = np.asarray(counts.matrix.sum(axis=0), float)
    for done in range(_ROUNDS):
        progress(0.4 * done / _ROUNDS, "Rebuilding the topics")
        rare = (said + PRIOR) * is_rare
        terms = known + rest * rare / np.maximum(rare.sum(axis=1, keepdims=True), PRIOR)
        terms /= terms.sum(axis=1, keepdims=True)
        doc_topics = fold_in(counts.matrix, np.zeros(len(counts.lengths), int), terms[None], alpha)
        said = np.vstack([np.asarray(words.sum(axis=0)) for words in attribute(counts.matrix, doc_topics, terms)])

    words = expected_tokens(doc_topics, counts.lengths, alpha)
    fit_wordings(model, counts, words, doc_topics, terms, progress_between(progress, 0.4))
    model.shared_terms_, model.start_, model.start_topics_ = terms, "outline", np.arange(len(terms))
    model.seed_names_, model.repairs_, model.origins_ = seed_names, [], []
    for repair in repairs:
        model._record(model, repair)
    model.phrases_ = telling_phrases(model, range(len(terms)))
    return model


def _after(repairs: Sequence[Repair], n_topics: int, n_background: int) -> tuple[list[str], int]:
    """Each topic's seeded name once the repairs are made, and how many are not background topics."""
    names = [""] * (n_topics + n_background)
    for repair in repairs:
        if repair.kind in ("split", "seed", "gather"):
            names.insert(n_topics, repair.name)
            n_topics += 1
        elif repair.kind in ("merge", "drop"):
            names[repair.topics[0]] = next(filter(None, (names[topic] for topic in repair.topics)), "")
            gone = repair.topics[repair.kind == "merge" :]
            names, n_topics = closing_gaps(names, gone, n_topics), n_topics - sum(topic < n_topics for topic in gone)
    return names, n_topics

"""Repairs of a fitted MTM. Only touched topics are fitted again, to their own words, so the others stay as they are."""

from dataclasses import replace
from itertools import combinations
from typing import TypeVar

import numpy as np
from sklearn.base import clone

from crosstopic.data.corpus import Counts
from crosstopic.errors import SettingError
from crosstopic.models.mtm import pooling
from crosstopic.models.mtm.base import FieldModel, Model
from crosstopic.models.mtm.field import Field, Problem
from crosstopic.models.mtm.history import CARRIED, Repair
from crosstopic.models.mtm.pooling import Pooled
from crosstopic.models.mtm.regroup import regrouped, regrouped_counts
from crosstopic.models.naming import label_words, telling_phrases
from crosstopic.models.options import MAX_TOPICS
from crosstopic.models.seeds import Seeds, term_columns
from crosstopic.models.topic_model import TopicFit, relevant_terms
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.runtime.threads import ThreadMap, threads

T = TypeVar("T")

LEAST_TO_SPLIT = 10  # documents
_ABOUT_TERMS, _RECOGNISED_AMONG = 3, 10


def checked(model: FieldModel, repair: Repair) -> Repair:
    """The repair as the history will keep it. Refuses one that is impossible, before any work is done."""
    model.check_fitted()
    if repair.kind in CARRIED:
        raise SettingError("That step needs other documents or settings. Use extend or with_settings.")
    if repair.kind == "regroup":
        regrouped_counts(model.counts_, repair.columns)
        return repair
    for topic in repair.topics:
        model.check_topic(topic)
    leading = [[model.vocabulary_[term] for term in terms] for terms in relevant_terms(model, _RECOGNISED_AMONG)]
    for topic, about in zip(repair.topics, repair.about, strict=False):
        if 2 * len(set(about) & set(leading[topic])) <= len(about):
            raise SettingError(
                f"The settings say that you {repair.describe()}, but topic {topic} is now about "
                f"{', '.join(leading[topic][:_ABOUT_TERMS])}. Use the same files, seed and number of topics as then, "
                "or delete the repairs from the settings file."
            )
    topics = tuple(sorted({int(topic) for topic in repair.topics}))
    words = tuple(model.vocabulary_[column] for column in term_columns(model.counts_, repair.words))
    about_now = tuple(tuple(leading[topic][:_ABOUT_TERMS]) for topic in topics)
    repair = Repair(repair.kind, topics, about_now, repair.name.strip(), words, rows=tuple(sorted(set(repair.rows))))
    if reason := _obstacle(model, repair):
        raise SettingError(reason)
    return repair


def _obstacle(model: FieldModel, repair: Repair) -> str | None:
    kind, topics = repair.kind, repair.topics
    if kind in ("merge", "split") and topics[-1] >= model.n_topics:
        return f"Topic {topics[-1]} is a background topic, which can only be dropped. Choose another."
    if kind == "drop" and model.n_topics == 1 and topics == (0,):
        return "Topic 0 is the last topic, so it cannot be dropped. Split it, or fit again with more topics."
    if kind == "split" and (held := len(pooling.core_documents(model, topics[0]))) < LEAST_TO_SPLIT:
        return (
            f"Topic {topics[0]} is a main theme of too few documents to split: {held}, where {LEAST_TO_SPLIT} are "
            "needed. Merge or drop it instead."
        )
    most = min(MAX_TOPICS, int(np.count_nonzero(model.counts_.lengths)))
    if repair.rows and not 0 <= repair.rows[0] <= repair.rows[-1] < len(model.doc_topics_):
        return f"Give rows from 0 to {len(model.doc_topics_) - 1}, or use the same files as when the topic was made."
    if kind in ("split", "seed", "gather") and len(model.shared_terms_) >= most:
        return f"These documents can have at most {most} topics. Merge or drop one first."
    if repair.name and repair.name in model.seed_names_:
        return f"A topic was made as “{repair.name}” already. Choose another name."
    if kind == "remove" and len(model.vocabulary_) - len(repair.words) < 2:
        return "That would leave fewer than two terms. Remove fewer."
    return None


def repaired(model: Model, repair: Repair, progress: Progress | None = None) -> Model:
    """A new fitted model. The one given is left as it was."""
    repair = checked(model, repair)
    if repair.kind == "regroup":
        result = regrouped(model, repair.columns, progress_between(progress))
        result._record(model, repair)
        return result
    counts = without_terms(model.counts_, repair.words) if repair.kind == "remove" else model.counts_
    with threads(model.n_jobs) as run:
        topics = _new_topics(model, repair, counts, run, progress_between(progress, 0, 0.4))
        dropped_background = repair.kind == "drop" and repair.topics[0] >= model.n_topics
        n_background = model.n_background - dropped_background
        result = clone(model).set_params(n_topics=len(topics) - n_background, n_background=n_background)
        _word(result, model, counts, topics, run, progress_between(progress, 0.4))
    _name(result, model, repair, topics)
    return result


def adjusted(model: Model, seeds: Seeds, n_topics: int, progress: Progress) -> Model:
    """With a topic for each seed, as the app would add it, and then split or merged until there are `n_topics`.

    Seeds that only start a topic off do not hold it: a rare theme soon gives way to a common one.
    """
    for name, words in (seeds or {}).items():
        if name.strip() not in model.seed_names_:
            model = repaired(model, Repair("seed", name=name, words=tuple(words)), progress)
    while model.n_topics > n_topics:
        model = repaired(model, _making_room(model), progress)
    while model.n_topics < n_topics:
        sizes = model.topic_tokens_.sum(axis=0)
        largest = max(range(model.n_topics), key=lambda topic: (not model.seed_names_[topic], sizes[topic]))
        model = repaired(model, Repair("split", (largest,)), progress)
    return model


def _making_room(model: FieldModel) -> Repair:
    """Merge the two unseeded topics that are most alike, or drop the only one."""
    free, terms = [topic for topic in range(model.n_topics) if not model.seed_names_[topic]], model.shared_terms_
    if not free:
        raise SettingError(f"All {model.n_topics} topics are seeded. Raise n_topics, or drop some first.")
    if len(free) == 1:
        return Repair("drop", tuple(free))
    return Repair("merge", max(combinations(free, 2), key=lambda pair: np.minimum(*terms[list(pair)]).sum()))


def _new_topics(model: FieldModel, repair: Repair, counts: Counts, run: ThreadMap, progress: Progress) -> list[Pooled]:
    """The new topics in order. A new one comes after the others, and the last fills a gap: so few numbers change."""
    topics, end = pooling.pooled_topics(model), model.n_topics
    if repair.kind == "merge":
        topics[repair.topics[0]] = pooling.merged([topics[topic] for topic in repair.topics])
        return closing_gaps(topics, repair.topics[1:], end)
    if repair.kind == "drop":
        return pooling.sharing_out(model, topics[repair.topics[0]], closing_gaps(topics, repair.topics, end))
    if repair.kind == "split":
        topics[repair.topics[0]], added = pooling.halves(model, topics, repair.topics[0], run, progress)
    elif repair.kind == "seed":
        *topics, added = pooling.with_seeded(model, topics, term_columns(counts, repair.words))
    elif repair.kind == "gather":
        *topics, added = pooling.with_gathered(model, topics, np.array(repair.rows))
    else:
        kept, left = (
            np.isin(model.vocabulary_, repair.words, invert=True),
            counts.lengths / np.maximum(model.counts_.lengths, 1),
        )
        return [Pooled(one.words * left, one.terms[kept] / one.terms[kept].sum(), one.origins) for one in topics]
    return [*topics[:end], added, *topics[end:]]


def closing_gaps(topics: list[T], gone: tuple[int, ...], n_fields: int) -> list[T]:
    fields = topics[:n_fields]
    for gap in sorted((topic for topic in gone if topic < n_fields), reverse=True):
        fields[gap] = fields[-1]
        fields.pop()
    return fields + [topics[topic] for topic in range(n_fields, len(topics)) if topic not in gone]


def without_terms(counts: Counts, terms: tuple[str, ...]) -> Counts:
    vocabulary = [term for term in counts.vocabulary if term not in terms]
    return replace(counts, matrix=counts.matrix_over(vocabulary), vocabulary=vocabulary)


def _word(
    result: FieldModel, model: FieldModel, counts: Counts, topics: list[Pooled], run: ThreadMap, progress: Progress
) -> None:
    """Give `result` each corpus's wording and the fields: those of the fit in hand, and fitted ones for new topics."""
    sources = np.array([topic.origins[0] if topic.origins else 0 for topic in topics])
    pooled, alpha = np.array([topic.terms for topic in topics]), model.alpha_[:, sources]
    doc_topics = np.column_stack([topic.words for topic in topics]) + alpha[counts.corpus_index]
    doc_topics /= doc_topics.sum(axis=1, keepdims=True)
    columns = np.isin(model.vocabulary_, counts.vocabulary)
    # Each corpus departs from the pooled topic as it did before.
    wording = model.topic_terms_[:, sources][..., columns] * (
        pooled / np.maximum(model.shared_terms_[sources][:, columns], 1e-300)
    )
    fields = sources[: result.n_topics]
    field, converged = (
        Field(model.precision_[fields], model.posterior_covariance_[fields], model.edges_[0]),
        model.converged_,
    )
    if new := [place for place, topic in enumerate(topics) if topic.is_new]:
        guess = result._guess(counts, doc_topics, pooled)
        problem = Problem(
            doc_topics[:, new] / doc_topics[:, new].sum(axis=1, keepdims=True),
            pooled[new],
            n_fields=len(new),
            alpha=alpha[:, new],
            edges=field.edges,
            learn_edges=False,
            guess=replace(guess, likeness=guess.likeness[new]),
        )
        own = replace(counts, matrix=pooling.drawn_words(counts.matrix, topics, new, model.random_state))
        if own.matrix.nnz == 0:
            raise SettingError("The new topic would hold no words. Choose other topics, or commoner words.")
        fit, fitted = model._fit_fields(own, problem, run, progress)
        wording[:, new], converged = fit.topic_terms, converged and fit.converged
        field.precision[new], field.posterior_covariance[new] = fitted.precision, fitted.posterior_covariance
    wording /= wording.sum(axis=2, keepdims=True)
    result._keep(counts, TopicFit(wording, doc_topics, alpha, model.trace_, converged))
    result._keep_field(field, np.arange(result.n_topics))
    result.start_, result.start_topics_ = (
        model.start_,
        np.where([bool(one.origins) for one in topics], model.start_topics_[sources], -1),
    )


def _name(result: FieldModel, model: FieldModel, repair: Repair, topics: list[Pooled]) -> None:
    """Record the repair, and carry the labels."""
    result.software_, result.field_prior_ = model.software_, model.field_prior_
    result.origins_ = [list(topic.origins) for topic in topics]
    result._record(model, repair)
    earlier, names = dict(enumerate(model.seed_names_)), list[str]()
    for topic in topics:
        name = next(filter(None, map(earlier.get, topic.origins)), "") if topic.origins else repair.name
        names.append("" if name in names else name)  # of two halves, the larger keeps it
    result.seed_names_ = names
    result.seeds = None  # a clone is an ordinary fit with this many topics, to which stability compares this one
    renamed = [place for place, topic in enumerate(topics) if topic.is_new or not _label_holds(model, topic, repair)]
    phrases = dict(zip(renamed, telling_phrases(result, renamed), strict=True))
    result.phrases_ = [phrases.get(place) or model.phrases_[topic.origins[0]] for place, topic in enumerate(topics)]


def _label_holds(model: FieldModel, topic: Pooled, repair: Repair) -> bool:
    if not model.phrases_:
        return False
    forms, phrases = model.counts_.preparation.get("forms", {}), model.phrases_[topic.origins[0]]
    return not any(forms.get(word, word) in repair.words for word in label_words(phrases))

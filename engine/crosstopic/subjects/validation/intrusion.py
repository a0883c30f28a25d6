"""Questions that people can answer only if the topics make sense, and how well they answered."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

import numpy as np
import pandas as pd
from scipy import special

from crosstopic.data.full_text import LEAST_DOCUMENTS
from crosstopic.data.matrices import holders
from crosstopic.errors import InputError, check_integer
from crosstopic.models.mtm.model import MTM
from crosstopic.models.topic_model import relevant_terms
from crosstopic.stats.shares import Z_95, wilson
from crosstopic.stats.shuffles import discoveries
from crosstopic.storage.records import digest
from crosstopic.subjects.topics.labels import topic_labels
from crosstopic.subjects.validation.tasks import Question, TaskSet, fingerprint

KINDS = {"word": "Word intrusion", "topic": "Topic intrusion", "label": "Label check"}
PROMPTS = {
    "word": "Which word does not belong with the others?",
    "topic": "Which group of words has least to do with this text?",
    "label": "Which label suits this text best?",
}
_TERMS = 8  # that stand for a topic
_WORDS, _OPTIONS = 5, 4
_PRESENT = 0.08  # a topic's weight in a document, for a reader to find it there


def intrusion_tasks(
    model: MTM, random_state: int = 0, per_topic: int = 3, labels: Sequence[str] | None = None
) -> pd.DataFrame:
    """Word intrusion and topic intrusion (Chang et al., 2009), and a check of the labels, in random order.

    Parameters
    ----------
    per_topic : int
        Tasks of each kind. Without the documents' text there is word intrusion alone.
    labels : list of str, optional
        Your name for each topic.

    Returns
    -------
    DataFrame
        kind ("word", "topic" or "label"), topic, question, text, options, and answer, which is the place of the right
        option, from 0. Show a coder only the question, the text and the options.
    """
    table = as_table(questions(model, random_state, per_topic, labels))
    texts = model.counts_.documents.get("text")
    table.insert(2, "question", table["kind"].map(PROMPTS))
    table.insert(3, "text", ["" if row < 0 or texts is None else texts.iloc[row] for row in table.pop("row")])
    return table


def as_table(asked: Sequence[Question]) -> pd.DataFrame:
    return pd.DataFrame(map(asdict, asked)).assign(options=[list(one.options) for one in asked])


def topic_tasks(model: MTM, labels: Sequence[str], topics: Sequence[int], seed: int = 0) -> TaskSet:
    asked = tuple(one for one in questions(model, seed, 3, labels) if one.topic in topics)
    return TaskSet(digest(fingerprint(model), list(map(asdict, asked)))[:10], fingerprint(model), questions=asked)


def questions(model: MTM, seed: int, per_topic: int, labels: Sequence[str] | None) -> list[Question]:
    model.check_fitted()
    check_integer("random_state", seed, 0)
    check_integer("per_topic", per_topic, 1, 100)
    if len(model.shared_terms_) < 2:
        raise InputError("An intruder comes from another topic, so these tasks need two or more. Fit more topics.")
    random, spread = np.random.default_rng(seed), holders(model.counts_.matrix)
    leading = [terms[spread[terms] >= LEAST_DOCUMENTS][:_TERMS] for terms in relevant_terms(model, 3 * _TERMS)]
    labels, asked = labels or topic_labels(model, numbered=False), []
    groups = [", ".join(model.vocabulary_[term] for term in terms) for terms in leading]
    for topic in range(model.n_topics):
        found = list(_word_intrusion(model, topic, leading, per_topic, random))
        if model.counts_.has_text:
            found += _of_documents(model, topic, groups, labels, per_topic, random)
        for kind, row, right, others in found:
            options = random.permutation(list(dict.fromkeys([right, *others]))).tolist()
            asked += [Question(kind, topic, int(row), tuple(options), options.index(right))] * (len(options) > 1)
    if not asked:
        raise InputError("These topics have too few terms to ask about. Add documents, or fit fewer topics.")
    return [asked[place] for place in random.permutation(len(asked))]


_Draft = tuple[str, int, str, list[str]]  # kind, row, the right option, and the others


def _word_intrusion(
    model: MTM, topic: int, leading: list[np.ndarray], n: int, random: np.random.Generator
) -> Iterator[_Draft]:
    """The intruder leads another topic, so that it is no rare word, and is among the unlikeliest in this one."""
    others = np.setdiff1d(np.concatenate(leading), leading[topic])
    others = others[np.argsort(model.shared_terms_[topic, others], kind="stable")][: max(len(others) // 2, n)]
    for intruder in random.permutation(others)[: n * (len(leading[topic]) > 2)]:
        own = random.permutation(leading[topic])[:_WORDS]
        yield "word", -1, model.vocabulary_[intruder], [model.vocabulary_[term] for term in own]


def _of_documents(
    model: MTM, topic: int, groups: list[str], labels: Sequence[str], n: int, random: np.random.Generator
) -> Iterator[_Draft]:
    weights = model.doc_topics_
    rows = random.permutation(np.flatnonzero((weights.argmax(axis=1) == topic) & (model.counts_.lengths > 0)))[:200]
    present = np.minimum((weights[rows] >= _PRESENT).sum(axis=1), min(_OPTIONS, weights.shape[1]) - 1).clip(1)
    mixed = np.argsort(-present, kind="stable")[:n]  # a reader cannot tell an absent topic from the intruder
    for row, n_own in zip(rows[mixed], present[mixed], strict=True):
        order = np.argsort(-weights[row], kind="stable")
        yield (
            "topic",
            row,
            groups[random.choice(order[max(n_own, len(order) // 2) :])],
            [groups[k] for k in order[:n_own]],
        )
    for row in np.delete(rows, mixed)[:n]:
        others = np.argsort(weights[row], kind="stable")[: max(weights.shape[1] - 3, min(3, weights.shape[1] - 1))]
        yield "label", row, labels[topic], [labels[k] for k in random.permutation(others)[: _OPTIONS - 1]]


def intrusion_scores(tasks: pd.DataFrame, *answers: pd.Series) -> pd.DataFrame:
    """How often each topic's tasks were answered rightly.

    Parameters
    ----------
    tasks : DataFrame
        What `intrusion_tasks` returned.
    answers : Series
        One for each coder: the place of the chosen option, by the index of `tasks`. Some may be missing.

    Returns
    -------
    DataFrame
        topic, kind, answers, share (of those that are right), low, high, chance (the share that guessing gives) and
        significant (better than guessing, at a false discovery rate of 5%).
    """
    given = pd.concat([pd.Series(one).dropna() for one in answers] or [pd.Series()])
    if given.empty or not given.index.isin(tasks.index).all():
        raise InputError("Give each coder's answers as a Series with the index of the tasks.")
    rows = tasks.loc[given.index].assign(right=lambda rows: rows["answer"].to_numpy() == given.to_numpy())
    rows["chance"] = 1 / rows["options"].map(len)
    columns = {"answers": ("right", "size"), "share": ("right", "mean"), "chance": ("chance", "mean")}
    table = rows.groupby(["topic", "kind"], as_index=False).agg(**columns)
    size, share, chance = (table[name].to_numpy() for name in columns)
    p = special.bdtrc(np.round(share * size) - 1, size, chance)
    low, high = wilson(share, size, Z_95)
    return table.drop(columns="chance").assign(low=low, high=high, chance=chance, significant=discoveries(p))


def scores_of(tasks: TaskSet) -> pd.DataFrame:
    return intrusion_scores(as_table(tasks.questions).rename(str), *tasks.by_coder())

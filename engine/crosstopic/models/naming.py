"""What a topic or any group of documents is called: the phrases, as written, that best tell it from the rest."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from crosstopic.data.rows import take_rows
from crosstopic.models.topic_model import TopicModel, largest, relevant_terms
from crosstopic.runtime.memo import remembered

_READ = 50  # documents of a group
_CHARACTERS_READ = 1200
_CANDIDATE_TERMS = 12
_STEM = 8  # letters. So "recommender" is not followed by "recommendation"
_LEAST_DOCUMENTS = 10
# These never lead a label.
_STOCK = {"real-world", "real", "world", "state-of-the-art", "extensive", "experiments", "demonstrate", "results"}
_STOCK |= {"existing", "methods", "however", "novel", "effectiveness", "said", "says", "writes"}
_PHRASE_BONUS = (1.0, 1.6, 1.8)  # by its number of words. A phrase says more than a term that retrieves as well
_TOKEN = re.compile(r"\w+(?:-\w+)*|[^\w\s]")  # punctuation is a token, so that no phrase spans it


@remembered
def term_of_word(model: TopicModel) -> dict[str, str]:
    terms = {term: term for term in model.vocabulary_}
    return terms | {form: term for form, term in model.counts_.preparation.get("forms", {}).items() if term in terms}


def terms_in_order(text: str, term_of: dict[str, str]) -> list[str]:
    """A quick reading, with "" for punctuation and for words that are not counted."""
    return [term_of.get(word, "") for word in _TOKEN.findall(text.lower().replace("-", " "))]


@remembered
def _holders(model: TopicModel) -> np.ndarray:
    return model.counts_.matrix.getnnz(axis=0)


def _term_scores(model: TopicModel, rows: np.ndarray) -> np.ndarray:
    """(terms,) how well each finds these documents."""
    found = model.counts_.matrix[rows].getnnz(axis=0)
    return _score(found / np.maximum(_holders(model), 1), found / max(len(rows), 1))


def _score(precision: Any, recall: Any) -> Any:
    """The F-measure, leaning to precision: a term that all documents have would name every group."""
    return 1.5 * precision * recall / (0.5 * precision + recall + 1e-12)


def group_terms(model: TopicModel, rows: np.ndarray, n: int = 8) -> list[str]:
    scores = _term_scores(model, rows)
    return [model.vocabulary_[term] for term in largest(scores, n) if scores[term] > 0]


def group_phrases(model: TopicModel, rows: np.ndarray) -> list[tuple[str, float]]:
    """Phrases with no term in common, the best first, each with the share of the documents that say it."""
    terms, texts = group_terms(model, rows, _CANDIDATE_TERMS), model.counts_.documents.get("text")
    column = {term: model.vocabulary_.index(term) for term in terms}
    held = model.counts_.matrix[rows].getnnz(axis=0) / len(rows)
    score = _term_scores(model, rows)
    ranked: dict[tuple[str, ...], tuple[float, float, str]] = {
        (term,): (score[at], held[at], term) for term, at in column.items()
    }
    if texts is not None and model.counts_.has_text:
        read = rows[np.unique(np.linspace(0, len(rows) - 1, _READ).astype(int))]
        for run, spellings in _runs(list(take_rows(texts, read)), term_of_word(model), set(terms)).items():
            share, spelled = len(spellings) / len(read), statistics.mode(spellings)
            # A phrase is at least as particular to the group as the most particular of its terms.
            precision = max(held[at] * len(rows) / _holders(model)[at] for at in map(column.get, run) if at is not None)
            if len(run) == 1:
                ranked[run] = (*ranked[run][:2], spelled)
            elif len(spellings) >= 3:
                ranked[run] = _score(precision, share) * _PHRASE_BONUS[len(run) - 1], share, spelled
    said, phrases = set[str](), []
    for run, (_, share, spelled) in sorted(ranked.items(), key=lambda item: -item[1][0]):
        stems = {term[:_STEM] for term in run}
        if said.isdisjoint(stems) and not _STOCK.issuperset(run):
            said.update(stems)
            phrases.append((spelled, float(share)))
    return phrases


def naming_phrases(ranked: list[tuple[str, float]]) -> list[str]:
    """Of `group_phrases`: one of several words if half of the documents say it. Otherwise two, or three words."""
    is_enough = bool(ranked) and ranked[0][1] >= 0.5 and " " in ranked[0][0]
    phrases = [phrase for phrase, _ in ranked[: 1 if is_enough else 2 + all(" " not in one for one, _ in ranked[:2])]]
    return [one[0].upper() + one[1:] if not at and one.split()[0].islower() else one for at, one in enumerate(phrases)]


def group_label(model: TopicModel, rows: np.ndarray) -> str:
    return ", ".join(naming_phrases(group_phrases(model, rows)))


def telling_phrases(model: TopicModel, topics: Iterable[int]) -> list[list[str]]:
    """For each topic, those of the documents that it leads. One that leads few is named by its most relevant terms."""
    main, leading = model.doc_topics_.argmax(axis=1), relevant_terms(model, 3)
    groups = {topic: np.flatnonzero((main == topic) & (model.counts_.lengths > 0)) for topic in topics}
    return [
        (naming_phrases(group_phrases(model, rows)) if len(rows) >= _LEAST_DOCUMENTS else [])
        or [model.vocabulary_[term] for term in leading[topic]]
        for topic, rows in groups.items()
    ]


def label_words(phrases: Iterable[str]) -> set[str]:
    """The phrases and all their words, as the vocabulary would spell them."""
    return {word for one in map(str.lower, phrases) for word in [one, *one.split(), *_TOKEN.findall(one)]}


def _runs(texts: list[str], term_of: dict[str, str], wanted: set[str]) -> dict[tuple[str, ...], list[str]]:
    """Each run of one to three terms that has a wanted term in it, with its spelling in each text that holds it."""
    runs = defaultdict(list)
    for text in texts:
        text = str(text)[:_CHARACTERS_READ]
        tokens, found = list(_TOKEN.finditer(text)), defaultdict[tuple[str, ...], Counter[str]](Counter)
        terms = [term_of.get(token[0].lower(), "") for token in tokens]
        places = [place for place, term in enumerate(terms) if term in wanted]
        for first, last in {
            (at - back, at - back + size) for at in places for size in (1, 2, 3) for back in range(size)
        }:
            if first >= 0 and last <= len(terms) and all(run := terms[first:last]) and len(set(run)) == len(run):
                found[tuple(run)][" ".join(text[tokens[first].start() : tokens[last - 1].end()].split())] += 1
        for key in sorted(found):
            runs[key].append(max(found[key], key=lambda spelled: (found[key][spelled], spelled)))
    return runs

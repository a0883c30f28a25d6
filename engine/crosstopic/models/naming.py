"""What a topic or any group of documents is called: the phrases, as written, that best tell it from the rest."""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np

from crosstopic.data.full_text import LEAST_DOCUMENTS
from crosstopic.data.matrices import holders
from crosstopic.data.rows import take_rows
from crosstopic.models.topic_model import TopicModel, largest, relevant_terms
from crosstopic.runtime.memo import remembered

_READ = 50  # documents of a group
_CHARACTERS_READ = 1200
_CANDIDATE_TERMS = 16
_STEM = 8  # letters. So "recommender" is not followed by "recommendation"
_LEAST_DOCUMENTS = 10
# These never lead a label.
_STOCK = {"real-world", "real", "world", "state-of-the-art", "extensive", "experiments", "demonstrate", "results"}
_STOCK |= {"existing", "methods", "however", "novel", "effectiveness", "said", "says", "writes"}
_MOST_PHRASES = 3
_PHRASE_BONUS = (1.0, 1.7, 1.9, 1.7)  # by its number of words. A phrase says more than a term that retrieves as well

_LONGEST = len(_PHRASE_BONUS)
_CONTEXT = 3  # tokens on each side
_TOKEN = re.compile(r"(\w+(?:-\w+)*|[^\w\s])")  # punctuation is a token, so that no phrase spans it
_PLAIN_TOKEN = re.compile(r"\w+|\S")


@dataclass(frozen=True)
class _Phrase:
    """said_in: places among the documents that were read."""

    terms: tuple[str, ...]
    spelled: str
    score: float
    said_in: set[int]


@remembered
def term_of_word(model: TopicModel) -> dict[str, str]:
    terms = {term: term for term in model.vocabulary_}
    return terms | {form: term for form, term in model.counts_.preparation.get("forms", {}).items() if term in terms}


def terms_in_order(text: str, term_of: dict[str, str]) -> list[str]:
    """A quick reading, with "" for punctuation and for words that are not counted."""
    return list(map(term_of.get, _PLAIN_TOKEN.findall(text.lower().replace("-", " ")), repeat("")))


@remembered
def _holders(model: TopicModel) -> np.ndarray:
    return holders(model.counts_.matrix)


def _term_scores(model: TopicModel, rows: np.ndarray) -> np.ndarray:
    """(terms,) how well each finds these documents."""
    found = model.counts_.matrix[rows].getnnz(axis=0)
    return _score(found / np.maximum(_holders(model), 1), found / max(len(rows), 1))


def _score(precision: Any, recall: Any) -> Any:
    """The F-measure, leaning to precision: a term that all documents have would name every group."""
    return 1.5 * precision * recall / (0.5 * precision + recall + 1e-12)


def group_columns(model: TopicModel, rows: np.ndarray, n: int) -> list[int]:
    """Those of the `n` terms that best find these documents."""
    scores = _term_scores(model, rows)
    return [term for term in largest(scores, n).tolist() if scores[term] > 0]


def group_terms(model: TopicModel, rows: np.ndarray, n: int = 8) -> list[str]:
    return [model.vocabulary_[term] for term in group_columns(model, rows, n)]


def group_phrases(model: TopicModel, rows: np.ndarray) -> list[tuple[str, float]]:
    """Up to three phrases, each the best for the documents that say none before it, with the share covered so far."""
    read = rows[np.unique(np.linspace(0, len(rows) - 1, _READ).astype(int))]
    left, covered, phrases = _candidates(model, rows, read), set[int](), list[tuple[str, float]]()
    while left and len(phrases) < _MOST_PHRASES:
        best = max(left, key=lambda one: one.score * (len(one.said_in - covered) + 1) / (len(one.said_in) + 1))
        written_out = [one for one in left if _abbreviates(best.spelled, one.spelled)]
        same = [best, *written_out]
        covered = covered.union(*(one.said_in for one in same))
        phrases.append((max(written_out or same, key=lambda one: one.score).spelled, len(covered) / len(read)))
        stems = {term[:_STEM] for one in same for term in one.terms}
        left = [one for one in left if stems.isdisjoint(term[:_STEM] for term in one.terms)]
        left = [one for one in left if not _abbreviates(one.spelled, phrases[-1][0])]
    return phrases


def _candidates(model: TopicModel, rows: np.ndarray, read: np.ndarray) -> list[_Phrase]:
    """The group's best terms, and the phrases around them in the documents that are `read`."""
    counts, score = model.counts_, _term_scores(model, rows)
    column = {
        model.vocabulary_[at]: at
        for at in group_columns(model, rows, _CANDIDATE_TERMS)
        if _holders(model)[at] >= LEAST_DOCUMENTS
    }  # a rarer term may be somebody's name
    precision = counts.matrix[rows].getnnz(axis=0) / np.maximum(_holders(model), 1)
    texts = list(take_rows(counts.documents["text"], read)) if counts.has_text else []
    runs, holds = _runs(texts, term_of_word(model), set(column)), counts.matrix[read].tocsc()
    found = []
    for term, at in column.items():
        spellings, said_in = runs.get((term,), {}), set(holds.indices[holds.indptr[at] : holds.indptr[at + 1]])
        # One that is only ever in a signature, or far down, names little.
        heard = 1.0 if " " in term else np.clip((len(spellings) + 1) / (len(said_in) + 1), 0.25, 1)
        found.append(_Phrase((term,), statistics.mode(spellings.values() or [term]), score[at] * heard, said_in))
    # "Heterogeneous graph neural" is only ever the start of a longer phrase.
    cut_off = {part for run in runs for part in (run[1:], run[:-1]) if len(runs[run]) >= 0.85 * len(runs.get(part, ()))}
    for run, spellings in runs.items():
        if len(run) > 1 and len(spellings) >= 3 and run not in cut_off:
            # A phrase is at least as particular to the group as the most particular of its terms.
            own = _score(max(precision[column[term]] for term in run if term in column), len(spellings) / len(read))
            spelled = statistics.mode(spellings.values())
            found.append(_Phrase(run, spelled, own * _PHRASE_BONUS[len(run) - 1], set(spellings)))
    return [one for one in found if not _STOCK.issuperset(one.terms)]


def _abbreviates(short: str, phrase: str) -> bool:
    letters, initials = short.removesuffix("s"), "".join(word[0] for word in re.findall(r"\w+", phrase))
    return len(letters) > 1 and letters.isupper() and letters == initials.upper()


def naming_phrases(ranked: list[tuple[str, float]]) -> list[str]:
    """As few of `group_phrases` as cover the documents: one or two, or three if all are single words."""
    phrases: list[str] = []
    for phrase, cover in ranked:
        if len(phrases) == 1 and " " in phrases[0] and " " not in phrase and ranked[0][1] >= 0.3:
            break  # a bare word adds little to a phrase
        phrases.append(phrase)
        words = sum(len(one.split()) for one in phrases)
        if cover >= (0.35 if words > 1 else 0.7) or (len(phrases) > 1 and words > 2):
            break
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


def _runs(texts: list[str], term_of: dict[str, str], wanted: set[str]) -> dict[tuple[str, ...], dict[int, str]]:
    """Each run of one to four terms with a wanted term in it, and its spelling by the place of each text with it.

    A run among the same words as before does not count again, so a signature or a quotation is said only once.
    """
    runs, seen = defaultdict[tuple[str, ...], dict[int, str]](dict), set[tuple[str, ...]]()
    for number, text in enumerate(texts):
        pieces = _TOKEN.split(str(text)[:_CHARACTERS_READ])  # the tokens, with the spaces around them
        tokens = pieces[1::2]
        terms = list(map(term_of.get, map(str.lower, tokens), repeat("")))
        for first, last in sorted(
            {span for at, term in enumerate(terms) if term in wanted for span in _around(terms, at)}
        ):
            if len(set(run := tuple(terms[first:last]))) == len(run):
                setting = (*run, *tokens[max(first - _CONTEXT, 0) : last + _CONTEXT])
                if setting not in seen or len(tokens) <= 2 * _CONTEXT:  # many a short answer is the same
                    seen.add(setting)
                    # A sentence's first word has a capital whatever it is, so a later spelling is the better one.
                    runs[run][number] = " ".join("".join(pieces[2 * first + 1 : 2 * last]).split())
    return runs


def _around(terms: list[str], at: int) -> list[tuple[int, int]]:
    """The spans of unbroken terms that hold this place."""
    low, high = at, at + 1
    while low > max(at + 1 - _LONGEST, 0) and terms[low - 1]:
        low -= 1
    while high < min(at + _LONGEST, len(terms)) and terms[high]:
        high += 1
    return [(first, last) for first in range(low, at + 1) for last in range(at + 1, min(high, first + _LONGEST) + 1)]

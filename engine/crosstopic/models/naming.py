"""The phrases that tell a topic from the others."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from crosstopic.data.rows import take_rows
from crosstopic.models.topic_model import TopicModel, largest, relevant_terms
from crosstopic.runtime.memo import remembered

_NAMING_TERMS = 6
_TYPICAL_DOCUMENTS = 40
_CHARACTERS_READ = 1200
_LEAST_DOCUMENTS = 4
_LEAST_SHARE = 0.35  # of the documents with the term must have the phrase
_SPANS = ((0, 1), (0, 2), (1, 1), (0, 3), (1, 2), (2, 1))  # words before a term, and from it on
_TOKEN = re.compile(r"\w+|[^\w\s-]")  # punctuation is a token, so that no phrase spans it


@remembered
def term_of_word(model: TopicModel) -> dict[str, str]:
    terms = {term: term for term in model.vocabulary_}
    return terms | {form: term for form, term in model.counts_.preparation.get("forms", {}).items() if term in terms}


def terms_in_order(text: str, term_of: dict[str, str]) -> list[str]:
    """A quick reading, with "" for punctuation and for words that are not counted."""
    return [term_of.get(word, "") for word in _TOKEN.findall(text.lower())]


def telling_phrases(model: TopicModel, topics: Iterable[int]) -> list[list[str]]:
    """Each topic's most relevant terms, each grown into the phrase that its typical documents use it in, if any."""
    leading, texts = relevant_terms(model, _NAMING_TERMS), model.counts_.documents.get("text")
    named, main = [], np.bincount(model.doc_topics_.argmax(axis=1), minlength=len(leading))
    for topic in topics:
        terms = [model.vocabulary_[column] for column in leading[topic]]
        # Spread over the better half of its documents: the purest few are often of one niche.
        typical = largest(model.doc_topics_[:, topic], max(main[topic] // 2, _TYPICAL_DOCUMENTS))
        typical = typical[np.unique(np.linspace(0, len(typical) - 1, _TYPICAL_DOCUMENTS).astype(int))]
        read = [] if texts is None else [str(text)[:_CHARACTERS_READ] for text in take_rows(texts, typical)]
        named.append(_grown(terms, _runs(read, term_of_word(model), set(terms))))
    return named


Run = tuple[str, ...]


def _runs(texts: list[str], term_of: dict[str, str], wanted: set[str]) -> dict[Run, list[str]]:
    """Each run of one to three terms that has a wanted term in it, with its spelling in each text that holds it."""
    runs = defaultdict(list)
    for text in texts:
        words = ["", "", *_TOKEN.findall(text.lower()), "", ""]
        terms, found = [term_of.get(word, "") for word in words], {}
        for place in [place for place, term in enumerate(terms) if term in wanted]:
            for before, after in _SPANS:
                if all(run := terms[place - before : place + after]):
                    found[tuple(run)] = place - before
        for key, start in found.items():
            runs[key].append(" ".join(words[start : start + len(key)]))
    return runs


def _grown(terms: list[str], runs: dict[Run, list[str]]) -> list[str]:
    documents = Counter({run: len(spellings) for run, spellings in runs.items()})
    common = [run for run in runs if documents[run] >= _LEAST_DOCUMENTS and len(set(run)) == len(run) > 1]
    said: set[str] = set()
    phrases = []
    for term in terms:
        if term not in said:
            usual = [run for run in common if term in run and documents[run] >= _LEAST_SHARE * documents[term,]]
            fresh = [run for run in usual if said.isdisjoint(run)]
            best = max(fresh, key=lambda run: documents[run] * len(run), default=None)
            phrases.append(statistics.mode(runs[best]) if best else term)
            said.update(best or [term])
    return phrases

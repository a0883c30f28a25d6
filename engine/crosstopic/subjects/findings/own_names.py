"""Terms that are true of a corpus and no finding: its own name, as CVPR says "computer vision", and abbreviations."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from crosstopic.data.rows import take_rows
from crosstopic.models.evidence import compared_counts, term_tests, tested_terms
from crosstopic.models.mtm.model import MTM
from crosstopic.models.naming import term_of_word, terms_in_order
from crosstopic.runtime.memo import remembered

_TEXTS = 40  # are enough to tell a set phrase
_LETTERS = 3000  # of each
_STEM = 5  # letters that a word must share with the name, as Democrats does with Democratic
_LONGEST_ABBREVIATION = 6
_WORD = re.compile(r"[^\W\d_]+")
# Capitalised words, which a short word or a number may link: Alternative für Deutschland, Bündnis 90/Die Grünen.
_CAPITALISED = r"(?![a-zß-öø-ÿа-я])[^\W\d_]+"
_PROPER_NAME = re.compile(rf"\b{_CAPITALISED}(?:[ /-](?:\w{{1,3}}[ /-]){{0,2}}?{_CAPITALISED})+")


@remembered
def is_own_name(model: MTM, corpus: int, term: str) -> bool:
    """Whether the term is in the corpus's name, short or in full, or is what a letter of its acronym stands for."""
    name = model.corpora_[corpus]
    words = re.findall(r"[^\W\d_]{2,}", name.casefold())
    if any(_is_form(part, word) for part in term.split() for word in words):
        return True
    if _stands_in_full_name(model, corpus, term):
        return True
    acronyms = [word.casefold() for word in re.findall(r"[^\W\d_]{2,8}", name) if sum(map(str.isupper, word)) > 1]
    if any(term in acronym for acronym in acronyms):
        return True
    if " " in term:
        return any(_initials(term.split()) in acronym for acronym in acronyms)
    if not any(term[0] in acronym for acronym in acronyms):
        return False
    return _said_in_any_topic(model, corpus, term) or _stands_in_acronym(model, corpus, term, acronyms)


@remembered
def is_abbreviation(model: MTM, corpus: int, term: str) -> bool:
    """Whether a full stop nearly always follows it though the text goes on, as with "vgl." or "approx."."""
    if len(term) > _LONGEST_ABBREVIATION:
        return False
    use = re.compile(rf"\b{re.escape(term)}\b(\.[ ,]*[\w(§])?", re.IGNORECASE)
    stops = [bool(stop) for text in _texts_with(model, corpus, term) for stop in use.findall(text)]
    return len(stops) >= 3 and sum(stops) >= 0.9 * len(stops)


def _is_form(word: str, of: str) -> bool:
    """Whether the two differ only in an ending."""
    stem = max(_STEM, len(word) - 2, len(of) - 2)
    return word in (of, of.removesuffix("s"), of + "s") or (len(word) >= stem and word[:stem] == of[:stem])


def _stands_in_full_name(model: MTM, corpus: int, term: str) -> bool:
    """Whether a third of its uses are in proper names that spell out the corpus's, as Labour Party does Labour."""
    term_of, texts = term_of_word(model), _texts_with(model, corpus, term)

    def uses(text: str) -> int:
        return sum(term_of.get(word, word) == term.split()[0] for word in _WORD.findall(text.lower()))

    names = Counter(name for text in texts for name in _PROPER_NAME.findall(text))
    own = sum(times * uses(name) for name, times in names.items() if _spells(name, model.corpora_[corpus], term))
    return own >= max(sum(map(uses, texts)) / 3, 3)


def _spells(full: str, name: str, term: str) -> bool:
    """By a word that they share, by the openings of its words as in LibDem, or by its initials."""
    words = _WORD.findall(full)
    lower = [word.casefold() for word in words]
    for part in _WORD.findall(name):
        # Within two words: a heading in capitals may name the corpus and much else.
        near = [lower[max(place - 2, 0) : place + 3] for place, word in enumerate(lower) if _is_form(word, term)]
        if len(part) > 3 and any(_is_form(word, part.casefold()) for words_near in near for word in words_near):
            return True
        pieces = re.findall(r"[A-ZÀ-Þ][a-zß-ÿ]*", part)
        if len(pieces) > 1 and re.search(r"\w* ".join(map(re.escape, pieces)).casefold(), " ".join(lower)):
            return True
        capitals = _initials([word for word in words if word[0].isupper()])
        spelled = (_initials(lower), capitals.casefold())
        if sum(map(str.isupper, part)) > 1 and any(part.casefold() in initials for initials in spelled):
            return True
    return False


def _texts_with(model: MTM, corpus: int, term: str) -> list[str]:
    """The stretch around the term, of some of the corpus's texts that hold it."""
    counts = model.counts_
    if "text" not in counts.documents:
        return []
    rows, _ = compared_counts(model).holding(counts.vocabulary.index(term))
    texts = take_rows(counts.documents["text"], rows[counts.corpus_index[rows] == corpus][:_TEXTS])
    return [text[max(text.lower().find(term) - _LETTERS // 2, 0) :][:_LETTERS] for text in texts]


def _said_in_any_topic(model: MTM, corpus: int, term: str) -> bool:
    """As WWW says "web" more than the others do, whatever the topic."""
    column, results = model.vocabulary_.index(term), zip(tested_terms(model), term_tests(model), strict=True)
    tests = np.concatenate([(one.significant & (one.score > 0))[corpus, terms == column] for terms, one in results])
    return bool(tests.sum() >= np.clip(len(tests), 2, 3))  # in three topics, or both of the two that have the term


def _stands_in_acronym(model: MTM, corpus: int, term: str, acronyms: list[str]) -> bool:
    """Whether it often stands in a phrase whose initials are in the acronym."""
    texts = _texts_with(model, corpus, term)
    terms = [term for text in texts for term in (*terms_in_order(text, term_of_word(model)), "")]
    uses, phrases = terms.count(term), Counter(pair for pair in pairwise(terms) if term in pair and all(pair))
    spelled = [times for phrase, times in phrases.items() if any(_initials(phrase) in word for word in acronyms)]
    return max(spelled, default=0) >= max(uses / 10, 3)


def _initials(words: list[str] | tuple[str, ...]) -> str:
    return "".join(word[0] for word in words)

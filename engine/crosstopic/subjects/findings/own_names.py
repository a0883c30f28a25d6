"""Terms that are only a corpus's own name. That CVPR says "computer vision" is true, and no finding."""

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


@remembered
def is_own_name(model: MTM, corpus: int, term: str) -> bool:
    """Whether the term is in the corpus's name, or seems to be what a letter of its acronym stands for."""
    name = model.corpora_[corpus]
    words = re.findall(r"[^\W\d_]{2,}", name.casefold())
    if any(part in (word, word.removesuffix("s"), word + "s") for part in term.split() for word in words):
        return True
    acronyms = [word.casefold() for word in re.findall(r"[^\W\d_]{2,8}", name) if sum(map(str.isupper, word)) > 1]
    if any(term in acronym for acronym in acronyms):
        return True
    if " " in term:
        return any(_initials(term.split()) in acronym for acronym in acronyms)
    if not any(term[0] in acronym for acronym in acronyms):
        return False
    return _said_in_any_topic(model, corpus, term) or _stands_in_acronym(model, corpus, term, acronyms)


def _said_in_any_topic(model: MTM, corpus: int, term: str) -> bool:
    """As WWW says "web" more than the others do, whatever the topic."""
    column, results = model.vocabulary_.index(term), zip(tested_terms(model), term_tests(model), strict=True)
    tests = np.concatenate([(one.significant & (one.score > 0))[corpus, terms == column] for terms, one in results])
    return bool(tests.sum() >= np.clip(len(tests), 2, 3))  # in three topics, or both of the two that have the term


def _stands_in_acronym(model: MTM, corpus: int, term: str, acronyms: list[str]) -> bool:
    """Whether it often stands in a phrase whose initials are in the acronym."""
    counts = model.counts_
    if "text" not in counts.documents:
        return False
    rows, _ = compared_counts(model).holding(counts.vocabulary.index(term))
    texts = take_rows(counts.documents["text"], rows[counts.corpus_index[rows] == corpus][:_TEXTS])
    terms = [term for text in texts for term in (*terms_in_order(text[:_LETTERS], term_of_word(model)), "")]
    uses, phrases = terms.count(term), Counter(pair for pair in pairwise(terms) if term in pair and all(pair))
    spelled = [times for phrase, times in phrases.items() if any(_initials(phrase) in word for word in acronyms)]
    return max(spelled, default=0) >= max(uses / 10, 3)


def _initials(words: list[str] | tuple[str, ...]) -> str:
    return "".join(word[0] for word in words)

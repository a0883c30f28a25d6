"""Count texts by the rules that preparing settled on: which word is which term, and which pairs are phrases."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy import sparse

from crosstopic.data.corpus import Counts
from crosstopic.data.matrices import stacked
from crosstopic.errors import InputError
from crosstopic.text.boilerplate import blank_boilerplate
from crosstopic.text.cleaning import blank_out, respell, turkish_case
from crosstopic.text.phrases import join_phrases
from crosstopic.text.words import Stream, read_words, strip_clitics, word_spans


@dataclass(frozen=True)
class Rules:
    """forms: the term of each word that is counted. phrases: [first term, second term, spelling], strongest first."""

    forms: dict[str, str]
    phrases: list[list[str]] = field(default_factory=list)

    def number(self, words: list[str]) -> tuple[np.ndarray, list[str]]:
        """(words,) each word's place among the single terms or -1, and those terms."""
        terms = sorted(set(self.forms.values()))
        place = {term: number for number, term in enumerate(terms)}
        return np.array([place[self.forms[word]] if word in self.forms else -1 for word in words], np.int32), terms

    def apply(self, stream: Stream) -> tuple[np.ndarray, list[str]]:
        """(tokens,) each token's place among all terms or -1, and those terms."""
        term_of, terms = self.number(stream.words)
        tokens = join_phrases(term_of[stream.ids], stream.offsets, terms, self.phrases)
        return tokens, terms + [spelling for _, _, spelling in self.phrases]

    def count(self, stream: Stream) -> tuple[sparse.csr_matrix, list[str]]:
        """(documents, terms) counts, and the terms."""
        term_of, single = self.number(stream.words)
        terms = single + [spelling for _, _, spelling in self.phrases]

        def counted(piece: Stream) -> sparse.csr_matrix:
            tokens = join_phrases(term_of[piece.ids], piece.offsets, single, self.phrases)
            places = np.flatnonzero(tokens >= 0)
            return Stream(terms, tokens[places], np.searchsorted(places, piece.offsets)).matrix()

        return stacked(map(counted, stream.pieces()), len(stream.ids), len(terms)), terms


def count_like(counts: Counts, texts: Iterable[str], corpus: str | Iterable[str]) -> Counts:
    """New texts, prepared as `counts` was and over its vocabulary. Every text keeps its row, even an empty one."""
    texts = [texts] if isinstance(texts, str) else [text if isinstance(text, str) else "" for text in texts]
    labels = [corpus] * len(texts) if isinstance(corpus, str) else [str(label) for label in corpus]
    if len(labels) != len(texts):
        raise InputError(f"corpus has {len(labels)} names for {len(texts)} texts. Give one name, or one for each text.")
    rules = _rules(counts)
    documents = pd.DataFrame({"id": map(str, range(len(texts))), "corpus": labels, "text": texts}, dtype=str)
    own = [blank_boilerplate(text, counts.preparation.get("boilerplate", {})) for text in texts]
    new = Counts(*rules.count(read_words(own, bool(rules.phrases))), documents, preparation=counts.preparation)
    return replace(new, matrix=new.matrix_over(counts.vocabulary), vocabulary=counts.vocabulary)


def term_spans(counts: Counts, text: str) -> list[tuple[int, int, str]]:
    """(start, end, term) for each stretch of the text, as typed, that counts as a term of the vocabulary."""
    rules = _rules(counts)
    left = blank_out(blank_boilerplate(text, counts.preparation.get("boilerplate", {})))
    spans, cased = list(word_spans(left, pauses=True)), turkish_case(left)
    words = [strip_clitics(respell(cased[start:end])) for start, end in spans]
    tokens, terms = rules.apply(Stream(words, np.arange(len(words)), np.array([0, len(words)])))
    known, first_phrase = set(counts.vocabulary), len(terms) - len(rules.phrases)
    return [
        (spans[place][0], spans[place + (token >= first_phrase)][1], terms[token])
        for place, token in enumerate(tokens.tolist())
        if token >= 0 and terms[token] in known
    ]


def _rules(counts: Counts) -> Rules:
    """Counts made from a matrix have no rules, so each term stands for itself."""
    forms = counts.preparation.get("forms") or {respell(term): term for term in counts.vocabulary}
    return Rules(forms, counts.preparation.get("phrases", []))

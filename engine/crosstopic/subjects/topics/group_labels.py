"""What a group of documents is called: the phrase, as it is written, that best tells them from the others."""

import re
import statistics
from collections import Counter, defaultdict

import numpy as np

from crosstopic.data.rows import take_rows
from crosstopic.models.naming import term_of_word
from crosstopic.models.topic_model import TopicModel, largest
from crosstopic.runtime.memo import remembered

_READ = 120  # documents of a group
_CHARACTERS_READ = 1500
_CANDIDATE_TERMS = 12
_PHRASE_BONUS = (1.0, 1.5, 1.7)  # by its number of words. A phrase says more than a term that retrieves as well
_TOKEN = re.compile(r"\w+|[^\w\s-]")  # punctuation is a token, so that no phrase spans it


@remembered
def _holders(model: TopicModel) -> np.ndarray:
    return model.counts_.matrix.getnnz(axis=0)


def _term_scores(model: TopicModel, rows: np.ndarray) -> np.ndarray:
    """(terms,) the F1 of each as a search for these documents."""
    return 2 * model.counts_.matrix[rows].getnnz(axis=0) / (len(rows) + _holders(model))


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
                ranked[run] = 2 * share * precision / (share + precision) * _PHRASE_BONUS[len(run) - 1], share, spelled
    said, phrases = set[str](), []
    for run, (_, share, spelled) in sorted(ranked.items(), key=lambda item: -item[1][0]):
        if said.isdisjoint(run):
            said.update(run)
            phrases.append((spelled, float(share)))
    return phrases


def group_label(model: TopicModel, rows: np.ndarray) -> str:
    """One phrase if it covers half of the documents, and else two."""
    phrases = group_phrases(model, rows)
    label = ", ".join(phrase for phrase, _ in phrases[: 1 if phrases and phrases[0][1] >= 0.5 else 2])
    return label[:1].upper() + label[1:] if label.split(" ")[0].islower() else label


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

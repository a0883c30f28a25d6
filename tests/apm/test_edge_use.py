"""An edge is marked as one corpus's only where units say so."""

import numpy as np
import pandas as pd

import crosstopic as ct
from crosstopic.subjects.graphs.tables import edge_table, edges_by_corpus

PAIRS = [("salt", "pepper"), ("bread", "butter"), ("knife", "fork"), ("cup", "saucer")]
FILLERS = [f"{a}{b}ly" for a in ("ka", "lo", "mi", "nu") for b in "bdfgt"]


def marked(corpora, rates, **columns):
    """`rates` is (documents, pairs): how likely each pair is."""
    random = np.random.default_rng(0)
    held = random.random(rates.shape) < rates
    texts = [" ".join([*np.array(PAIRS)[row].ravel(), *random.choice(FILLERS, 8)]) for row in held]
    counts = ct.prepare(pd.DataFrame({"text": texts, "corpus": corpora, **columns}), unit=next(iter(columns), None))
    model = ct.MTM(1, n_jobs=1).fit(counts)
    graphs = ct.APM(1, n_jobs=1).fit(counts, start=model)
    use, owned = edges_by_corpus(model, graphs, 0, ["a", "b"]), edge_table(graphs).query("belongs_to != ''")
    assert len(use) >= 2 * len(PAIRS)
    found = {(row.corpus, frozenset([row.source, row.target])) for row in use[use["more"]].itertuples()}
    assert found == {(row.belongs_to, frozenset([row.source, row.target])) for row in owned.itertuples()}
    return found


def test_a_planted_difference_is_marked_and_shuffled_labels_give_none():
    corpora, rates = np.repeat(["a", "b"], 300), np.full((600, 4), 0.25)
    rates[300:, 0] = 0.05
    assert marked(corpora, rates) == {("a", frozenset(PAIRS[0]))}
    assert marked(np.random.default_rng(0).permutation(corpora), rates) == set()


def test_one_speakers_habit_is_not_the_corpuss():
    speakers, rates = np.arange(600) // 50, np.full((600, 4), 0.15)
    rates[:, 0] = np.where(speakers == 0, 1, 0.02)
    assert marked(np.repeat(["a", "b"], 300), rates, speaker=speakers.astype(str)) == set()

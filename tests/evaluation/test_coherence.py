from itertools import combinations
from math import log

import numpy as np
import pytest
from scipy import sparse

from crosstopic.evaluation.coherence import exclusivity, npmi, pmi, top_words, umass


def test_scores_match_the_definitions_on_sets_of_documents():
    counts = np.random.default_rng(0).poisson(0.7, (60, 12))
    words = np.array([[3, 0, 7, 11], [5, 3, 2, 1]])
    holders = [set(np.flatnonzero(column)) for column in counts.T]
    matrix = sparse.csr_matrix(counts)
    for topic, row in enumerate(words):
        pairs = [(holders[better], holders[worse]) for better, worse in combinations(row, 2)]
        lifts = [log(60 * len(a & b) / len(a) / len(b)) for a, b in pairs]
        surprises = [-log(len(a & b) / 60) for a, b in pairs]
        assert umass(matrix, words)[topic] == pytest.approx(sum(log((len(a & b) + 1) / len(a)) for a, b in pairs))
        assert pmi(matrix, words)[topic] == pytest.approx(np.mean(lifts))
        assert npmi(matrix, words)[topic] == pytest.approx(np.mean(np.divide(lifts, surprises)))


def test_npmi_runs_from_never_together_to_always_together():
    matrix = sparse.csr_matrix([[1, 2, 0, 1, 0], [1, 1, 0, 0, 0], [0, 0, 1, 1, 0], [0, 0, 1, 0, 0]])
    assert npmi(matrix, np.array([[0, 1], [0, 3], [0, 2], [0, 4]])) == pytest.approx([1, 0, -1, -1])


def test_a_topic_that_is_repeated_loses_half_its_exclusivity():
    topics = np.array([[0.4, 0.6, 0, 0], [0.4, 0.6, 0, 0], [0, 0, 0.7, 0.3]])
    assert top_words(topics, 2).tolist() == [[1, 0], [1, 0], [2, 3]]
    assert exclusivity(topics, 2) == pytest.approx([0.5, 0.5, 1])

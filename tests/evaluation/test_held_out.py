import numpy as np
import pytest
from scipy import sparse

import crosstopic as ct
from crosstopic.evaluation.held_out import assign_folds, bound_score, completion_score, split_fold
from crosstopic.models.fold_in import split_words


def random_counts(sizes, terms=30, rate=1.0):
    labels = np.random.default_rng(0).permutation(np.repeat(list(sizes), list(sizes.values())))
    matrix = np.random.default_rng(1).poisson(rate, (len(labels), terms))
    return ct.Counts.from_matrix(matrix, [f"w{w}" for w in range(terms)], labels)


def test_folds_are_even_within_each_corpus_and_part_the_documents():
    counts = random_counts({"a": 23, "b": 5, "c": 41})
    folds = assign_folds(counts, 5)
    for corpus in range(3):
        assert np.ptp(np.bincount(folds[counts.corpus_index == corpus], minlength=5)) <= 1
    assert (assign_folds(counts, 5, seed=1) != folds).any()
    held_out = []
    for fold in range(5):
        train, test = split_fold(counts, fold, 5)
        assert sorted([*train.documents["id"], *test.documents["id"]]) == sorted(counts.documents["id"])
        assert train.corpora == test.corpora == counts.corpora
        held_out += list(test.documents["id"])
    assert sorted(held_out) == sorted(counts.documents["id"])


def test_empty_documents_do_not_take_the_place_of_real_ones_in_a_fold():
    counts = ct.Counts.from_matrix([[1]] * 3 + [[0]] * 20, ["w"], ["a"] * 23)
    assert sorted(assign_folds(counts, 3)[:3]) == [0, 1, 2]


def test_a_corpus_with_fewer_documents_than_folds_is_named():
    with pytest.raises(ct.CrosstopicError, match=r'"tiny" has 3 documents.*5 folds.*at most 3 folds'):
        assign_folds(random_counts({"big": 30, "tiny": 3}), 5)


def test_each_word_is_seen_or_hidden_but_not_both():
    counts = random_counts({"a": 400}, rate=0.4)
    before = counts.matrix.copy()
    seen, hidden = split_words(counts.matrix)
    assert (seen + hidden != before).nnz == (counts.matrix != before).nnz == 0
    assert min(seen.data.min(), hidden.data.min()) > 0
    assert (counts.lengths // 2 == seen.sum(axis=1).A1).all()
    assert seen[:, :15].sum() == pytest.approx(seen[:, 15:].sum(), rel=0.1)  # not simply the first half


def test_with_one_topic_both_measures_are_the_unigram_perplexity_of_each_corpus():
    counts = random_counts({"a": 20, "b": 30})
    topics = np.random.default_rng(2).dirichlet(np.ones(30), (2, 1))
    for score, scored in (
        (completion_score(topics, counts), split_words(counts.matrix)[1].toarray()),
        (bound_score(topics, counts), counts.matrix.toarray()),
    ):
        logs = (scored * np.log(topics[counts.corpus_index, 0])).sum(axis=1)
        each = [np.exp(-logs[rows].sum() / scored[rows].sum()) for rows in (counts.corpus_index == v for v in (0, 1))]
        assert score.corpus_perplexity == pytest.approx(each)
        assert score.perplexity == pytest.approx(np.exp(-logs.sum() / scored.sum()))


def test_hidden_words_do_not_help_to_predict_themselves():
    """With a topic for each term, proportions inferred from the scored words would get far below chance."""
    matrix = sparse.csr_matrix(np.random.default_rng(0).multinomial(10, np.full(50, 1 / 50), 300))
    counts = ct.Counts.from_matrix(matrix, [f"w{w}" for w in range(50)], ["a"] * 300)
    assert completion_score(0.99 * np.eye(50) + 0.01 / 50, counts).perplexity > 50


def test_topics_of_another_shape_are_refused():
    with pytest.raises(ct.CrosstopicError, match="2 corpora and 30 terms"):
        completion_score(np.full((3, 4, 30), 1 / 30), random_counts({"a": 5, "b": 5}))

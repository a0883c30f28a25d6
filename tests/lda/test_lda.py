import numpy as np
import pytest
from sklearn.decomposition import LatentDirichletAllocation

import crosstopic as ct
from crosstopic.models.mtm.simulate import simulate
from planted import match


@pytest.fixture(scope="module")
def planted():
    return simulate(n_corpora=3, n_topics=4, n_terms=300, n_documents=150)


@pytest.mark.parametrize("estimator", ["collapsed", "variational"])
def test_pooled_lda_recovers_planted_topics(planted, estimator):
    lda = ct.LDA(4, estimator=estimator, doc_topic_prior=0.2).fit(planted.counts)
    order, overlap = match(planted.topic_terms.mean(axis=0), lda.shared_terms_)
    assert overlap.min() > 0.97
    assert np.abs(lda.doc_topics_[:, order] - planted.doc_topics).mean() < 0.03
    assert lda.topic_terms_.shape == (3, 4, 300)
    assert (lda.topic_terms_ == lda.topic_terms_[0]).all()
    assert lda.converged_


@pytest.mark.parametrize("seed", range(4))
def test_no_seed_leaves_two_themes_in_one_topic(seed):
    many = simulate(n_topics=16, n_documents=200)
    lda = ct.LDA(16, random_state=seed).fit(many.counts)
    assert match(many.topic_terms.mean(axis=0), lda.shared_terms_)[1].min() > 0.85


def test_the_variational_bound_rises_to_scikit_learns(planted):
    ours = ct.LDA(4, estimator="variational").fit(planted.counts).trace_["objective"]
    peer = LatentDirichletAllocation(4, doc_topic_prior=1.0, topic_word_prior=0.01)
    peer.set_params(max_iter=40, random_state=0).fit(planted.counts.matrix)
    same_prior = ct.LDA(4, estimator="variational", doc_topic_prior=1.0).fit(planted.counts).trace_["objective"]
    assert (np.diff(ours) >= 0).all()
    assert same_prior.iloc[-1] == pytest.approx(-np.log(peer.perplexity(planted.counts.matrix)), rel=2e-3)


def test_a_separate_lda_sees_only_its_own_corpus(planted):
    counts = planted.counts
    separate = ct.LDA(4, per_corpus=True).fit(counts)
    rows = counts.corpus_index == 1
    alone = ct.LDA(4).fit(counts.take(rows))
    np.testing.assert_array_equal(separate.topic_terms_[1], alone.topic_terms_[0])
    np.testing.assert_array_equal(separate.doc_topics_[rows], alone.doc_topics_)
    with pytest.raises(ct.CrosstopicError, match="corpus 'new'"):
        separate.transform(counts.relabel(["new"] * len(rows)))


def test_pooled_lda_ignores_the_labels(planted):
    counts = planted.counts
    shuffled = counts.relabel(np.random.default_rng(0).permutation(counts.documents["corpus"].tolist()))
    np.testing.assert_array_equal(ct.LDA(4).fit(counts).doc_topics_, ct.LDA(4).fit(shuffled).doc_topics_)

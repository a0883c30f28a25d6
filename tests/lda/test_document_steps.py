"""Each document kernel against a plain NumPy twin."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import digamma, gammaln, logsumexp

from crosstopic.models import assignments, simd
from crosstopic.models.assignments import Assignments
from crosstopic.models.fold_in import fold_in
from crosstopic.models.lda.variational import Documents, document_bounds
from crosstopic.models.shard import WordTables
from crosstopic.runtime.threads import serially


def problem(n_topics):
    random = np.random.default_rng(0)
    X = random.poisson(0.8, (12, 20))
    X[4] = 0
    return random, X, np.arange(12) % 2, random.dirichlet(np.ones(20), (2, n_topics))


@pytest.mark.parametrize("n_topics", [3, 8, 19])
@pytest.mark.parametrize("keeps_tokens", [True, False])
def test_collapsed_step(n_topics, keeps_tokens, monkeypatch):
    monkeypatch.setattr(assignments, "MOST_TOKEN_BYTES", 1e9 * keeps_tokens)
    random, X, group, weight = problem(n_topics)
    alpha, slope = random.uniform(0.1, 1, (2, n_topics)), weight * random.uniform(0, 5, weight.shape)
    scale, floor = random.uniform(0.5, 2, (2, n_topics)), random.uniform(0.001, 0.01, n_topics)
    state = Assignments(sparse.csr_matrix(X), group, alpha, serially)
    state.start((alpha / alpha.sum(axis=1, keepdims=True))[group], weight[0])
    tables = [WordTables(*map(simd.pad, (weight[v].T, slope[v].T, scale[v], floor))) for v in (0, 1)]
    score = state.update(tables, passes=2, score=True)

    prior = alpha[group][:, None]

    def sweep(in_document, phi, word, floor=floor):
        joint = (np.maximum(in_document - phi, 0) + prior) * np.maximum(word, floor)
        return joint / joint.sum(axis=2, keepdims=True), joint

    def counted(phi):
        return np.einsum("dw,dwk->dk", X, phi)[:, None]

    def word(phi):
        return scale[group][:, None] * (weight[group].swapaxes(1, 2) - phi * slope[group].swapaxes(1, 2))

    phi, _ = sweep(X.sum(axis=1)[:, None, None] * prior / prior.sum(axis=2, keepdims=True), 0, weight[0].T, 0)
    in_document = counted(phi)
    if not keeps_tokens:
        phi, _ = sweep(in_document, 0, word(0))
    for _ in range(2):
        phi, joint = sweep(in_document, phi, word(phi))
        in_document = counted(phi)
    expected = np.stack([np.einsum("dw,dwk->wk", X[group == v], phi[group == v]) for v in (0, 1)])
    np.testing.assert_allclose(state.term_counts[..., :n_topics], expected, rtol=1e-4, atol=1e-6)
    np.testing.assert_allclose(state.totals[:, :n_topics], expected.sum(axis=1), rtol=1e-4)
    assert not state.term_counts[..., n_topics:].any()
    probability = joint.sum(axis=2) / (X.sum(axis=1, keepdims=True) - 1 + prior.sum(axis=2))
    assert score == pytest.approx((X[X > 0] * np.log(probability[X > 0])).sum() / X.sum(), rel=1e-5)


def test_fold_in():
    _, X, group, topics = problem(4)
    phi = np.full((12, 20, 4), 0.25)
    for _ in range(300):
        for w in range(20):
            joint = np.abs(np.einsum("dw,dwk->dk", X, phi) - phi[:, w] + 0.5) * topics[group, :, w]
            phi[:, w] = joint / joint.sum(axis=1, keepdims=True)
    expected = (np.einsum("dw,dwk->dk", X, phi) + 0.5) / (X.sum(axis=1, keepdims=True) + 2)
    np.testing.assert_allclose(fold_in(sparse.csr_matrix(X), group, topics, 0.5), expected, atol=2e-3)


def test_variational_step_and_its_bound():
    _, X, group, topics = problem(5)
    documents = Documents(sparse.csr_matrix(X), group, np.full((2, 5), 0.7), serially)
    gamma, log_beta = documents.gamma.copy(), np.log(topics)[group].swapaxes(1, 2)
    bounds, counts = documents.update(np.log(topics), passes=1)
    for last in (False, True):
        log_theta = digamma(gamma) - digamma(gamma.sum(axis=1, keepdims=True))
        log_phi = log_theta[:, None] + log_beta
        log_phi -= logsumexp(log_phi, axis=2, keepdims=True)
        weighted = X[:, :, None] * np.exp(log_phi)
        gamma = gamma if last else 0.7 + weighted.sum(axis=1)
    expected = (weighted * (log_theta[:, None] + log_beta - log_phi)).sum(axis=(1, 2))
    expected += gammaln(3.5) - gammaln(gamma.sum(axis=1))
    expected += (gammaln(gamma) - gammaln(0.7) + (0.7 - gamma) * log_theta).sum(axis=1)
    np.testing.assert_allclose(bounds, expected, atol=1e-9)
    np.testing.assert_allclose(counts[1], weighted[group == 1].sum(axis=0).T, atol=1e-9)


def test_the_bound_lies_just_under_the_exact_probability():
    _, X, group, topics = problem(2)
    share = (np.arange(2000) + 0.5) / 2000
    density = np.log(6 * share * (1 - share) / 2000)  # Beta(2, 2)
    mixed = np.einsum("sk,dkw->dsw", np.stack([share, 1 - share], axis=1), topics[group])
    exact = logsumexp(np.einsum("dw,dsw->ds", X, np.log(mixed)) + density, axis=1)
    gap = exact - document_bounds(sparse.csr_matrix(X), group, topics, 2.0)
    assert gap.min() > -1e-6
    assert gap.max() < 0.7

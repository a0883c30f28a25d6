from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from scipy import stats
from scipy.optimize import approx_fprime

import crosstopic as ct
from crosstopic.models.mtm.simulate import simulate
from crosstopic.models.mtm.variational import Topic, solve_terms

V, W = 3, 7


@pytest.fixture(params=[True, False], ids=["scaled", "g=1"])
def topic(request):
    random = np.random.default_rng(0)
    topic = Topic(random.normal(size=W), ~np.eye(V, dtype=bool), scaled=request.param)
    topic.posterior_mean += random.normal(size=(V, W))
    topic.precision, topic.posterior_covariance = stats.wishart(8, np.eye(V) / 8, seed=random).rvs(2)
    return topic


def test_gradient_14_matches_finite_differences(topic):
    counts = np.random.default_rng(1).gamma(2, 3, (V, W))
    numeric = approx_fprime(topic.posterior_mean.ravel(), lambda x: topic.posterior_objective(x.reshape(V, W), counts))
    np.testing.assert_allclose(topic.posterior_gradient(counts)[0].ravel(), numeric, atol=1e-4)


def test_gradient_21_matches_finite_differences(topic):
    np.testing.assert_allclose(topic.mean_gradient(), approx_fprime(topic.mean, topic.mean_objective), atol=1e-4)


def test_equations_8_and_9_match_sampling(topic):
    total = 0
    for w, g in enumerate(topic.scale(topic.mean)):
        posterior = stats.multivariate_normal(topic.posterior_mean[:, w], topic.posterior_covariance, seed=w)
        prior = stats.multivariate_normal(np.full(V, topic.mean[w]), np.linalg.inv(g * topic.precision))
        total += prior.logpdf(posterior.rvs(100_000)).mean() + posterior.entropy()
    assert topic.prior_terms() == pytest.approx(total, rel=0.01)


def test_the_term_solver_matches_numpy(topic):
    random = np.random.default_rng(2)
    scale, zeta, gradient = random.gamma(1, 1, 150), random.gamma(1, 1, (V, 150)), random.normal(size=(V, 150))
    expected = [np.linalg.solve(scale[w] * topic.precision + np.diag(zeta[:, w]), gradient[:, w]) for w in range(150)]
    np.testing.assert_allclose(solve_terms(topic.precision, scale, zeta, gradient).T, expected)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"scale_precision": False},
        {"learn_alpha": True},
        {"structure": "chain", "n_background": 1},
        {"structure": "none"},
        {"structure": "learned"},
        {"structure": nx.Graph(pairwise(f"corpus {v}" for v in (1, 2, 3, 4, 1)))},
    ],
)
def test_the_bound_never_falls(settings):
    counts = simulate(n_corpora=4, n_topics=3, n_terms=120, n_documents=30).counts
    bound = ct.MTM(3, "variational", n_jobs=1, **settings).fit(counts).trace_["objective"]
    assert len(bound) > 5
    assert (np.diff(bound) >= -1e-12).all()


def test_alpha_is_fixed_or_learned_for_each_corpus():
    # Long documents, because a mean-field posterior underestimates α from short ones.
    counts = simulate(n_corpora=2, n_topics=3, n_terms=300, n_documents=200, length=1000).counts
    given = {"corpus 1": 0.5, "corpus 2": 2.0}
    fixed = ct.MTM(3, "variational", doc_topic_prior=given).fit(counts)
    learned = ct.MTM(3, "variational", doc_topic_prior=given, learn_alpha=True).fit(counts)
    np.testing.assert_array_equal(fixed.alpha_, [[0.5] * 3, [2.0] * 3])
    np.testing.assert_allclose(learned.alpha_, 0.2, atol=0.07)  # the planted value

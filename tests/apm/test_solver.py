"""The solver against the objective written out in NumPy, and against other solvers."""

from itertools import islice

import numpy as np
import pytest
from glum import GeneralizedLinearRegressor
from scipy import optimize

import crosstopic as ct
from crosstopic.models.apm.newton import Newton
from crosstopic.models.apm.options import GraphOptions
from crosstopic.models.apm.problem import Topics, build_problem, frequent_terms, soften
from crosstopic.models.apm.solver import alternate, fit_edge_free
from crosstopic.models.apm.weight_step import fit_weights
from crosstopic.models.apm.word_step import fit_words, largest_penalty
from crosstopic.runtime.threads import threads
from planted_graphs import simulate
from proximal_gradient import DenseWordProblem, proximal_gradient

SETTINGS = {
    "anchored": (GraphOptions(), 0.08),
    "published": (
        GraphOptions(objective="published", pseudo_counts=0.1, prior_strength=0.2, doc_topic_prior=1.5),
        0.01,
    ),
}


@pytest.fixture
def run():
    with threads(1) as serial:
        yield serial


@pytest.fixture(scope="module", params=SETTINGS)
def case(request):
    """Counts with one burst, starting weights, settings and their solution."""
    planted = simulate(400, 3, 6, seed=1)
    matrix, start = planted.counts.matrix.copy(), soften(planted.doc_topics)
    matrix.data[0] = 9
    options, penalty = SETTINGS[request.param]
    problem = build_problem(matrix, start, options)
    with threads(1) as run:
        solution = alternate(problem, fit_edge_free(problem, start, run), penalty, run)
    assert solution.topics.edges.nnz > 10
    return matrix.toarray(), start, options, penalty, problem, solution


def written_out(x, start, options, penalty, topics, w):
    """F from its definition."""
    n, p = x.shape
    theta, b = topics.intercepts, topics.edges.toarray().reshape(p, p, -1)
    assert not b[np.arange(p), np.arange(p)].any()
    if options.published:
        y, z, offset, alpha, ridge, scale = x, x, 0, options.doc_topic_prior, 0, 1
    else:
        y = np.minimum(x, 3)
        z, length = np.log2(1 + y), 1 + y.sum(axis=1, keepdims=True)
        offset, alpha = np.log(length / length.mean()), 1 + 20 * start
        ridge = ((theta - np.log(y.mean(axis=0))[:, None]) ** 2).sum() / 2
        scale = np.einsum("s,t,j->stj", y.std(axis=0), z.std(axis=0), np.sqrt((start**2).mean(axis=0)))
    eta = offset + w @ theta.T + np.einsum("ij,stj,it->is", w, b, z)
    loss = (1 + (options.prior_strength or 0)) * np.exp(eta) - (y + options.pseudo_counts * y.mean(axis=0)) * eta
    return (loss.sum() - ((alpha - 1) * np.log(w)).sum() + ridge) / n + penalty * (scale * np.abs(b)).sum()


def kkt_residual(problem, topics, weights, penalty):
    dense = DenseWordProblem(problem, weights, penalty)
    point = dense.coefficients(topics)
    gradient = dense.gradient(point, dense.smooth(point, dense.design @ point)[1])
    at_zero = np.maximum(np.abs(gradient) - dense.limits, 0)
    residual = np.where(point == 0, at_zero, np.abs(gradient + dense.limits * np.sign(point)))
    return (residual / np.where(dense.limits > 0, dense.limits, dense.limits[dense.n_topics :].min(axis=0))).max()


def test_the_reported_objective_is_the_defined_one(case):
    x, start, options, penalty, _, solution = case
    expected = written_out(x, start, options, penalty, solution.topics, solution.weights)
    assert solution.trace["objective"].iloc[-1] == pytest.approx(expected, rel=1e-10)


def test_the_objective_never_rises_and_the_weights_are_fitted(case):
    _, start, *_, solution = case
    assert solution.converged
    assert np.diff(solution.trace["objective"]).max() <= 0
    assert np.abs(solution.weights - start).mean() > 0.005
    assert solution.weights.min() > 0
    np.testing.assert_allclose(solution.weights.sum(axis=1), 1)


def test_the_reference_gradient_matches_finite_differences(case):
    *_, penalty, problem, solution = case
    dense = DenseWordProblem(problem, solution.weights, penalty)
    rng = np.random.default_rng(0)
    point = dense.coefficients(solution.topics) + 0.02 * rng.normal(size=dense.limits.shape)
    move = 1e-6 * rng.normal(size=point.shape) * dense.allowed
    up, down = (dense.smooth(at, dense.design @ at)[0] for at in (point + move, point - move))
    gradient = dense.gradient(point, dense.smooth(point, dense.design @ point)[1])
    np.testing.assert_allclose((gradient * move).sum(axis=0), (up - down) / 2, rtol=1e-4)


def test_the_word_step_agrees_with_proximal_gradient(case):
    *_, penalty, problem, solution = case
    dense = DenseWordProblem(problem, solution.weights, penalty)
    *_, (objective, point) = islice(proximal_gradient(dense, problem.edge_free()), 800)
    assert solution.trace["objective"].iloc[-1] == pytest.approx(objective, rel=1e-9)
    np.testing.assert_allclose(dense.coefficients(solution.topics), point, atol=1e-3)
    assert kkt_residual(problem, solution.topics, solution.weights, penalty) < 1e-3


def test_with_many_topics_both_steps_reach_their_minimum(conferences, run):
    weights = soften(np.random.default_rng(0).dirichlet(np.full(20, 0.2), 400))
    matrix, options = conferences.matrix[:400, frequent_terms(conferences.matrix, 30)], GraphOptions()
    problem = build_problem(matrix, weights, options)
    topics = fit_words(problem, problem.edge_free(), weights, 0.1, run).topics
    assert kkt_residual(problem, topics, weights, 0.1) < 1e-3
    ours = fit_weights(problem, topics, weights, run)
    lowest = written_out(matrix.toarray(), weights, options, 0.1, topics, ours)
    for nudge in (-0.01, 0.01):
        moved = ours * (weights / ours) ** nudge
        assert written_out(matrix.toarray(), weights, options, 0.1, topics, moved / moved.sum(1)[:, None]) > lowest


@pytest.mark.parametrize("n_topics", [1, 7, 20])
def test_a_blocks_hessians_among_the_intercepts_are_those_of_numpy(conferences, n_topics):
    random, matrix = np.random.default_rng(0), conferences.matrix[:, frequent_terms(conferences.matrix, 5)]
    weights, rates = random.dirichlet(np.ones(n_topics), matrix.shape[0]), random.exponential(size=(3, matrix.shape[0]))
    newton = Newton(build_problem(matrix, weights, GraphOptions()), weights, 0.1)
    expected = np.einsum("si,ij,ik->sjk", rates, weights, weights)[:, *np.tril_indices(n_topics)]
    np.testing.assert_allclose(newton._intercept_hessians(rates), expected, rtol=1e-5)


def test_the_weight_step_agrees_with_scipy(case, run):
    x, start, options, penalty, problem, solution = case
    ours = fit_weights(problem, solution.topics, np.full_like(start, 1 / 3), run)
    for row in range(3):

        def objective(logits, row=row):
            weights = ours.copy()
            weights[row] = np.exp(logits) / np.exp(logits).sum()
            return len(x) * written_out(x, start, options, penalty, solution.topics, weights)

        logits = optimize.minimize(objective, np.zeros(3), method="Nelder-Mead", options={"xatol": 1e-5}).x
        np.testing.assert_allclose(ours[row], np.exp(logits) / np.exp(logits).sum(), atol=1e-4)


@pytest.mark.filterwarnings("ignore:Line search failed")  # glum, at the limit of float64
def test_one_topic_matches_glum_word_by_word(conferences):
    model = ct.APM(1, 50, objective="published", penalty=0.02, n_jobs=1).fit(conferences)
    x, ours = conferences.matrix_over(model.terms_).toarray().astype(float), model.coefficients_.toarray()
    assert 200 < np.count_nonzero(ours) < 50 * 49
    for s in range(50):
        peer = GeneralizedLinearRegressor(family="poisson", alpha=0.02, l1_ratio=1, gradient_tol=1e-9)
        peer.fit(np.delete(x, s, axis=1), x[:, s])
        np.testing.assert_allclose(np.delete(ours[s], s), peer.coef_, atol=1e-5, rtol=0)
        assert model.intercepts_[s, 0] == pytest.approx(peer.intercept_, abs=1e-5)


def test_with_one_topic_the_largest_penalty_is_the_largest_covariance(conferences, run):
    matrix = conferences.matrix[:, frequent_terms(conferences.matrix, 150)]
    weights = np.ones((matrix.shape[0], 1))
    problem = build_problem(matrix, weights, GraphOptions(objective="published"))
    topics = fit_edge_free(problem, weights, run).topics
    largest = largest_penalty(problem, topics, weights)
    assert largest == pytest.approx(np.abs(np.triu(np.cov(matrix.toarray().T, bias=True), 1)).max(), abs=1e-9)
    assert fit_words(problem, topics, weights, 1.001 * largest, run).topics.edges.nnz == 0
    assert fit_words(problem, topics, weights, 0.999 * largest, run).topics.edges.nnz == 2


def test_a_real_fit_ends_at_the_optimality_conditions(conferences, conference_model, conference_graphs):
    model = conference_graphs
    problem = build_problem(conferences.matrix_over(model.terms_), soften(conference_model.doc_topics_), GraphOptions())
    topics = Topics(model.intercepts_, model.coefficients_)
    assert model.converged_
    assert kkt_residual(problem, topics, model.doc_topics_, model.penalty_) < 1e-3
    assert np.diff(model.trace_["objective"]).max() <= 0

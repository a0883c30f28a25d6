"""The word graphs' speed on one thread, against tomotopy, proximal gradient and glum, and their peak memory."""

import sys
import time
from itertools import islice
from pathlib import Path

import numpy as np
from glum import GeneralizedLinearRegressor

import crosstopic as ct
from crosstopic.models.apm.options import GraphOptions
from crosstopic.models.apm.problem import build_problem, default_penalty, frequent_terms, soften
from crosstopic.models.apm.word_step import fit_words
from crosstopic.runtime.threads import threads
from harness import arguments, in_fresh_process, load_counts, machine, print_table, timed, tomotopy_lda

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from proximal_gradient import DenseWordProblem, proximal_gradient

GAP = 1e-4  # proximal gradient has arrived when this share of the way from the edge-free fit is left
MAX_STEPS = 3000


def fit(counts, start, n_terms):
    return ct.APM(start.n_topics, n_terms, n_jobs=1).fit(counts, start=start)


def row(work, ours, peer, theirs):
    return {"Work": work, "Ours (s)": ours, "Peer": peer, "Peer (s)": theirs, "Ours / peer": ours / theirs}


def against_proximal_gradient(counts, start, n_terms):
    """Both start from the edge-free fit, with the weights fixed. Newton runs to the minimum itself."""
    weights = soften(start.doc_topics_)
    problem = build_problem(counts.matrix[:, frequent_terms(counts.matrix, n_terms)], weights, GraphOptions())
    penalty = default_penalty(len(weights))
    with threads(1) as run:
        edge_free = fit_words(problem, problem.edge_free(), weights, None, run)
        newton, seconds = timed(lambda: fit_words(problem, edge_free.topics, weights, penalty, run))
    target = newton.objective + GAP * (edge_free.objective - newton.objective)
    steps = islice(proximal_gradient(DenseWordProblem(problem, weights, penalty), edge_free.topics), MAX_STEPS)
    needed, theirs = timed(lambda: next((n for n, (value, _) in enumerate(steps, 1) if value <= target), None))
    peer = f"proximal gradient, {needed} steps" if needed else f"proximal gradient, stopped at {MAX_STEPS} steps"
    return row(f"Word step, K = {start.n_topics}, {n_terms} terms", seconds, peer, theirs)


def against_glum(counts, n_terms, penalty=0.02):
    """With one topic the published objective is an L1 Poisson regression for each word."""
    model = ct.APM(1, n_terms, objective="published", penalty=penalty, n_jobs=1)
    _, seconds = timed(lambda: model.fit(counts))
    sparse = counts.matrix_over(model.terms_).astype(float).tocsc()
    ours, theirs, difference = model.coefficients_.toarray(), 0.0, 0.0
    for s in range(sparse.shape[1]):
        others = np.delete(np.arange(sparse.shape[1]), s)
        X, y = sparse[:, others], sparse[:, s].toarray().ravel()
        peer = GeneralizedLinearRegressor(family="poisson", alpha=penalty, l1_ratio=1, gradient_tol=1e-7)
        theirs += timed(lambda peer=peer, X=X, y=y: peer.fit(X, y))[1]
        difference = max(difference, np.abs(peer.coef_ - ours[s, others]).max())
    return row(f"K = 1, published, {n_terms} terms", seconds, f"glum (coefficients within {difference:.0e})", theirs)


def timed_fit(counts, start, n_terms):
    began = time.perf_counter()
    fit(counts, start, n_terms)
    return time.perf_counter() - began


def main():
    args = arguments(__doc__).parse_args()
    counts = load_counts(args)
    start = ct.MTM(10, n_jobs=1).fit(counts)
    fit(counts, start, 20)  # compiles
    _, peer = tomotopy_lda(counts, 10)
    rows = [
        row(f"Whole fit, K = 10, {p:,} terms", timed(lambda p=p: fit(counts, start, p))[1], "tomotopy", peer)
        for p in (500, 1000)
    ]
    print(f"{counts}; {machine()}\n")
    print_table([*rows, against_proximal_gradient(counts, start, 500), against_glum(counts, 200)])
    seconds, peak = in_fresh_process(timed_fit, counts, start, 2000)
    print_table([{"Work": "Whole fit, K = 10, 2,000 terms", "Seconds": seconds, "Peak memory (GB)": peak / 1e9}])


if __name__ == "__main__":
    main()

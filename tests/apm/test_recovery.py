"""Planted graphs are found, noise gives none, and the graphs of real abstracts hold in other abstracts."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import special

import crosstopic as ct
from crosstopic.evaluation.coherence import npmi
from crosstopic.text import count_like
from planted_graphs import gibbs_sample, simulate


def true_signs(model, planted, edges):
    """For each fitted edge, the sign of the planted edge at its place: 0 where there is none."""
    match = (model.doc_topics_.T @ planted.doc_topics).argmax(axis=1)
    assert sorted(match) == [0, 1, 2]
    words = pd.Index(planted.counts.vocabulary)
    places = match[edges["topic"]], words.get_indexer(edges["source"]), words.get_indexer(edges["target"])
    return np.sign(planted.edges[places])


def as_counts(matrix):
    return ct.Counts.from_matrix(matrix, [f"w{s}" for s in range(matrix.shape[1])], ["a"] * len(matrix))


def test_the_sampler_draws_from_the_joint_distribution():
    theta = np.array([[-0.2, 0.1, -0.6], [0.3, -0.9, 0.0]])
    b = np.zeros((2, 3, 3))
    b[0, 0, 1] = b[0, 1, 0] = 0.4
    b[1, 1, 2] = b[1, 2, 1] = -0.7
    w = np.array([0.6, 0.4])
    drawn = gibbs_sample(theta, b, np.tile(w, (20_000, 1)), np.random.default_rng(0), max_count=2, sweeps=12)
    states = np.array(list(product(range(3), repeat=3)))
    energy = states @ (w @ theta) + 0.5 * np.einsum("j,jst,is,it->i", w, b, states, states)
    exact = special.softmax(energy - special.gammaln(states + 1).sum(axis=1))
    seen = np.bincount(drawn @ [9, 3, 1], minlength=27) / len(drawn)
    assert np.abs((seen - exact) / np.sqrt(exact / len(drawn))).max() < 4


@pytest.mark.slow
def test_planted_edges_of_both_signs_are_found_without_the_length_term():
    """Pooled over four samples: one has only 57 edges, so its recall moves in steps of 0.018."""
    right, n_planted = [], 0
    for planted in (simulate(seed=seed) for seed in range(4)):
        model = ct.APM(3, adjust_length=False, n_jobs=1).fit(planted.counts)
        right += list(true_signs(model, planted, model.edges_) == np.sign(model.edges_["weight"]))
        n_planted += np.count_nonzero(planted.edges) / 2
    assert np.mean(right) >= 0.9
    assert np.sum(right) / n_planted >= 0.95


def test_the_evidence_test_keeps_true_edges_of_both_signs(planted, signed_fit):
    drawn = signed_fit.edges_.query("drawn")
    assert (true_signs(signed_fit, planted, drawn) == np.sign(drawn["weight"])).all()
    assert min((drawn["weight"] > 0).sum(), (drawn["weight"] < 0).sum()) >= 8  # of 30 and of 27


def test_with_the_length_term_positive_edges_are_true_and_negative_ones_hidden(planted, planted_fit):
    edges = planted_fit.edges_
    positive = edges[edges["weight"] > 0]
    assert len(positive) >= 12
    assert (true_signs(planted_fit, planted, positive) > 0).mean() >= 0.95
    assert (edges["weight"] < 0).any()
    assert all(weight > 0 for k in range(3) for *_, weight in planted_fit.graph(k).edges(data="weight"))


def test_the_published_objective_chooses_a_penalty_that_finds_planted_edges():
    planted = simulate(6000, 1, 12)
    model = ct.APM(1, objective="published", n_jobs=1).fit(planted.counts)
    words = pd.Index(planted.counts.vocabulary)
    edges = model.edges_[model.edges_["drawn"]]
    truth = planted.edges[0, words.get_indexer(edges["source"]), words.get_indexer(edges["target"])]
    possible = np.count_nonzero(planted.edges[0][np.ix_(*[words.get_indexer(model.terms_)] * 2)]) / 2
    assert (np.sign(truth) == np.sign(edges["weight"])).all()
    assert len(edges) >= 0.7 * possible > 2


def test_noise_that_varies_only_in_length_gives_edges_only_without_the_length_term():
    rng = np.random.default_rng(0)
    counts = as_counts(rng.poisson(0.2 * rng.lognormal(0, 0.9, (1500, 1)), (1500, 40)))
    found = [ct.APM(1, adjust_length=adjust, n_jobs=1).fit(counts).graph(0).size() for adjust in (True, False)]
    assert found[0] <= 2
    assert found[1] >= 100


def test_the_held_out_score_finds_the_planted_number_of_topics(planted):
    train, test = planted.counts.take(np.arange(3400)), planted.counts.take(np.arange(3400, 4000))
    scores = {k: ct.APM(k, adjust_length=False, n_jobs=1).fit(train).score(test) for k in (1, 2, 3, 6)}
    assert max(scores, key=scores.get) == 3


def test_the_held_out_score_gains_nothing_from_topics_on_noise():
    matrix = np.random.default_rng(0).poisson(0.3, (1500, 40))
    train, test = as_counts(matrix[:1000]), as_counts(matrix[1000:])
    one, six = (ct.APM(k, adjust_length=False, n_jobs=1).fit(train).score(test) for k in (1, 6))
    truth = (matrix[1000:] * np.log(0.3) - 0.3 - special.gammaln(matrix[1000:] + 1)).sum(axis=1).mean()
    assert one == pytest.approx(truth, rel=0.005)
    assert six < one


def test_abstracts_give_many_edges_spread_over_the_topics(conference_graphs):
    sizes = np.array([conference_graphs.graph(topic).size() for topic in range(10)])
    assert sizes.sum() >= 300
    assert sizes.max() <= 0.3 * sizes.sum()


def test_each_graph_belongs_to_the_topic_of_its_number(conference_graphs, conference_model):
    agreement = np.corrcoef(conference_graphs.doc_topics_.T, conference_model.doc_topics_.T)[:10, 10:]
    assert agreement.diagonal().min() > 0.9


@pytest.mark.slow
def test_shuffled_abstracts_give_almost_no_edges(conferences, conference_graphs):
    matrix = np.random.default_rng(0).permuted(conferences.matrix.toarray(), axis=0)
    shuffled = ct.Counts.from_matrix(matrix, conferences.vocabulary, conferences.documents["corpus"])
    model = ct.APM(10, 500, n_jobs=1).fit(shuffled, start=ct.MTM(10, n_jobs=1).fit(shuffled))
    assert model.edges_["drawn"].sum() <= 0.05 * conference_graphs.edges_["drawn"].sum()


@pytest.mark.slow
def test_shuffled_abstracts_give_almost_no_edges_among_rare_terms(conferences, conference_model):
    matrix = np.random.default_rng(0).permuted(conferences.matrix.toarray(), axis=0)
    shuffled = ct.Counts.from_matrix(matrix, conferences.vocabulary, conferences.documents["corpus"])
    real = ct.APM(10, 2000, n_jobs=1).fit(conferences, start=conference_model)
    dealt = ct.APM(10, 2000, n_jobs=1).fit(shuffled)
    assert dealt.edges_["drawn"].sum() <= 0.03 * real.edges_["drawn"].sum()


def test_the_best_edges_hold_in_other_abstracts(real_data, conferences, conference_graphs):
    other = pd.read_csv(real_data / "conferences_large.csv.gz")
    fitted = pd.read_csv(real_data / "conferences.csv")
    unseen = ~other["title"].isin(fitted["title"]) & ~other["abstract"].isin(fitted["abstract"])
    other = other[unseen & other["venue"].isin(conferences.corpora) & (other["year"] == 2023)]
    matrix = count_like(conferences, other["abstract"].tolist(), other["venue"].tolist()).matrix
    best = [edge for topic in range(10) for edge in best_edges(conference_graphs, topic)]
    pairs = pd.Index(conferences.vocabulary).get_indexer(np.ravel(best)).reshape(-1, 2)
    assert len(pairs) == 100
    assert npmi(matrix, pairs).mean() >= 0.30


def best_edges(model, topic):
    return model.edges_.query("drawn and topic == @topic").head(10)[["source", "target"]].to_numpy()

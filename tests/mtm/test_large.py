"""The ways of a large fit, forced on a small one, against the exact ways."""

import numpy as np
import pytest

import crosstopic as ct
from crosstopic.evaluation.held_out import split_fold
from crosstopic.models import assignments, sizes
from crosstopic.models.apm import candidates, solver
from crosstopic.models.mtm import collapsed
from crosstopic.models.mtm.simulate import simulate
from crosstopic.subjects.corpora.tables import unit_sentence
from dealing import deal, significant_terms
from planted_graphs import simulate as simulate_graphs


def test_a_fit_that_keeps_nothing_for_each_token_predicts_as_well(conferences, monkeypatch):
    train, test = split_fold(conferences)
    exact = ct.MTM(10, n_jobs=1).fit(train).score(test)
    monkeypatch.setattr(assignments, "MOST_TOKEN_BYTES", 0)
    assert 0 < abs(ct.MTM(10, n_jobs=1).fit(train).score(test) - exact) < np.log(1.01)


def test_the_cheap_step_for_rare_terms_ends_where_the_exact_one_does(monkeypatch):
    counts = simulate(15, n_topics=3, n_terms=300, n_documents=20, length=50).counts
    cheap = ct.MTM(3, n_jobs=1).fit(counts)
    monkeypatch.setattr(collapsed, "_WIDE_FIELD", 99)
    exact = ct.MTM(3, n_jobs=1).fit(counts)
    assert 0 < np.abs(cheap.topic_terms_ - exact.topic_terms_).sum(axis=2).max() < 0.05
    np.testing.assert_allclose(cheap.correlation(kind="posterior"), exact.correlation(kind="posterior"), atol=0.05)


@pytest.mark.slow
def test_tests_on_a_sample_say_so_and_find_nothing_in_shuffles(conferences, monkeypatch):
    monkeypatch.setattr(sizes, "EVIDENCE_ENTRIES", conferences.matrix.nnz // 2)
    start = ct.LDA(5, n_jobs=1).fit(conferences)
    real, dealt = (ct.MTM(5, n_jobs=1).fit(counts, start=start) for counts in (conferences, deal(conferences, 0)))
    assert "random sample of whole units" in unit_sentence(conferences)
    assert significant_terms(real) > 20
    assert (significant_terms(dealt), ct.analysis.strongest_findings(dealt)) == (0, [])
    graphs = ct.APM(5, 100, n_jobs=1).fit(conferences, start=real)
    assert len(graphs.doc_topics_) == graphs.presence_.shape[0] == len(conferences.lengths)
    assert graphs.edges_["drawn"].sum() > 10


@pytest.mark.parametrize("leading", [8, 99])
def test_screened_word_graphs_draw_the_edges_of_unscreened_ones(monkeypatch, leading):
    def drawn():
        edges = ct.APM(3, n_jobs=1).fit(counts, start=start).edges_.query("drawn")
        return set(zip(edges["topic"], edges["source"], edges["target"], strict=True))

    start = ct.LDA(3, n_jobs=1).fit(counts := simulate_graphs().counts)
    exact = drawn()
    monkeypatch.setattr(candidates, "_MOST_UNSCREENED", 0)
    monkeypatch.setattr(solver, "_CELLS_FOR_WEIGHTS", 0)
    monkeypatch.setattr(solver, "_LEAST_FOR_WEIGHTS", leading)
    screened = drawn()
    assert len(exact & screened) >= 0.8 * max(len(exact), len(screened)) > 5

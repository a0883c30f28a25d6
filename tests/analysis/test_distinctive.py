import numpy as np
import pandas as pd
import pytest
from scipy import stats

import crosstopic as ct
from crosstopic.analysis.findings import strongest_findings
from crosstopic.models.evidence import term_sums
from crosstopic.stats.attribution import Sums
from crosstopic.stats.distinctive import Z_95, contrast, discoveries, wilson
from planted_study import planted_counts, planted_documents, theme

NEWSGROUPS = ["comp.graphics", "rec.autos", "rec.motorcycles", "sci.med", "talk.politics.guns"]


def significant(model):
    tables = [model.distinctive_terms(topic) for topic in range(len(model.shared_terms_))]
    return pd.concat(tables).query("significant")


def sums(uses, length=100):
    y, n = np.array(uses, float), np.full(len(uses), float(length))
    return Sums(*(np.array([[part.sum()]]) for part in (y, y * y, y * n, n, n * n)))


def test_sums_equal_a_dense_attribution(model):
    counts, topic = model.counts_, 1
    joint = model.doc_topics_[:, :, None] * model.shared_terms_
    y = counts.matrix.toarray() * joint[:, topic] / joint.sum(axis=1)
    terms, found = term_sums(model)[topic]
    n, y = y.sum(axis=1, keepdims=True), y[:, terms]
    for name, values in {"y": y, "yy": y * y, "yn": y * n, "n": n, "nn": n * n}.items():
        expected = [values[counts.corpus_index == v].sum(axis=0) for v in range(4)]
        np.testing.assert_allclose(getattr(found, name), expected, rtol=1e-4)


def test_without_bursts_the_test_is_the_binomial_mid_p():
    result = contrast(sums([1] * 20 + [0] * 80), sums([1] * 15 + [0] * 285))
    assert result.p.item() == pytest.approx(2 * stats.binom.sf(20, 35, 0.25) + stats.binom.pmf(20, 35, 0.25))


def test_wilson_and_the_false_discovery_rule_match_scipy():
    expected = stats.binomtest(7, 40).proportion_ci(method="wilson")
    assert wilson(np.array(7 / 40), np.array(40), Z_95) == pytest.approx(tuple(expected))
    p = np.random.default_rng(0).random(500) ** 3
    assert 0 < discoveries(p).sum() < (p < 0.05).sum()
    np.testing.assert_array_equal(discoveries(p), stats.false_discovery_control(p) <= 0.05)


@pytest.mark.parametrize("others", [[0] * 500, [1] * 500 + [0] * 4500])
def test_twenty_repeats_in_one_document_are_no_evidence_but_twenty_documents_are(others):
    assert contrast(sums([20] + [0] * 39), sums(others)).p.item() > 0.05
    assert contrast(sums([1] * 20 + [0] * 20), sums(others)).p.item() < 1e-5


def test_a_repeated_word_is_not_flagged_in_a_fit():
    documents = planted_documents()
    documents.loc[0, "text"] += " seaba" * 200
    assert "seaba" not in set(significant(ct.MTM(3, n_jobs=1).fit(ct.prepare(documents)))["term"])


def test_a_planted_difference_is_found_with_its_size(model):
    table = model.distinctive_terms(theme(model, "sea"))
    assert list(table) == ["corpus", "term", "log_ratio", "low", "high", "significant"]
    row = table.set_index(["corpus", "term"]).loc["2002", "kraken"]
    assert row["significant"]
    assert row["low"] < np.log((2.5 / 29.8) / (0.5 / 27.8)) < row["high"]
    assert ((table["low"] <= table["log_ratio"]) & (table["log_ratio"] <= table["high"])).all()
    planted = significant(model)["term"].isin(["kraken", "harbour", "port", "tractor", "horse"])
    assert planted.mean() > 0.85


def test_using_a_topic_more_is_not_wording_it_differently(model):
    assert not model.distinctive_terms(theme(model, "city"))["significant"].any()


def test_one_corpus_has_no_rows_and_a_tiny_one_no_flags():
    assert ct.MTM(3, n_jobs=1).fit(planted_counts(names=["only"])).distinctive_terms(0).empty
    documents = planted_documents()
    documents.loc[:2, "corpus"] = "tiny"
    documents.loc[:2, "text"] += " kraken" * 15
    assert "tiny" not in set(significant(ct.MTM(3, n_jobs=1).fit(ct.prepare(documents)))["corpus"])


def test_a_refit_of_the_same_object_is_not_served_old_evidence(model, shuffled):
    again = ct.MTM(3, n_jobs=1).fit(model.counts_)
    assert len(significant(again))
    assert significant(again.fit(shuffled.counts_)).empty


@pytest.fixture
def newsgroups(real_data):
    posts = pd.read_csv(real_data / "20news.csv.gz").dropna().query("group in @NEWSGROUPS")
    return ct.prepare(posts.rename(columns={"group": "corpus"}))


@pytest.mark.parametrize("data", ["conferences", "newsgroups"])
def test_shuffled_labels_give_almost_no_terms_and_no_findings(data, request):
    counts = request.getfixturevalue(data)
    start = ct.LDA(10).fit(counts)
    real = len(significant(ct.MTM(10).fit(counts, start=start)))
    assert real >= 30
    for seed in range(2):
        labels = np.random.default_rng(seed).permutation(counts.documents["corpus"])
        noise = ct.MTM(10).fit(counts.relabel(labels), start=start)
        assert len(significant(noise)) <= 0.05 * real
        assert strongest_findings(noise) == []

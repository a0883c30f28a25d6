import copy

import numpy as np
import pandas as pd
import pytest

import crosstopic as ct
from crosstopic.subjects.findings.strongest import strongest_findings
from dealing import coverage
from planted_study import planted_counts, planted_documents, theme

NEWSGROUPS = ["comp.graphics", "rec.autos", "rec.motorcycles", "sci.med", "talk.politics.guns"]


def significant(model):
    tables = [model.distinctive_terms(topic) for topic in range(len(model.shared_terms_))]
    return pd.concat(tables).query("significant")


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


@pytest.fixture(scope="module")
def newsgroups(real_data):
    posts = pd.read_csv(real_data / "20news.csv.gz").dropna().query("group in @NEWSGROUPS")
    return ct.prepare(posts.rename(columns={"group": "corpus"}))


@pytest.mark.slow
@pytest.mark.parametrize("data", ["conferences", "newsgroups"])
def test_shuffled_labels_give_almost_no_terms_and_no_findings(data, request):
    counts = request.getfixturevalue(data)
    start = ct.LDA(10).fit(counts)
    real = len(significant(ct.MTM(10).fit(counts, start=start)))
    assert real >= {"conferences": 95, "newsgroups": 40}[data]
    for seed in range(2):
        labels = np.random.default_rng(seed).permutation(counts.documents["corpus"].tolist())
        noise = ct.MTM(10).fit(counts.relabel(labels), start=start)
        assert len(significant(noise)) <= 0.05 * real
        assert strongest_findings(noise) == []


def test_share_intervals_cover_on_shuffled_newsgroups_with_their_few_very_long_posts(newsgroups):
    model, covered = ct.LDA(10).fit(newsgroups), []
    for seed in range(10):
        shuffled = copy.copy(model)
        labels = np.random.default_rng(seed).permutation(newsgroups.documents["corpus"].tolist())
        shuffled.counts_ = newsgroups.relabel(labels)
        covered.append(coverage(shuffled))
    assert 0.92 <= np.mean(covered) <= 0.99


@pytest.mark.slow
def test_one_very_long_text_makes_no_finding(conferences, real_data):
    posts = pd.read_csv(real_data / "20news.csv.gz").dropna().query("group == 'rec.sport.hockey'")["text"]
    for seed in range(3):
        texts = [*conferences.documents["text"].sample(330, random_state=seed), " ".join(posts[:150])]
        model = ct.MTM(10).fit(ct.prepare(pd.DataFrame({"text": texts, "corpus": np.arange(331) % 3})))
        assert strongest_findings(model) == []

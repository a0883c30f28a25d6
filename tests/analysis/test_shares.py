import numpy as np
import pytest

import crosstopic as ct
import toy
from crosstopic.models.mtm.simulate import simulate
from crosstopic.subjects.corpora.tables import corpus_table
from crosstopic.subjects.documents.matching import describe_document
from crosstopic.subjects.shares.tables import has_years, shares_over_time, topic_shares
from crosstopic.subjects.topics.labels import topic_overlap
from crosstopic.subjects.topics.tables import topic_summary
from planted_study import SHARES, theme


@pytest.mark.slow
def test_intervals_cover_the_simulated_truth_90_to_99_percent_of_the_time():
    covered = []
    for seed in range(10):
        planted = simulate(seed=seed)
        model = ct.MTM(6).fit(planted.counts)
        overlap = topic_overlap(model.shared_terms_, model.vocabulary_, planted.topic_terms.mean(0), model.vocabulary_)
        table, truth = topic_shares(model), planted.shares[:, overlap.argmax(axis=1)].T.ravel()
        covered += list((table["low"] <= truth) & (truth <= table["high"]))
    assert 0.90 <= np.mean(covered) <= 0.99


def test_shares_sum_to_one_and_find_the_corpus_that_uses_a_topic_more(model):
    table = topic_shares(model)
    np.testing.assert_allclose(table.groupby("corpus")["share"].sum(), 1, atol=1e-4)
    np.testing.assert_allclose(table["share"][table["topic"] == theme(model, "sea")], SHARES[:, 0], atol=0.09)
    assert topic_summary(model)["share"].is_monotonic_decreasing


def test_years_add_up_to_their_corpus(model):
    years = shares_over_time(model, 0)
    assert sorted(set(years["year"])) == [2010, 2011, 2012]
    assert (years["documents"] == 50).all()
    expected = topic_shares(model).query("topic == 0")["share"]
    np.testing.assert_allclose(years.groupby("corpus")["share"].mean(), expected, atol=1e-6)


def test_without_years_the_message_says_what_to_add():
    model = ct.MTM(2, n_jobs=1).fit(simulate(n_corpora=2, n_documents=20, n_terms=50).counts)
    assert not has_years(model)
    with pytest.raises(ct.CrosstopicError, match="column named date or year"):
        shares_over_time(model, 0)


def test_every_view_goes_by_the_column_that_is_named_as_the_time():
    table = toy.table().rename(columns={"venue": "corpus", "abstract": "text"})
    table = table.assign(year=[1990, 1991] * 90, spoken=["2020-05-04"] * 60 + ["2021-01-02"] * 60 + ["2022-12-31"] * 60)
    model = ct.MTM(3).fit(ct.prepare(table, time="spoken"))
    by_year, by_period = shares_over_time(model, 0), topic_shares(model, "year").query("topic == 0")
    assert sorted(set(by_year["year"])) == [2020, 2021, 2022]
    assert by_year["share"].tolist() == by_period["share"].tolist()
    assert set(corpus_table(model.counts_)["years"]) == {"2020–2022"}
    assert describe_document(model, 179, None).year == "2022"

"""Other corpora over the same topics."""

import numpy as np
import pytest

import crosstopic as ct
from crosstopic.models.evidence import topic_usage
from dealing import significant_terms
from planted_study import planted_documents, theme


@pytest.fixture(scope="module")
def by_year():
    """Fitted to groups that differ in nothing. The column `source` holds the corpora with planted differences."""
    table = planted_documents().rename(columns={"corpus": "source"})
    table["half"] = np.resize(["odd", "Even", "ODD ", "Even", "odd", None], len(table))
    return ct.MTM(3, n_jobs=1).fit(ct.prepare(table.assign(corpus=table["year"].astype(str))))


def test_the_topics_stay_and_the_new_corporas_wordings_are_found(by_year, tmp_path):
    by_year.regroup("Source").save(tmp_path / "model")
    model = ct.MTM.load(tmp_path / "model")
    assert (model.corpora_, by_year.corpora_) == (["2001", "2002", "2003", "2004"], ["2010", "2011", "2012"])
    np.testing.assert_allclose(topic_usage(model).words, topic_usage(by_year).words, atol=1e-3)
    assert (model.shared_terms_ == by_year.shared_terms_).all()
    assert model.phrases_ == by_year.phrases_
    sea = theme(model, "sea")
    assert "kraken" in model.distinctive_terms(sea).query("significant and corpus == '2002'")["term"].tolist()
    fresh = ct.MTM(3, n_jobs=1).fit(model.counts_)
    np.testing.assert_allclose(model.topic_terms_[:, sea], fresh.topic_terms_[:, theme(fresh, "sea")], atol=0.005)
    np.testing.assert_allclose(model.correlation(sea), fresh.correlation(theme(fresh, "sea")), atol=0.1)


def test_a_pair_blanks_repairs_and_the_way_back(by_year):
    model = by_year.merge([0, 1]).regroup(["corpus", "half"])
    assert {name.partition(" · ")[2] for name in model.corpora_} == {"odd", "Even", "(blank)"}
    assert model.repairs_[-1] == "regrouped the documents by corpus and half"
    assert significant_terms(model) == 0
    assert model.split(0).regroup("original corpus").corpora_ == by_year.corpora_


@pytest.mark.parametrize(
    ("by", "cause"),
    [("party", "no column"), ("doi", "600 corpora"), ("year", "already"), ([], "one column, or two")],
)
def test_a_grouping_that_cannot_be_is_refused(by_year, by, cause):
    with pytest.raises(ct.CrosstopicError, match=cause):
        by_year.regroup(by)

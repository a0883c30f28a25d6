import numpy as np
import pytest

import crosstopic as ct
from crosstopic.subjects.findings.strongest import strongest_findings
from crosstopic.subjects.terms.tables import compare_corpora, pair_terms, ranked_terms, term_trends
from crosstopic.subjects.topics.labels import match_topics, topic_labels
from planted_study import planted_documents, theme


def test_ranked_terms_are_the_models_top_terms_with_the_peculiar_marked(model):
    sea = theme(model, "sea")
    table = ranked_terms(model, sea, relevance=1)
    assert table.pivot(index="rank", columns="corpus", values="term").to_dict("list") == model.top_terms(sea).to_dict(
        "list"
    )
    marked = table.query("peculiar")
    assert set(marked.query("term == 'kraken'")["corpus"]) == {"2002"}
    assert set(marked.query("term == 'port'")["corpus"]) == {"2003", "2004"}


def test_relevance_sinks_a_term_that_every_topic_uses():
    documents = planted_documents()
    model = ct.MTM(3, n_jobs=1).fit(ct.prepare(documents.assign(text=documents["text"] + " everywhere1" * 12)))
    assert ranked_terms(model, 0, 1, relevance=1)["term"].tolist() == ["everywhere1"] * 4
    assert "everywhere1" not in set(ranked_terms(model, 0, 5, relevance=0)["term"])


def test_swapping_two_corpora_mirrors_their_comparison(model):
    sea = theme(model, "sea")
    there, back = (
        compare_corpora(model, sea, *pair).set_index("term") for pair in (("2001", "2003"), ("2003", "2001"))
    )
    assert (there.index[0], there.index[-1]) == ("harbour", "port")
    np.testing.assert_allclose(there["log_ratio"], -back["log_ratio"][there.index], atol=1e-6)
    np.testing.assert_allclose(there["low"], -back["high"][there.index], atol=1e-6)
    for pair, cure in ((("2001", "2001"), "two different"), (("2001", "1999"), "1999")):
        with pytest.raises(ct.CrosstopicError, match=cure):
            compare_corpora(model, sea, *pair)


def test_a_pair_is_explained_by_the_terms_planted_in_it(model, shuffled):
    table = pair_terms(model, range(3), "2001", "2002").query("significant")
    sides = table.groupby("side")["term"].agg(set)
    assert "harbour" in sides["both"]
    assert "port" in sides["neither"]
    assert "kraken" in sides["second"] - sides["both"]
    assert not pair_terms(shuffled, range(3), "2001", "2002")["significant"].any()


def test_trends_are_the_planted_ones_and_vanish_when_shuffled(model, shuffled):
    table = term_trends(model, theme(model, "farm")).query("significant")
    assert dict(zip(table["term"], table["direction"], strict=True)) == {"tractor": "rising", "horse": "falling"}
    assert table.query("term == 'tractor'")["probability"].is_monotonic_increasing
    assert not any(term_trends(shuffled, topic)["significant"].any() for topic in range(3))


def test_findings_use_the_users_names_and_leave_out_hidden_topics(model, shuffled):
    sea = theme(model, "sea")
    found = [f for f in strongest_findings(model, topic_labels(model, {sea: "The sea"})) if f.topic == sea]
    assert {finding.kind for finding in found} - {"subtheme"} == {"usage", "wording", "likeness"}
    assert found[0].corpora == ("2001",)
    assert all(f"“{sea} · The sea”" in finding.sentence for finding in found)
    assert sea not in {f.topic for f in strongest_findings(model, topics=[k for k in range(3) if k != sea])}
    assert strongest_findings(shuffled) == []


def test_a_background_topic_is_marked_and_has_no_distinctive_terms(model):
    fitted = ct.MTM(2, n_background=1, n_jobs=1).fit(model.counts_)
    assert ["(background)" in label for label in topic_labels(fitted, {2: "Named"})] == [False, False, True]
    assert not fitted.distinctive_terms(2)["significant"].any()


def test_topics_match_across_vocabularies_but_not_when_split_or_merged():
    old = np.kron(np.eye(3), [0.5, 0.5])
    assert match_topics(old, list("abcdef"), old[:, 1:], list("fedcba")[1:]) == {0: 2, 1: 1, 2: 0}
    split = np.array([old[0], old[0], (old[1] + old[2]) / 2])
    assert match_topics(old, list("abcdef"), split, list("abcdef")) == {}
    assert match_topics(old, list("abcdef"), old, list("uvwxyz")) == {}

"""Evidence comes in units: on the demo's speeches, and on synthetic authors with habits of their own."""

import numpy as np
import pandas as pd
import pytest

import crosstopic as ct
from crosstopic.analysis import corpus_distances, strongest_findings, topic_shares
from crosstopic.evaluation.held_out import assign_folds
from crosstopic.subjects.corpora.tables import cautions, corpus_table
from crosstopic.subjects.terms.tables import term_trends
from crosstopic.subjects.wording.distances import distances_by_topic
from dealing import coverage, deal, significant_terms
from planted_study import planted_documents


def test_the_demo_has_speeches_dates_and_parties_and_the_power_to_compare_them(demo):
    counts = demo.counts_
    assert (counts.unit_index.max() + 1, len(set(counts.dates)), str(counts.dates[0])) == (38, 38, "1982-01-26")
    assert corpus_table(counts)["units"].tolist() == [7, 3, 7, 7, 7, 3, 3, 1]
    assert significant_terms(demo) >= 60
    assert significant_terms(ct.MTM(10).fit(counts.relabel(counts.documents["party"]))) >= 80
    assert len(strongest_findings(demo)) >= 5


def test_a_corpus_of_one_speech_is_grey_and_says_why(demo):
    last = demo.corpora_[-1]
    assert topic_shares(demo).query("corpus == @last")["thin"].all()
    assert corpus_distances(demo).query("second == @last")["thin"].all()
    assert not any(last in finding.corpora for finding in strongest_findings(demo))
    assert f"Fewer than 3 units in {last}" in " ".join(cautions(demo.counts_))


@pytest.mark.slow
def test_speeches_dealt_at_random_give_nothing_though_their_passages_would(demo):
    start = ct.LDA(10).fit(demo.counts_)
    models = [ct.MTM(10).fit(deal(demo.counts_, seed, 4), start=start) for seed in range(10)]
    assert sum(bool(strongest_findings(model)) for model in models) <= 1
    assert np.mean([significant_terms(model) for model in models]) <= 1
    assert 0.90 <= np.mean([coverage(model) for model in models]) <= 0.99
    dealt = models[0].counts_
    as_independent = ct.Counts(dealt.matrix, dealt.vocabulary, dealt.documents)
    assert significant_terms(ct.MTM(10).fit(as_independent, start=start)) > 5


def authors(seed, corpus_of, planted=1.0):
    """24 authors with habits, and 20 posts of each. `corpus_of` is given a post's author and its number."""
    random, author = np.random.default_rng(seed), np.repeat(np.arange(24), 20)
    corpus = corpus_of(author, np.tile(np.arange(20), 24))
    rates = random.gamma(2, 1, (24, 80))[author] * np.repeat(random.dirichlet([0.3, 0.3], len(author)), 40, axis=1)
    rates[corpus == 0, 0] *= planted
    matrix = random.poisson(60 * rates / rates.sum(axis=1, keepdims=True))
    return ct.Counts.from_matrix(matrix, [f"w{term}" for term in range(80)], 2000 + corpus, unit=author)


@pytest.mark.parametrize(
    "corpus_of",
    [
        lambda author, post: author % 4,
        lambda author, post: post % 4,
        lambda author, post: np.where(author < 18, 0, 1 + post % 5),  # six authors make up five corpora
        lambda author, post: (author + (post < 5)) % 3,
    ],
    ids=["nested", "crossed", "few in many", "mostly in one"],
)
@pytest.mark.slow
def test_authors_habits_are_no_finding_wherever_they_write(corpus_of):
    models = [ct.MTM(2, n_jobs=1).fit(authors(seed, corpus_of)) for seed in range(8)]
    assert sum(bool(strongest_findings(model)) for model in models) <= 1
    assert sum(significant_terms(model) > 0 for model in models) <= 2
    assert sum(distances_by_topic(model)["significant"].any() for model in models) <= 2
    assert sum(term_trends(model, 0)["significant"].any() for model in models) <= 1


def test_a_difference_is_still_found_when_every_author_writes_in_every_corpus():
    model = ct.MTM(2, n_jobs=1).fit(authors(0, lambda author, post: post % 4, planted=6))
    assert ("w0",) in [finding.terms for finding in strongest_findings(model)]
    assert "several corpora" in " ".join(cautions(model.counts_))


@pytest.mark.parametrize("corpus_of", [lambda author, post: author % 4, lambda author, post: post % 4])
def test_folds_never_part_a_unit_and_hold_every_corpus(corpus_of):
    counts = authors(0, corpus_of)
    folds = pd.Series(assign_folds(counts, 3))
    assert folds.groupby(counts.unit_index).nunique().max() == 1
    assert folds.groupby(counts.corpus_index).nunique().tolist() == [3] * 4


def test_a_corpus_of_one_unit_is_always_trained_on_and_too_few_units_are_refused():
    counts = authors(0, lambda author, post: np.minimum(author, 1))
    assert set(assign_folds(counts, 3)[:20]) == {-1}
    curve = ct.perplexity_curve(counts, [2], 3, models=["mtm"], n_jobs=1)
    assert (set(curve["corpus"].dropna()), curve["perplexity"].notna().all()) == ({"2001"}, True)
    with pytest.raises(ct.CrosstopicError, match=r"too few units.*at most 2 folds"):
        assign_folds(counts.take(np.arange(60)), 3)


def test_passages_take_their_document_as_their_unit_unasked(tmp_path):
    planted_documents(n=6, length=200).assign(
        text=lambda table: table["text"].str.replace(r"((?:\w+ ){10})", r"\1. ", regex=True)
    ).to_csv(tmp_path / "long.csv", index=False)
    collection = ct.read(tmp_path / "long.csv", passage_words=40)
    for counts in (ct.prepare(collection), ct.prepare(collection.documents)):
        assert (len(counts.documents) > 100, counts.unit_index.max() + 1) == (True, 24)


def test_a_unit_and_a_time_are_named_in_any_spelling_and_survive_every_step(tmp_path):
    table = planted_documents(n=12).assign(**{"Speaker ID": ["Ann", " ann", "Bo", ""] * 12, "When": "31/12/2020"})
    table.to_csv(tmp_path / "talks.csv", index=False)
    made = [
        ct.prepare(ct.read(tmp_path / "talks.csv", unit="speaker_id", time="when")),
        ct.prepare(ct.read(tmp_path / "talks.csv"), unit="speakerid", time="WHEN"),
        ct.prepare(table, unit="Speaker ID", time="When"),
    ]
    bare = made[0].matrix, made[0].vocabulary, table["corpus"]
    made.append(ct.Counts.from_matrix(*bare, metadata=table[["Speaker ID", "When"]], unit="Speaker ID", time="When"))
    made.append(ct.Counts.from_matrix(*bare, unit=table["Speaker ID"], time=table["When"]))
    ct.LDA(2).fit(made[0]).save(tmp_path / "model")
    for counts in [*made, ct.LDA.load(tmp_path / "model").counts_, made[0].take(np.arange(8)).relabel("abababab")]:
        assert counts.unit_index[:8].tolist() == [0, 0, 1, 2, 0, 0, 1, 3]  # a blank is a unit by itself
        assert str(counts.dates[0]) == "2020-12-31"
    assert ct.read(tmp_path / "talks.csv", unit="year").unit == "year"
    for settings, complaint in (
        ({"unit": "author"}, "no column 'author' for the unit"),
        ({"time": "Speaker ID"}, "holds no dates"),
    ):
        with pytest.raises(ct.CrosstopicError, match=complaint):
            ct.prepare(table, **settings)
    with pytest.raises(ct.CrosstopicError, match="unit has 2 rows"):
        ct.Counts.from_matrix(*bare, unit=[1, 2])


def test_a_column_that_looks_like_a_unit_is_taken_and_others_are_not():
    table, rows = planted_documents(n=30), np.arange(120)
    idle = {"sex": rows % 2, "score": rows % 17, "month": rows // 5, "source": rows // 10, "speaker": rows // 30}
    assert ct.prepare(table.assign(**idle, user=np.where(rows % 3, "Anonymous", rows))).unit is None
    assert ct.prepare(table.assign(age=rows // 30 * 10 + rows % 10)).unit is None
    assert ct.prepare(table.assign(Author=rows % 17)).unit == "Author"
    assert ct.prepare(table.assign(sitting=rows // 5)).unit == "sitting"
    assert ct.prepare(table.assign(speech=rows // 2, speaker=rows // 6)).unit == "speaker"
    assert ct.prepare(table.assign(speech=rows // 2, speaker=rows // 6), unit="speech").unit == "speech"
    assert ct.prepare(table.assign(speech=rows // 2), unit="none").unit_index.tolist() == rows.tolist()


def test_the_demos_speeches_are_its_units_unasked_however_they_are_dealt(demo):
    counts = ct.prepare(deal(demo.counts_, 0, 4).documents)
    assert (counts.unit, counts.unit_index.max() + 1) == ("speech", 38)

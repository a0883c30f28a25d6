"""Topics carry on: through other preparation and more documents."""

import numpy as np
import pandas as pd
import pytest

import crosstopic as ct
import toy
from crosstopic.analysis import compare_fits, new_themes, topic_shares
from crosstopic.errors import CrosstopicError
from crosstopic.models.mtm.history import Repair
from crosstopic.models.mtm.repair import repaired

ALL = ("sea", "farm", "music", "space")


def documents(**options):
    table = toy.table(**options).rename(columns={"venue": "corpus", "abstract": "text"})
    return table.assign(side=np.where(table["corpus"] == "North", "Up", "Down"))


@pytest.fixture(scope="module")
def model():
    return ct.MTM(3).fit(ct.prepare(documents()))


def agreement(first, second):
    return np.mean(first.doc_topics_.argmax(axis=1) == second.doc_topics_[: len(first.doc_topics_)].argmax(axis=1))


def test_a_refit_keeps_numbers_repairs_and_the_regrouping(model):
    mine = repaired(model.split(0).merge([1, 2]), Repair("remove", words=("whale",))).regroup("side")
    again = ct.MTM(3).fit(ct.prepare(documents(), stop_words=["violin"]), start=mine)
    assert agreement(mine, again) > 0.97
    assert again.corpora_ == ["Down", "Up"]
    assert {"whale", "violin"}.isdisjoint(again.vocabulary_)
    assert again.repairs_[:-1] == mine.repairs_
    assert set(compare_fits(mine, again)[0]["fate"]) <= {"stayed"}


def test_a_refit_that_changes_nothing_moves_no_document(model):
    np.testing.assert_allclose(ct.MTM(3).fit(model.counts_, start=model).doc_topics_, model.doc_topics_, atol=1e-6)


def test_other_documents_under_the_same_ids_get_their_own_topics(model):
    other = documents(seed=5)
    again = ct.MTM(3).fit(ct.prepare(other), start=model)
    assert again.doc_topics_.argmax(axis=1).tolist() == [toy.topic_of(model, toy.theme_of(t)) for t in other["text"]]


@pytest.mark.parametrize(("n_topics", "step", "fate"), [(2, "merged", "merged"), (4, "split", "split")])
def test_another_number_of_topics_is_reached_by_a_repair(model, n_topics, step, fate):
    again = ct.MTM(n_topics).fit(model.counts_, start=model)
    assert again.doc_topics_.shape[1] == n_topics
    assert again.repairs_[-1].startswith(step)
    assert fate in set(compare_fits(model, again)[0]["fate"])


def test_documents_of_another_subject_are_refused(model):
    with pytest.raises(CrosstopicError, match="Start afresh"):
        ct.MTM(3).fit(toy.counts(themes=["space"]), start=model)


def test_added_documents_leave_every_earlier_weight_and_share(model):
    longer = model.extend(documents(seed=1, themes=ALL, n_documents=120).assign(corpus="East", year=2024))
    np.testing.assert_array_equal(longer.doc_topics_[:180], model.doc_topics_)
    before, after = topic_shares(model), topic_shares(longer).query("corpus != 'East'").reset_index(drop=True)
    np.testing.assert_allclose(before["share"], after["share"], rtol=1e-12)
    assert "comet" in longer.vocabulary_
    assert longer.counts_.documents["id"].is_unique
    assert np.nanmax(longer.counts_.years) == 2024


def test_a_new_theme_is_found_and_becomes_a_topic_but_more_of_the_same_is_none(model):
    added = documents(seed=1, themes=ALL, n_documents=120)
    longer = model.extend(added)
    (theme,) = new_themes(longer).itertuples()
    assert set(theme.terms) <= set(toy.THEMES["space"].split())
    made = repaired(longer, Repair("gather", name=theme.label, rows=tuple(theme.rows)))
    assert ((made.doc_topics_[180:].argmax(axis=1) == 3) == (added["text"].map(toy.theme_of) == "space")).all()
    assert new_themes(model.extend(documents(seed=2))).empty


def test_added_documents_join_the_spellings_units_and_regrouping_of_the_fit():
    first = documents().assign(author=[f"author {row % 30}" for row in range(180)])
    model = ct.MTM(3).fit(ct.prepare(first, unit="author")).regroup("side")
    one = documents(seed=1).head(1).assign(corpus="NORTH", Author="author 0")
    longer = model.extend(pd.concat([one, first.head(2).drop(columns="author")], ignore_index=True))
    assert longer.counts_.documents.iloc[-1][["corpus", "original corpus"]].tolist() == ["Up", "North"]
    assert longer.counts_.unit_index[-1] == longer.counts_.unit_index[0]
    assert longer.n_added_ == 1
    with pytest.raises(CrosstopicError, match="already"):
        model.extend(first)


def test_a_document_has_the_same_weights_in_any_batch(model):
    new = documents(seed=3).head(30)
    whole = model.transform(new)
    np.testing.assert_allclose(model.transform(ct.prepare(new.head(10))), whole[:10])
    np.testing.assert_allclose(model.transform(ct.prepare(new.head(1))), whole[:1])
    np.testing.assert_allclose(model.transform(new["text"].tolist(), corpus=new["corpus"]), whole)
    np.testing.assert_allclose(model.transform(new["text"].tolist()[:1]), model.transform(new["text"])[:1])


@pytest.mark.slow
def test_abstracts_keep_their_topics_and_a_seed_means_what_it_says(conferences):
    seeded = ct.MTM(13, seeds={"Fairness": ["fair", "fairness"]}).fit(conferences)
    in_the_app = repaired(ct.MTM(12).fit(conferences), Repair("seed", name="Fairness", words=("fair", "fairness")))
    np.testing.assert_array_equal(seeded.doc_topics_, in_the_app.doc_topics_)
    led = conferences.documents["text"][seeded.doc_topics_.argmax(axis=1) == seeded.seed_names_.index("Fairness")]
    assert led.str.contains("(?i)fair").mean() > 0.7
    counts = ct.prepare(conferences.documents, stop_words=["model", "learning"], min_count=8)
    assert agreement(seeded, ct.MTM(13).fit(counts, start=seeded)) > 0.9


@pytest.mark.slow
@pytest.mark.parametrize("held_out", ["sci.space", "rec.sport.hockey", None])
def test_a_newsgroup_that_was_held_out_is_found(real_data, held_out):
    posts = pd.read_csv(real_data / "20news.csv.gz").dropna().sample(5000, random_state=0).assign(corpus="Posts")
    is_added = (posts["group"] == held_out) | (np.arange(5000) < 500)
    model = ct.MTM(15).fit(ct.prepare(posts[~is_added])).extend(posts[is_added])
    groups = [model.counts_.documents["group"][rows].mode()[0] for rows in new_themes(model)["rows"]]
    assert set(groups) == {held_out} - {None}

import numpy as np
import pandas as pd
import pytest

import crosstopic as ct
from crosstopic.subjects.documents.matching import (
    describe_document,
    find_terms,
    matching_documents,
    search_hits,
    term_topics,
)
from crosstopic.subjects.documents.placement import more_like, place_text, similar_documents, suggest_corpus
from crosstopic.subjects.time.phrases import occurrences
from planted_study import planted_documents, theme


def test_documents_match_every_choice_and_named_corpora_take_turns(model):
    sea = theme(model, "sea")
    rows = matching_documents(model, sea, ["2002", "2004"], ["kraken", "port"])
    found = model.counts_.documents.iloc[rows]
    assert (found["text"].str.contains("kraken") & found["text"].str.contains("port")).all()
    assert found["corpus"][:6].value_counts().to_dict() == {"2002": 3, "2004": 3}
    assert matching_documents(model, sea)[0] == model.doc_topics_[:, sea].argmax()


def test_a_random_draw_is_the_same_documents_in_a_seeded_order(model):
    top, drawn = matching_documents(model, 0), matching_documents(model, 0, seed=1)
    assert sorted(top) == sorted(drawn)
    assert top.tolist() != drawn.tolist() == matching_documents(model, 0, seed=1).tolist()
    assert model.doc_topics_[drawn, 0].min() > 0.09


def test_a_document_keeps_its_text_and_marks_only_the_topics_words(model):
    sea = theme(model, "sea")
    row = next(row for row in matching_documents(model, sea, terms=["kraken"]) if model.doc_topics_[row, sea] < 0.6)
    record, document = model.counts_.documents.iloc[row], describe_document(model, row, sea, ["kraken"])
    assert "".join(text for text, _ in document.pieces) == record["text"]
    assert {text for text, mark in document.pieces if mark == "sought"} == {"kraken"}
    marked = [text for text, mark in document.pieces if mark == "topical"]
    assert marked == [word for word in record["text"].split() if word.startswith(("sea", "harbour", "port"))]
    assert (document.title, document.year) == (record["title"], str(record["year"]))
    assert document.link == f"https://doi.org/{record['doi']}"


def test_links_go_only_to_doi_org_and_a_huge_text_is_cut_around_the_term():
    documents = planted_documents(n=30)
    documents.loc[:1, "doi"] = ["javascript:alert(1)", 'https://dx.doi.org/10.1000/a"<b>']
    documents.loc[0, "text"] = "cityba " * 5000 + "kraken"
    model = ct.MTM(3, n_jobs=1).fit(ct.prepare(documents))
    first, second = (describe_document(model, row, None, ["kraken"]) for row in (0, 1))
    assert (first.link, second.link) == ("", "https://doi.org/10.1000/a%22%3Cb%3E")
    assert ("kraken", "sought") in first.pieces
    assert sum(len(text) for text, _ in first.pieces) < 13_000


def test_search_reads_a_query_as_documents_were_read_and_suggests_near_terms(model):
    assert find_terms(model, " Kraken, port ") == ["kraken", "port"]
    assert term_topics(model, "tractor")["topic"].tolist() == [theme(model, "farm")]
    with pytest.raises(ct.CrosstopicError, match="Try tractor"):
        find_terms(model, "tracter")


def test_a_new_text_gets_its_topics_and_its_corpus(model):
    texts = planted_documents(n=20, seed=1).groupby("corpus")["text"].agg(" ".join)
    likeliest = [place_text(model, text).corpora["corpus"][:2].tolist() for text in texts]
    assert [likeliest[0][0], likeliest[1][0], likeliest[3][0]] == ["2001", "2002", "2004"]
    assert "2003" in likeliest[2]
    placement = place_text(model, "cityba citybi cityda citydo cityfu citygo")
    assert placement.topics["topic"][0] == theme(model, "city")
    np.testing.assert_allclose(placement.topics["share"].sum(), 1, atol=1e-4)
    assert placement.corpora["probability"][0] < 0.8
    with pytest.raises(ct.CrosstopicError, match="longer text"):
        place_text(model, "nothing known here")


def test_a_text_is_nearest_to_itself_and_to_its_theme(model):
    text = model.counts_.documents["text"][7]
    nearest = similar_documents(model, text, 6)
    assert (nearest.index[0], nearest["similarity"].iloc[0]) == (7, pytest.approx(1, abs=1e-4))
    assert more_like(model, 7, 5).index.tolist() == nearest.index[1:].tolist()


def test_labels_that_mean_nothing_give_even_probabilities(shuffled):
    advice = suggest_corpus(shuffled, planted_documents(n=10, seed=1)["text"])
    assert np.abs(advice.to_numpy() - 0.25).max() < 0.12
    assert advice.attrs["accuracy"] < 0.33


@pytest.mark.slow
def test_the_venue_of_a_held_out_abstract_is_suggested_with_honest_probabilities(conferences):
    is_held = np.arange(len(conferences.lengths)) % 4 == 0
    held = conferences.documents[is_held]
    advice = suggest_corpus(ct.MTM(10).fit(conferences.take(~is_held)), held["text"])
    is_right, sureness = advice.idxmax(axis=1).to_numpy() == held["corpus"].to_numpy(), advice.max(axis=1).to_numpy()
    assert is_right.mean() >= 0.42
    for half in (sureness < np.median(sureness), sureness >= np.median(sureness)):
        assert abs(is_right[half].mean() - sureness[half].mean()) < 0.07


@pytest.mark.parametrize(
    ("sought", "rows"),
    [("U.S.", [0, 5]), ("9/11", [1]), ("C++", [2]), ("c", [3]), ("transformer", [4, 5]), ("“transformers.”", [4, 5])],
)
def test_search_and_phrase_counts_find_what_was_typed(sought, rows):
    said = [
        "the U.S. army",
        "after 9/11, us",
        "in C++ code",
        "vitamin C, 9 11",
        "transformer-based",
        "U.S transformers",
    ]
    texts = [f"{words} harbour {'sailor anchor' if row % 2 else 'tractor barley'}" for row, words in enumerate(said)]
    model = ct.MTM(2).fit(
        ct.prepare(pd.DataFrame({"corpus": "A", "text": texts}), min_count=1, min_documents=1, language="en")
    )
    assert np.flatnonzero(search_hits(model, sought)).tolist() == rows
    assert np.flatnonzero(occurrences(model, sought)).tolist() == rows

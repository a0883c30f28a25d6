"""From a collection to counts, with every document accounted for."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer

import crosstopic as ct
from crosstopic.storage.bundle import read_bundle, write_bundle
from crosstopic.subjects.corpora import tables as summary
from crosstopic.text import count_like, term_spans
from files import delimited, load

WORDS = ["tide", "bee", "bridge", "bread", "storm", "baker", "flower", "moon"]
FILLER = {"propose", "proposed", "paper", "github", "https", "http", "applause", "laughter", "nan"}


def random_texts(count, seed=0):
    generator = np.random.default_rng(seed)
    return [" ".join(generator.choice(WORDS, 12)) for _ in range(count)]


def frame(texts, corpus="A", **columns):
    return pd.DataFrame({"corpus": corpus, "text": texts, **columns})


def test_counts_equal_scikit_learns():
    texts = [*random_texts(40), "tide rare rare rare rare rare"]
    counts, peer = ct.prepare(frame(texts)), CountVectorizer(min_df=3)
    assert (counts.matrix != peer.fit_transform(texts)).nnz == 0
    assert counts.vocabulary == peer.get_feature_names_out().tolist()
    assert counts.matrix.has_sorted_indices


def test_rows_keep_their_ids_titles_and_corpus_when_others_drop_out():
    texts = random_texts(10)
    texts[2], texts[4], texts[6] = "", "and of the", "zebra quartz"
    rows = [[f"d{n}", "AB"[n % 2], f"Title {n}", text] for n, text in enumerate(texts, 1)]
    collection = load({"f.csv": delimited([["id", "venue", "title", "text"], *rows])})
    assert "d7" in set(ct.prepare(collection).documents["id"])  # in so few, no document is given up for a threshold
    counts = ct.prepare(collection, min_count=2)
    kept = [row for row in rows if row[0] not in ("d3", "d5", "d7")]
    assert counts.documents[["id", "corpus", "title", "text"]].to_numpy().tolist() == kept
    assert counts.matrix.toarray().tolist() == [[row[3].split().count(t) for t in counts.vocabulary] for row in kept]
    assert summary.dropped_table(collection, counts)[["reason", "document"]].to_numpy().tolist() == [
        ["only stop words and numbers", "Title 5"],
        ["only rare words", "Title 7"],
    ]
    steps = summary.steps_table(collection, counts).set_index("step")["documents"]
    assert steps[["Records in the files", "Read", "Stop words and numbers", "Minimum count"]].tolist() == [10, 9, 8, 7]
    assert summary.headline(collection, counts) == "7 documents in 2 corpora · 8 terms · 3 documents left out"


def test_missing_cells_and_numbers_in_a_dataframe_make_no_term():
    table = frame([*random_texts(5), None, np.nan, 42, pd.NA], corpus=2019).set_axis(list("abcdefghi"))
    counts = ct.prepare(table, min_count=1, min_documents=1)
    assert set(counts.vocabulary) == set(WORDS)
    assert (counts.corpora, counts.dropped["id"].tolist()) == (["2019"], list("fghi"))


def test_duplicates_are_reported_and_counted_once():
    text = "Old bridges sway in storms, and engineers damp the motion of their long decks with heavy weights."
    text = " ".join([text, *random_texts(3)])
    rows = [
        (text, "Bridges", "10.1/a"),
        (f"BACKGROUND: {text.upper()} © 2020 Press.", "", ""),
        (text.replace("long", "wide"), "BRIDGES.", ""),
        (text.replace("heavy", "steel"), "Ponts", "10.1/A"),
        ("Sourdough rises slowly in cold kitchens.", "Bridges", "10.1/a"),
    ]
    table = pd.DataFrame(rows, columns=["text", "title", "doi"]).assign(corpus=list("ABBBB"))
    counts = ct.prepare(table, min_count=1, min_documents=1)
    assert counts.dropped.to_numpy().tolist() == [[row, "B", "duplicate of 0"] for row in "123"]
    assert counts.matrix[:, counts.vocabulary.index("sway")].sum() == 1
    assert ct.prepare(table, min_count=1, drop_duplicates=False, min_documents=1).dropped.empty


def test_upper_thresholds():
    texts = [f"sea sea sea {text}" for text in random_texts(30)]
    assert "sea" not in ct.prepare(frame(texts), max_share=0.99).vocabulary
    commonest = pd.Series(" ".join(texts).split()).value_counts().index[:2]
    assert ct.prepare(frame(texts), max_terms=2).vocabulary == sorted(commonest)


@pytest.mark.parametrize(
    ("table", "settings", "message"),
    [
        (frame(random_texts(5)), {"min_count": 100}, "min_count.* 100.*5 distinct documents"),
        (frame(random_texts(5)), {"min_documents": 10}, "min_documents.* 10"),
        (frame(random_texts(5)), {"max_share": 0.01}, "max_share"),
        (frame(random_texts(5)), {"max_terms": 10**7}, "max_terms"),
        (frame(random_texts(5)), {"stop_words": "tide"}, "stop_words must be a list"),
        (frame(random_texts(5)), {"min_df": 1}, "no setting 'min_df'"),
        (frame(["the and", "of 42"]), {}, "only stop words"),
        (frame(["", "?"]), {}, "no words"),
        (frame([]), {}, "no rows"),
        (frame(["tide"], corpus=None), {}, "Row 0 has no corpus"),
        (pd.DataFrame({"text": ["tide"]}), {}, "column named 'corpus'"),
        (["tide"], {}, "DataFrame"),
    ],
)
def test_a_message_names_the_setting_or_the_fault(table, settings, message):
    with pytest.raises(ct.CrosstopicError, match=message):
        ct.prepare(table, **settings)


def test_more_topics_than_documents_names_the_setting():
    with pytest.raises(ct.CrosstopicError, match=r"n_topics|umber of topics"):
        ct.MTM(n_topics=6).fit(ct.prepare(frame(random_texts(5))))


@pytest.mark.parametrize(
    ("sizes", "caution"),
    [([30], "one corpus"), ([30, 30], None), ([2500, 2500, 25], "Few documents in C"), ([30, 30, 30], None)],
)
def test_few_or_small_corpora_work_and_say_what_cannot_be_concluded(sizes, caution):
    counts = ct.prepare(frame(random_texts(sum(sizes)), np.repeat(list("ABC")[: len(sizes)], sizes)))
    assert [caution in remark for remark in summary.cautions(counts)] == [True] * bool(caution)
    table = summary.corpus_table(counts)
    assert table[["documents", "words", "mean_length"]].to_numpy().tolist() == [[n, 12 * n, 12] for n in sizes]


def test_short_answers_all_stay_and_are_independent_unless_their_file_is_there_twice():
    pool = [" ".join(text.split()[: 1 + number % 8]) for number, text in enumerate(random_texts(40))]
    pool[0] = "Bread is too dear for us."
    pool[1] = "Bread is too dear for us. The tide ruins every bridge."
    table = frame(np.random.default_rng(0).choice(pool, 1000), np.resize(list("ABC"), 1000), title="Mrs")
    counts = ct.prepare(table)
    assert (len(counts.lengths), counts.unit, counts.preparation["boilerplate"]) == (1000, None, {})
    twice = pd.concat([table.assign(source="a.csv"), table.assign(source="a (2).csv")], ignore_index=True)
    assert len(ct.prepare(twice).lengths) == 1000


def test_thresholds_fall_only_where_they_would_empty_documents():
    rare = [f"{word}{number}" for number in range(10) for word in ("kelp", "kelp")]
    for texts, size, minimum in ((random_texts(60), 60, 5), ([*random_texts(40), *rare], 60, 2)):
        counts = ct.prepare(frame(texts))
        assert (len(counts.lengths), counts.preparation["options"]["min_count"]) == (size, minimum)
    assert len(ct.prepare(frame(texts), min_count=5).lengths) == 40


def test_real_survey_answers_stay(real_data):
    counts = ct.prepare(ct.read(real_data / "gadarian.csv", corpus="treatment"))
    assert (len(counts.lengths) >= 335, counts.unit) == (True, None)


def test_clean_abstracts_have_no_boilerplate_no_shared_units_and_the_papers_thresholds(conference_model):
    counts = conference_model.counts_
    options = counts.preparation["options"]
    assert (counts.unit, counts.preparation["boilerplate"], len(counts.lengths)) == (None, {}, 2598)
    assert (options["min_count"], options["min_documents"]) == (5, 3)


@pytest.fixture(scope="module")
def with_phrases():
    texts = [f"Neural networks and {text}. Deep. Learning" for text in random_texts(20)]
    return ct.prepare(
        frame([*texts, *["tide neural network", "networks bee neural"]]), phrases=True, min_count=1, min_documents=1
    )


def test_phrases_replace_their_words_and_do_not_span_a_full_stop(with_phrases):
    counts = summary.vocabulary_table(with_phrases).set_index("term")["count"]
    assert counts[counts.index.str.contains(" ")].to_dict() == {"neural networks": 21}
    assert counts[["neural", "networks", "deep"]].tolist() == [1, 1, 20]


def test_new_text_is_counted_the_same_way_even_after_saving(with_phrases, tmp_path):
    write_bundle(tmp_path / "counts", "counts", with_phrases)
    saved = read_bundle(tmp_path / "counts", "counts")
    new = count_like(saved, [*saved.documents["text"], "unknown words", ""], "A")
    assert (new.matrix[:-2] != with_phrases.matrix).nnz == 0
    assert new.lengths[-2:].tolist() == [0, 0]


def test_spans_point_into_the_text_as_typed(with_phrases):
    text = "İ <b>Neural Network</b>, the TIDE’s https://example.org/bee moon"
    found = [(text[start:end], term) for start, end, term in term_spans(with_phrases, text)]
    assert found == [("Neural Network", "neural networks"), ("TIDE’s", "tide"), ("moon", "moon")]


def test_no_publisher_is_left_in_real_scopus_abstracts(real_data):
    counts = ct.prepare(ct.read(real_data / "exports/scopus_litstudy.csv"), min_count=1, min_documents=1)
    assert not {"elsevier", "springer", "wiley", "ieee", "ltd", "reserved", "licensee"} & set(counts.vocabulary)


def test_real_top_terms_hold_no_filler_and_no_singular_beside_its_plural(conference_model):
    for topic in range(10):
        for terms in map(set, conference_model.top_terms(topic, 20).T.to_numpy()):
            assert not terms & FILLER
            assert not terms & {plural for t in terms for plural in (t + "s", t + "es", t[:-1] + "ies")}

"""Text that is not independent evidence: reprints, boilerplate, and the parts of one long text. All are synthetic."""

import json

import numpy as np
import pandas as pd
import pytest

import crosstopic as ct
from crosstopic.subjects.corpora.removed import boilerplate_table, stop_word_table
from crosstopic.subjects.corpora.section import SECTION
from crosstopic.subjects.corpora.tables import dropped_table, unit_sentence
from crosstopic.text import count_like, term_spans
from crosstopic.text.search import count_phrase
from dealing import significant_terms
from files import load

WORDS = [f"word{number}" for number in range(200)]
FOOTER = "Subscribe to the Harbour Gazette for daily news."


def story(random, sentences=8, words=WORDS):
    return " ".join(" ".join(random.choice(words, 10)) + "." for _ in range(sentences))


def stories(sentences=8):
    random = np.random.default_rng(0)
    return pd.DataFrame({"corpus": np.repeat(list("ABC"), 40), "text": [story(random, sentences) for _ in range(120)]})


def methods(counts):
    return " ".join(SECTION.methods(ct.Results(ct.MTM(2, n_jobs=1).fit(counts))))


def test_reprints_are_one_unit_and_no_finding():
    table, original = stories(), story(np.random.default_rng(1), 12, WORDS[:60])
    table.loc[:14, "text"] = [f"TOWN{n}, May {n} (Wire) - {original[: len(original) - 15 * n]}" for n in range(15)]
    counts = ct.prepare(table)
    assert counts.unit_index.tolist() == [0] * 15 + list(range(1, 106))
    assert not counts.preparation["boilerplate"]
    assert "106 documents (near copies count once)" in unit_sentence(counts)
    assert "14 near copies" in methods(counts)
    assert significant_terms(ct.MTM(2, n_jobs=1).fit(counts)) == 0
    assert ct.prepare(table, unit="none").unit_index.max() + 1 == 120


def test_a_copy_does_not_join_the_units_of_its_two_authors():
    table = stories().assign(author=np.arange(120) // 4)
    table.loc[4, "text"] = "Reprinted: " + table.loc[0, "text"]
    assert ct.prepare(table).unit_index[:8].tolist() == [0] * 5 + [1] * 3


@pytest.mark.parametrize(("sentences", "times"), [(8, 1), (2, 6)], ids=["short footer", "most of each text"])
def test_a_footer_is_taken_out_everywhere_and_can_be_put_back(sentences, times):
    table, footer = stories(sentences), [FOOTER.replace("daily", f"daily{n}") for n in range(times)]
    plain = ct.prepare(table)
    table.loc[:39, "text"] += "\n" + " ".join(footer)
    table.loc[1, "text"] = table.loc[1, "text"].replace(".\n", " ")
    counts, text = ct.prepare(table), table.loc[0, "text"]
    assert (counts.vocabulary, (counts.matrix != plain.matrix).nnz, counts.unit) == (plain.vocabulary, 0, None)
    assert sorted(boilerplate_table(counts)["sentence"]) == footer
    assert counts.documents.loc[0, "text"] == text
    assert "Gazette" not in json.dumps(counts.preparation)
    assert "repeat word for word" in methods(counts)
    assert not count_phrase(counts, "harbour gazette").any()
    for settings in ({"keep_sentences": footer[:1]}, {"drop_boilerplate": False}):
        assert "gazette" in ct.prepare(table, **settings).vocabulary


def test_new_text_and_marked_words_leave_boilerplate_out_too():
    table = stories()
    table.loc[:39, "text"] += " " + FOOTER
    text = f"word1 word2. {FOOTER}"
    table.loc[50, "text"] += " harbour"
    counts = ct.prepare(table, keep_words=["harbour"])
    assert count_like(counts, [text, "harbour"], "A").lengths.tolist() == [2, 1]
    assert [term for *_, term in term_spans(counts, text)] == ["word1", "word2"]


def test_independent_texts_and_a_sentence_that_a_few_quote_are_left_alone():
    table = stories()
    table.loc[:3, "text"] += " " + FOOTER
    counts = ct.prepare(table)
    assert (counts.unit, counts.preparation["boilerplate"], list(counts.documents)) == (None, {}, ["id", *table])
    assert stop_word_table(counts).to_numpy().tolist() == [[word, 4, "stop word"] for word in ("to", "the", "for")]


def test_one_long_text_for_each_corpus_is_compared_by_runs_of_its_passages():
    random = np.random.default_rng(0)
    files = {f"{name}.txt": story(random, 300, WORDS + ["kelp"] * 8 * (name == "A")) for name in "ABC"}
    files["C.txt"] += "\n\n" + "And so on. " * 60
    collection = load(files)
    counts = ct.prepare(collection)
    assert pd.Series(counts.unit_index).groupby(counts.corpus_index).nunique().tolist() == [20] * 3
    assert (np.diff(counts.unit_index) >= 0).all()
    assert "the findings describe these texts" in unit_sentence(counts)
    assert "passages of about 50 words" in methods(counts)
    assert set(dropped_table(collection, counts)["document"]) == {"C"}
    findings = ct.analysis.strongest_findings(ct.MTM(2, n_jobs=1).fit(counts))
    assert {term for finding in findings for term in finding.terms} == {"kelp"}
    assert ct.prepare(load(files, passage_words=100)).unit_index.max() + 1 >= 27
    assert len(ct.prepare(collection, unit="none").lengths) == 3


def test_long_texts_stay_whole_where_the_corpora_have_enough_of_them():
    counts = ct.prepare(stories(60)[35:82])
    assert (len(counts.lengths), counts.unit) == (47, None)

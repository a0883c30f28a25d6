"""Where a document's corpus comes from."""

import pytest

import crosstopic as ct
from crosstopic.readers import ReadOptions
from crosstopic.readers.columns import year_in
from crosstopic.readers.grouping import propose_merges
from files import EXPORTS, TEXTS, corpora, delimited, load, workbook


def table(labels, column="venue"):
    return {"file.csv": delimited([[column, "text"], *[[name, f"Tide number {n}"] for n, name in enumerate(labels)]])}


def test_names_stay_as_typed():
    names = ["NA", "None", "2019", "007", "<b>x</b>", "![a](b)", "$x$", "=1+1", "Müller"]
    assert corpora(table(names)) == names
    assert corpora({"file.xlsx": workbook(Sheet=[["venue", "text"], [2019.0, TEXTS[0]], ["NA", TEXTS[1]]])}) == [
        "2019",
        "NA",
    ]


def test_a_blank_corpus_is_reported_and_dropped_only_from_a_named_column():
    guessed, named = (load(table(["A", " ", "B"]), corpus=column) for column in (None, "venue"))
    assert guessed.documents["corpus"].tolist() == ["A", "(blank)", "B"]
    assert "blank" in guessed.notes[0]
    assert named.skipped.to_numpy().tolist() == [["file.csv", 2, "no corpus: its venue is blank"]]


def test_spellings_are_joined_with_a_note():
    collection = load(table(["icml ", "ICML", "Icml", "ICML", "KDD"]))
    assert collection.documents["corpus"].tolist() == ["ICML"] * 4 + ["KDD"]
    assert collection.notes == ["Joined 'ICML', 'icml ', 'Icml' as one corpus, ICML."]


def test_a_full_stop_or_full_width_letters_make_no_other_corpus():
    assert corpora(table(["KDD", "KDD", "KDD.", "ＫＤＤ"])) == ["KDD"] * 4


def test_editions_are_proposed_for_merging_and_other_venues_are_not():
    editions = [
        "Proceedings of the 37th Conference on Tides",
        "2021 CONFERENCE ON TIDES, VOL 2",
        "Proceedings of the Thirty-Ninth Annual Conference on Tides (Volume 1: Long Papers)",
    ]
    others = ["Conference on Bees 2020", "2019", "2020", "Group 1", "Group 2"]
    merges = propose_merges([*editions, "KDD '19", "KDD 2020", *others])
    assert merges == {"Conference on Tides": editions, "KDD": ["KDD '19", "KDD 2020"]}


def test_rename_merge_and_leave_out():
    collection = load(table("ABCD"), rename={"A": "AB", "B": "AB", "C": "See"}, leave_out=["D"])
    assert collection.documents["corpus"].tolist() == ["AB", "AB", "See"]
    assert collection.skipped["reason"].tolist() == ["its corpus is left out: D"]
    again = ReadOptions(rename={"A": "AB", "B": "AB"}).renamed({"AB": "X", "C": "Y"})
    assert corpora(table("ABC"), rename=again) == ["X", "X", "Y"]
    with pytest.raises(ct.CrosstopicError, match="Keep at least one"):
        load(table("A"), leave_out=["A"])


@pytest.mark.parametrize(
    ("column", "labels"), [("doi", [f"10.1/{n}" for n in range(30)]), ("journal", [f"J{n % 400}" for n in range(900)])]
)
def test_too_many_corpora_are_never_guessed_and_are_refused_with_an_offer(column, labels):
    assert set(corpora(table(labels, column))) == {"file"}
    with pytest.raises(ct.CrosstopicError, match="keep the largest few"):
        ct.prepare(load(table(labels, column), corpus=column))


def test_the_largest_are_kept():
    assert corpora(table("ABBCCC"), largest=2) == list("BBCCC")


def test_files_are_corpora_unless_a_column_names_them():
    assert (
        corpora({"tides.ris": EXPORTS["ris"], "bees.2020.bib": EXPORTS["bibtex"]}) == ["tides"] * 4 + ["bees.2020"] * 4
    )
    both = {"1.csv": delimited(), "2.csv": delimited()}
    assert corpora(both) == ["North", "North", "South", "South"] * 2
    assert corpora(both, corpus="file") == ["1"] * 4 + ["2"] * 4


def test_mixed_exports_are_compared_by_period():
    pile = {"a.csv": EXPORTS["dimensions"], "b.ris": EXPORTS["ris"], "c.nbib": EXPORTS["pubmed"]}
    assert corpora(pile, corpus="year") == ["2019", "2020", "2021", "2022"] * 3
    assert corpora(pile, corpus="year", year_bin=10) == ["2019", "2020-2022", "2020-2022", "2020-2022"] * 3


@pytest.mark.parametrize(
    "cell", ["2019", "2019.0", "2,019", "2019 Mar", "3/4/2019", "04.03.2019", "20190304", '="Jun2019"']
)
def test_years_are_found_in_dates(cell):
    assert year_in(cell) == 2019


def test_other_columns_are_kept_even_when_their_names_are_ours():
    rows = [["id", "text", "source", "party"], *[["1", text, "radio", "AB"[n % 2]] for n, text in enumerate(TEXTS)]]
    documents = load({"f.csv": delimited(rows)}).documents
    assert documents.iloc[0].to_dict() == {
        **{"id": "f.csv:1", "corpus": "A", "text": TEXTS[0], "source": "f.csv"},
        **{"id (column)": "1", "source (column)": "radio", "party": "A"},
    }


@pytest.mark.parametrize("setting", [{"year_bin": 0}, {"rename": "A"}, {"leave_out": "A"}, {"text": 3}, {"colour": 1}])
def test_a_wrong_setting_is_named(setting):
    with pytest.raises(ct.CrosstopicError, match=next(iter(setting))):
        ct.read("unopened.csv", **setting)

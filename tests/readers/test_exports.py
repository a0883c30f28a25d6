"""Bibliographic exports, recognised by their content."""

import json

import pandas as pd
import pytest

import crosstopic as ct
from files import EXPORTS, ROWS, TEXTS, delimited, load, texts


@pytest.mark.parametrize("kind", EXPORTS)
@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_each_export_gives_abstract_title_and_year(kind, encoding, end):
    collection = load({"export.txt": EXPORTS[kind].replace("\n", end).encode(encoding)})
    assert collection.documents[["year", "title", "text"]].astype(str).to_numpy().tolist() == [r[1:] for r in ROWS]
    assert collection.skipped.empty
    if "10.1234" in EXPORTS[kind]:
        assert collection.documents["doi"][0] == "10.1234/x1"


def test_real_exports_give_their_true_counts(real_data):
    for file in pd.read_csv(real_data / "exports/expected.csv").itertuples():
        path = real_data / "exports" / file.file
        if not file.with_abstract:
            with pytest.raises(ct.CrosstopicError, match=r"no abstracts.*titles"):
                ct.read(path)
            assert len(ct.read(path, text="title").documents) == file.records
            continue
        collection = ct.read(path)
        assert len(collection.documents) == file.with_abstract, file.file
        assert len(collection.skipped) == file.records - file.with_abstract, file.file
        assert collection.documents["text"].str.len().median() > 500, file.file


def test_the_same_real_records_in_two_formats_are_counted_once(real_data):
    for pair in (["wos_plaintext.txt", "wos_tab_utf16.txt"], ["lens_baseline.ris", "lens_baseline.xlsx"]):
        alone, both = (
            ct.prepare(ct.read([real_data / "exports" / name for name in names])) for names in (pair[:1], pair)
        )
        assert both.vocabulary == alone.vocabulary
        assert (both.matrix != alone.matrix).nnz == 0


def test_openalex_abstracts_are_put_back_in_order():
    work = {"id": "W1", "title": "Tides", "publication_year": 2019, "doi": "https://doi.org/10.1/x"}
    work["abstract_inverted_index"] = {"fall": [10**15], "tides": [0, 3], "rise": [1], "and": [2]}
    page = {"meta": {"count": 2}, "results": [work, work | {"abstract_inverted_index": None}]}
    for value in (work, [work], page, [page]):
        documents = load({"works": json.dumps(value)}).documents
        assert documents[["text", "doi"]].to_numpy().tolist() == [["tides rise and tides fall", "10.1/x"]]
    assert load({"works": json.dumps(page)}).skipped["reason"].tolist() == ["no abstract"]


NO_ABSTRACTS = delimited([["Authors", "Title", "DOI", "Affiliations"], *[["Roe A.", r[2], "", r[3]] for r in ROWS]])


def test_an_export_without_abstracts_says_so_and_offers_the_titles():
    with pytest.raises(ct.CrosstopicError, match=r"file.csv: It has no abstracts.*titles"):
        texts(NO_ABSTRACTS)
    assert texts(NO_ABSTRACTS, text="title") == texts(NO_ABSTRACTS, add_title=True) == [row[2] for row in ROWS]


def test_it_does_not_cost_the_exports_beside_it():
    collection = load({"bare.csv": NO_ABSTRACTS, "full.ris": EXPORTS["ris"]})
    assert collection.documents["text"].tolist() == TEXTS
    assert collection.skipped["reason"].str.contains("no abstracts").tolist() == [True] * 4


def test_titles_and_keywords_are_added_only_on_request():
    record = "TY  - JOUR\nTI  - Tides\nAB  - They rise.\nKW  - moon\nKW  - sea\nER  -\n"
    assert texts(record) == ["They rise."]
    assert texts(record, add_title=True, add_keywords=True) == ["Tides\n\nThey rise.\n\nmoon; sea"]


def test_bibtex_reports_broken_entries_and_keeps_text_after_a_percent_sign():
    entries = [
        "@Proceedings{v1,\n shortname = {TIDE},\n year = {2020}\n}",
        '@InProceedings{a,\n title = {M{\\"u}ller \\& {S}ons},\n abstract = {It rose 5% in a day.}\n}',
        "@InProceedings{b,\n title = {Open,\n abstract = {Lost.}\n",
        "@InProceedings{c,\n note = {1},\n note = {2},\n abstract = {Kept.}\n}",
    ]
    collection = load({"volume": "\n".join(entries)})
    assert collection.documents[["corpus", "title", "text"]].to_numpy().tolist() == [
        ["TIDE", "Müller & Sons", "It rose 5% in a day."],
        ["TIDE", "", "Kept."],
    ]
    assert "line 9" in collection.skipped["reason"].item()


def test_scopus_text_and_pubmeds_text_for_reading():
    record = (
        "Roe A.\nTides\n(2019) Journal\nDOI: 10.1/x\n\nABSTRACT: They rise.\nRESULTS: And fall.\nSOURCE: Scopus\n\n"
    )
    assert (
        texts("Scopus\nEXPORT DATE: 1 May 2024\n\n" + record * 2, "scopus.txt") == ["They rise. RESULTS: And fall."] * 2
    )
    with pytest.raises(ct.CrosstopicError, match="Format: PubMed"):
        texts("1. J Tides. 2019.\n\nTides.\n\nThey rise.\n\nDOI: 10.1/x\nPMID: 1\n", "abstract-set.txt")

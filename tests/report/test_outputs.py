import html
import io
import re
from dataclasses import replace
from xml.etree import ElementTree
from zipfile import ZipFile

import bibtexparser
import numpy as np
import openpyxl
import pandas as pd
import pytest

import crosstopic as ct
from crosstopic.models.mtm.simulate import simulate
from crosstopic.report import Results
from crosstopic.report.catalogue import all_exhibits, exhibits, methods_text, references_bibtex
from crosstopic.report.folder import write_files
from crosstopic.report.latex import escape, latex_tables
from crosstopic.report.outputs import output_files, table_files, zip_bytes
from crosstopic.report.pictures import exhibit_files, figure_files
from crosstopic.report.spreadsheets import csv_bytes, workbook_bytes
from crosstopic.subjects.terms.tables import ranked_terms
from crosstopic.subjects.topics.tables import document_topics
from hostile import CORPORA, NAME, NOTE, hostile_results


@pytest.fixture(scope="module")
def results():
    return hostile_results()


@pytest.fixture(scope="module")
def files(results):
    return output_files(results, figures=False)


def read(content):
    return pd.read_csv(io.BytesIO(content), encoding="utf-8-sig", dtype={"id": str}, keep_default_na=False)


def cells(workbook):
    return [cell for sheet in openpyxl.load_workbook(io.BytesIO(workbook)) for row in sheet for cell in row]


def unshown(texts, svg):
    """Those that are not text in the SVG. A long name may be wrapped over two lines."""
    lines = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    shown = " ".join(line.text or "" for line in lines)
    return [text for text in texts if f" {text} " not in f" {shown} "]


def test_document_weights_carry_the_users_ids_and_columns(results, files):
    table, documents = read(files["tables/document_topics.csv"]), results.counts.documents
    for column in ("id", "title", "year", "theme", "text"):
        assert list(table[column]) == list(documents[column])
    assert set(table["topic_1 (input)"]) == {"mine"}
    weights = table[[f"topic_0: {NAME}", "topic_1", "topic_2", "topic_3", "topic_4"]].to_numpy()
    assert weights == pytest.approx(results.model.doc_topics_, rel=1e-5)


def test_a_long_table_is_written_in_pieces_to_a_folder_or_a_zip(results, files, tmp_path, monkeypatch):
    monkeypatch.setattr("crosstopic.report.outputs.MOST_SHEET_CELLS", 100)
    monkeypatch.setattr("crosstopic.report.spreadsheets._ROWS_AT_ONCE", 70)
    name, tables = "tables/document_topics.csv", {"document_topics": document_topics(results)}
    assert len(list(table_files(tables)[name])) > 10
    (path,) = write_files(table_files(tables), tmp_path)
    assert path.read_bytes() == ZipFile(io.BytesIO(zip_bytes(table_files(tables)))).read(name) == files[name]


def test_tables_hold_the_models_numbers_and_the_users_names(results, files):
    pairs = read(files["tables/correlations.csv"]).replace({"'=1+1": "=1+1"})
    assert len(pairs) == 15 * 6
    for row in pairs.itertuples():
        expected = results.model.correlation(int(row.topic) if row.topic else None)
        assert row.correlation == pytest.approx(expected.loc[row.first, row.second], rel=1e-5)
    for name in ("topics", "topic_shares", "top_terms", "distinctive_terms", "correlations", "word_edges"):
        assert f"0 · {NAME}" in set(read(files[f"tables/{name}.csv"])["label"]), name


def test_a_hidden_topic_leaves_the_report_and_figures_but_not_the_tables(results, files):
    assert list(read(files["tables/topics.csv"])["hidden"]) == [False] * 4 + [True]
    assert {exhibit.chapter for exhibit in all_exhibits(results)} == {"overview", 0, 1, 2, 3, "sweep"}
    assert re.findall(rb'id="topic-(\d)"', files["report.html"]) == [b"0", b"1", b"2", b"3"]
    assert b"leave out topic 4" in files["methods.txt"]


def test_no_csv_cell_is_a_formula_and_accents_are_marked_as_utf8(files):
    for name, content in files.items():
        if name.endswith(".csv"):
            assert content.startswith(b"\xef\xbb\xbf")
            text = pd.read_csv(io.BytesIO(content), encoding="utf-8-sig", header=None, dtype=str).stack().dropna()
            pd.to_numeric(text[text.str.match(r"\s*[=+\-@]")])  # raises unless all are plain numbers
    assert set(read(files["tables/corpora.csv"])["corpus"]) == {*CORPORA, "'=1+1"} - {"=1+1"}


def test_the_workbook_holds_names_as_typed_and_no_formula(files):
    every = cells(files["tables.xlsx"])
    assert {*CORPORA, NOTE, "=formula", "000"} <= {cell.value for cell in every if cell.data_type == "s"}
    assert not [cell for cell in every if cell.data_type == "f" or cell.hyperlink]


def test_odd_cells_survive_both_formats():
    odd = ["<r>a & b</r>", "{=1+1}", "http://example.invalid", " =1", "-0.5", "two\nlines", "x" * 40_000]
    table = pd.DataFrame({"text": odd, "number": [-1.5, np.nan, np.inf, 0, 1, 2, 3]})
    assert [cell.value for cell in cells(workbook_bytes({"odd": table}))][2::2] == [text[:32_767] for text in odd]
    assert list(read(csv_bytes(table))["text"]) == [text.replace(" =1", "' =1") for text in odd]


def test_numbers_are_written_to_six_digits_as_pandas_would():
    numbers = [1 / 3, np.nan, -np.inf, 0.0, 1e-9, 12345678.9]
    table = pd.DataFrame({"plain": numbers, "short": np.float32(numbers), "whole": range(6)}, index=[0, 0, 1, 1, 2, 2])
    assert csv_bytes(table).decode("utf-8-sig") == table.to_csv(index=False, float_format="%.6g", lineterminator="\r\n")


def test_latex_escapes_every_special_character(results, files):
    assert escape("[1] 50% of $x_i$ & #2 {a}\n\\input~^") == (
        r"{[}1{]} 50\% of \$x\_i\$ \& \#2 \{a\} \textbackslash{}input\textasciitilde{}\textasciicircum{}"
    )
    rows = [line for line in files["top_terms.tex"].decode().splitlines() if line.endswith(r"\\")]
    assert len(rows) == 4 * 13
    assert {len(row.split(" & ")) for row in rows} == {6}
    assert r"\textless{}b\textgreater{}x\textless{}/b\textgreater{} & =1+1" in rows[0]
    assert re.sub(r"\\textbf|[{}\\]", "", rows[1]).strip().split(" & ") == list(
        ranked_terms(results.model, 0, 1)["term"]
    )


@pytest.mark.slow
def test_each_kind_of_figure_is_drawn_with_names_as_typed_and_its_numbers(results):
    chosen = [exhibit for exhibit in all_exhibits(results) if exhibit.chapter in ("overview", 0, "sweep")]
    files = figure_files([exhibit for exhibit in chosen if "posterior" not in exhibit.name and exhibit.figure.data])
    for name in (
        "topic_shares",
        "correlations",
        "correlation_overview",
        "topic_0_share_intervals",
        "corpus_perplexity_curves",
    ):
        assert not unshown(CORPORA, files[f"figures/{name}.svg"]), name
    for name in [name.removesuffix(".svg") for name in files if name.endswith(".svg")]:
        assert b"<image" not in files[f"{name}.svg"]
        assert files[f"{name}.png"].startswith(b"\x89PNG")
        assert len(numbers := read(files[f"{name}.csv"]))
        if "topic_0" in name:
            assert not unshown([NAME], files[f"{name}.svg"])
            assert set(numbers["label"]) == {NAME}
    edges = read(files["figures/topic_0_word_graph.csv"])
    assert not unshown([*edges["source"], *edges["target"]], files["figures/topic_0_word_graph.svg"])


@pytest.mark.slow
def test_without_the_full_text_no_file_holds_a_passage(results, files):
    openings = results.counts.documents["text"].str[20:90]

    def quoting(files):
        texts = {name: html.unescape(content.decode()) for name, content in files.items() if name != "tables.xlsx"}
        texts["tables.xlsx"] = "\n".join(cell.value for cell in cells(files["tables.xlsx"]) if cell.data_type == "s")
        texts["report.html"] = texts["report.html"].rpartition("<script>/**")[0]  # up to plotly.js
        return {name for name, text in texts.items() if any(opening in text for opening in openings)}

    assert quoting(files) == {"report.html", "tables.xlsx", "tables/document_topics.csv"}
    assert quoting(output_files(results, full_text=False, figures=False)) == set()


@pytest.mark.slow
def test_a_refit_on_other_threads_gives_the_same_bytes(results, files):
    model = ct.MTM(5, n_jobs=2).fit(results.counts)
    again = replace(results, model=model, graphs=ct.APM(5, n_terms=120, n_jobs=2).fit(results.counts, start=model))
    assert [name for name, content in output_files(again, figures=False).items() if content != files[name]] == []
    assert exhibit_files(exhibits(again)[0]) == exhibit_files(all_exhibits(results)[0])


def test_the_methods_give_counts_settings_versions_citations_and_departures(results):
    text, counts = methods_text(results), results.counts
    for fact in (
        "We read 720 records",
        f"{counts.lengths.sum():,} words of {len(counts.vocabulary):,} terms",
        "at least 5 times in at least 3 documents",
        "5 topics (α = 0.2, seed 0)",
        "It departs from theirs",
        "We depart from the published objective",
        "the 720 documents as independent observations",
        "2-fold cross-validation",
        "a random half",
        f"Crosstopic {ct.__version__}",
        f"NumPy {np.__version__}",
        "Wang, C., Thiesson",
        "Inouye, D., Ravikumar",
    ):
        assert fact in text
    assert "Inouye" not in methods_text(Results(results.model))


@pytest.mark.parametrize(
    ("n_corpora", "settings", "table", "said"),
    [
        (1, {}, "topic_shares", "in 1 corpus"),
        (2, {"n_background": 1}, "distances_by_topic", "fits from other seeds"),
        (7, {"structure": "chain", "estimator": "variational"}, "term_trends", "Wang et al.'s variational EM"),
    ],
)
def test_any_number_of_corpora_exports_from_a_bare_matrix(n_corpora, settings, table, said):
    counts = simulate(n_corpora, n_topics=2, n_terms=80, n_documents=25, length=30, variance=1, field="chain").counts
    model = ct.MTM(2, n_jobs=1, **settings).fit(counts)
    results = Results(model).compute("robustness", n_each=1) if n_corpora == 2 else Results(model)
    files = output_files(results, figures=False)
    assert "topic" in read(files[f"tables/{table}.csv"])
    assert ("tables/correlations.csv" in files) == (n_corpora > 1)
    assert said in files["methods.txt"].decode()
    assert (b"correlation of the whole wordings" in files["methods.txt"]) == (n_corpora > 1)
    assert latex_tables(results).count(r"\begin{table}") == len(results.labels) * (2 if n_corpora == 7 else 1)
    for exhibit in exhibits(results):
        if re.fullmatch("distances_by_topic|topic_0_term_trends", exhibit.name):
            assert exhibit_files(exhibit)["svg"].count(b"<text") > 3


def test_the_methods_read_as_prose_and_their_references_come_as_bibtex(results):
    first, second, *_ = methods_text(results).split("\n\n")
    assert "(cleaning)" not in first
    assert ("CVB0" in first, "CVB0" in second) == (False, True)
    entries = bibtexparser.parse_string(references_bibtex(results)).entries_dict
    assert len(entries) == len(methods_text(results).partition("References\n")[2].splitlines())
    assert (entries["bell2002"]["number"], entries["wang2009"]["booktitle"]) == ("2", "AISTATS")


def test_latex_never_holds_back_more_tables_than_it_can():
    counts = simulate(18, n_topics=2, n_terms=60, n_documents=5, length=20).counts
    runs = latex_tables(Results(ct.MTM(7, n_jobs=1).fit(counts))).split(r"\clearpage")
    assert [run.count(r"\begin{table}") for run in runs] == [12, 9]

"""The files of an analysis, as relative path -> content."""

import io
import os
import zipfile
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from crosstopic.analysis.word_graph_files import graphml
from crosstopic.report.catalogue import exhibits, sweep_exhibits
from crosstopic.report.folder import Content, check_folder, write_files
from crosstopic.report.html import html_report
from crosstopic.report.latex import latex_tables
from crosstopic.report.methods import methods_text, references_bibtex
from crosstopic.report.results import Results
from crosstopic.report.spreadsheets import MOST_SHEET_ROWS, csv_bytes, csv_pieces, workbook_bytes
from crosstopic.report.tables import all_tables, sweep_tables
from crosstopic.report.views import Exhibit
from crosstopic.runtime.progress import Progress, progress_between


def write_outputs(
    results: Results,
    folder: str | os.PathLike[str],
    full_text: bool = True,
    progress: Progress | None = None,
    figures: bool = True,
) -> list[Path]:
    """Write the report, tables, figures and graphs, in place of our earlier output there. Returns the files.

    full_text: whether the report quotes documents and the table of documents holds their text.
    figures: whether to draw each figure as SVG and PNG, which takes most of the time.
    """
    check_folder(folder)
    return write_files(output_files(results, full_text, progress, figures), folder)


def output_files(
    results: Results, full_text: bool = True, progress: Progress | None = None, figures: bool = True
) -> dict[str, Content]:
    report = progress_between(progress)
    report(0.0, "Writing the tables")
    tables = all_tables(results, full_text)
    files = {"tables.xlsx": workbook_bytes(tables)}
    files["top_terms.tex"] = latex_tables(results).encode()
    files["methods.txt"] = methods_text(results).encode()
    files["references.bib"] = references_bibtex(results).encode()
    if results.graphs is not None:
        files |= {f"graphs/topic_{k}.graphml": graphml(results.graphs.graph(k)) for k in results.topics}
    report(0.1, "Writing the report")
    shown = exhibits(results)
    files["report.html"] = html_report(results, full_text, shown).encode()
    files |= figure_files(shown if figures else [], progress_between(progress, 0.25, 1.0))
    return table_files(tables) | files


def sweep_files(points: pd.DataFrame) -> dict[str, Content]:
    """The tables and curves of a sweep by itself."""
    return table_files(sweep_tables(points)) | figure_files(sweep_exhibits(points))


def table_files(tables: Mapping[str, pd.DataFrame]) -> dict[str, Content]:
    return {
        f"tables/{name}.csv": csv_bytes(table) if len(table) <= MOST_SHEET_ROWS else csv_pieces(table)
        for name, table in tables.items()
    }


def figure_files(shown: list[Exhibit], progress: Progress | None = None) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for done, exhibit in enumerate(shown):
        progress_between(progress)(done / len(shown), f"Drawing figure {done + 1} of {len(shown)}")
        files |= {f"figures/{exhibit.name}.{form}": content for form, content in exhibit.files().items()}
    return files


def zip_bytes(files: Mapping[str, Content]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes) else b"".join(content))
    return file.getvalue()

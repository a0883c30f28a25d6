"""The files of an analysis, as relative path -> content."""

import io
import os
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import pandas as pd

from crosstopic.models.apm.cost import estimate_cost
from crosstopic.report.catalogue import (
    all_exhibits,
    all_tables,
    methods_text,
    references_bibtex,
    sweep_exhibits,
)
from crosstopic.report.contents import FOR_SPECIALISTS
from crosstopic.report.folder import Content, check_folder, write_files
from crosstopic.report.html import html_report
from crosstopic.report.latex import latex_tables
from crosstopic.report.pictures import drawing, figure_files
from crosstopic.report.spreadsheets import MOST_SHEET_CELLS, csv_bytes, csv_pieces, workbook_bytes
from crosstopic.runtime.memo import forget
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.runtime.threads import meanwhile
from crosstopic.storage.project_file import SUFFIX
from crosstopic.subjects.findings.strongest import strongest_findings
from crosstopic.subjects.graphs.files import graphml
from crosstopic.subjects.results import Results
from crosstopic.subjects.subthemes.groups import every_subtheme
from crosstopic.subjects.sweep.section import sweep_tables

Figures = bool | Literal["overall"]
QUICK_GRAPHS = 20  # seconds


def write_outputs(
    results: Results,
    folder: str | os.PathLike[str],
    full_text: bool = True,
    progress: Progress | None = None,
    figures: Figures = True,
) -> list[Path]:
    """Write the report, tables, figures and graphs, in place of our earlier output there. Returns the files.

    full_text: False keeps only the columns that the analysis used, and nothing that a short text can be read from.
    figures: whether to draw each figure as SVG and PNG, which takes most of the time. "overall" draws those of the
        report that are not of one topic.
    """
    check_folder(folder)
    return write_files(output_files(results, full_text, progress, figures), folder)


def output_files(
    results: Results, full_text: bool = True, progress: Progress | None = None, figures: Figures = True
) -> dict[str, Content]:
    report = progress_between(progress)

    results = results if full_text else results.without_text()
    drawn = all_exhibits(results) if figures else []
    if figures == "overall":
        drawn = [one for one in drawn if one.topic is None and one.view.name not in FOR_SPECIALISTS]
    with drawing(drawn, progress_between(progress, 0, 0.3)) as finish_figures:
        report(0.3, "Writing the tables")
        tables = all_tables(results, full_text)
        files = {"tables.xlsx": workbook_bytes(tables)}
        files["top_terms.tex"] = latex_tables(results).encode()
        files["methods.txt"] = methods_text(results).encode()
        files["references.bib"] = references_bibtex(results).encode()
        if results.graphs is not None:
            files |= {f"graphs/topic_{k}.graphml": graphml(results.graphs.graph(k)) for k in results.topics}
        report(0.4, "Writing the report")
        files["report.html"] = html_report(results, full_text).encode()
        return table_files(tables) | files | finish_figures(progress_between(progress, 0.5, 1.0))


def sweep_files(points: pd.DataFrame) -> dict[str, Content]:
    """The tables and curves of a sweep by itself."""
    return table_files(sweep_tables(points)) | figure_files(sweep_exhibits(points))


def table_files(tables: Mapping[str, pd.DataFrame]) -> dict[str, Content]:
    return {
        f"tables/{name}.csv": csv_bytes(table) if table.size <= MOST_SHEET_CELLS else csv_pieces(table)
        for name, table in tables.items()
    }


def zip_bytes(files: Mapping[str, Content]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes) else b"".join(content))
    return file.getvalue()


def with_pictures(results: Results, graphs: bool, progress: Progress) -> Results:
    """With the map, and with word graphs if they are asked for or quick."""
    graph = results.settings.graph
    is_quick = estimate_cost(results.counts, len(results.labels), graph.n_terms, graph.objective).seconds < QUICK_GRAPHS
    if results.graphs is None and (graphs or is_quick):  # alone: beside work in Python, their threads mostly wait
        results = results.compute("graphs", progress_between(progress, 0, 0.6))
    with meanwhile(lambda own: results.compute("map", own) if results.map is None else results) as mapping:
        progress(0.6, "Comparing the corpora")
        strongest_findings(results.model, results.labels, results.topics)
        every_subtheme(results.model)
        done = mapping.result()
    if done.is_huge:
        forget(done.counts)  # the documents' vectors, which only the map and the sub-themes needed
    return done


def study_files(
    results: Results, full_text: bool = True, progress: Progress | None = None, figures: Figures = True
) -> dict[str, Content]:
    """`output_files` with the settings file and the project file, of which a huge collection gets none."""
    results = results if full_text else results.without_text()
    with meanwhile(lambda _: {} if results.is_huge else {f"project{SUFFIX}": project_bytes(results, full_text)}) as own:
        files = output_files(results, full_text, progress, figures)
        return files | {"settings.json": results.settings.to_json().encode()} | own.result()


def project_bytes(results: Results, full_text: bool = True) -> bytes:
    file = io.BytesIO()
    results.save(file, full_text)
    return file.getvalue()

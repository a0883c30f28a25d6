"""One HTML file that holds the whole analysis and needs no network."""

import json
from dataclasses import asdict
from functools import cache
from importlib.resources import files
from typing import Any

import jinja2
import pandas as pd
from plotly.offline import get_plotlyjs

from crosstopic.data.rows import take_rows
from crosstopic.drawing.theme import corpus_colours
from crosstopic.evaluation.verdicts import perplexity_table, verdicts
from crosstopic.report.catalogue import cited_in, exhibits, methods_paragraphs
from crosstopic.subjects.corpora.tables import cautions, corpus_table, has_units, unit_sentence
from crosstopic.subjects.documents.matching import matching_documents
from crosstopic.subjects.findings.strongest import NO_FINDINGS, strongest_findings
from crosstopic.subjects.graphs.tables import empty_reason
from crosstopic.subjects.results import Results
from crosstopic.subjects.section import Exhibit
from crosstopic.subjects.terms.tables import ranked_terms
from crosstopic.subjects.topics.tables import topic_table

_TERMS = 12
_DOCUMENTS = 3
_EXCERPT = 420


def html_report(results: Results, full_text: bool = True, shown: list[Exhibit] | None = None) -> str:
    """The report. Without `full_text` it neither names nor quotes a document. `shown` saves making the figures."""
    if not full_text and (bare := results.without_text()) is not results:
        results, shown = bare, None
    model, counts = results.model, results.counts
    shown = exhibits(results) if shown is None else shown
    paragraphs = methods_paragraphs(results)
    return _template().render(
        title=results.title or "Topics across corpora",
        counts=counts,
        colours=corpus_colours(model.corpora_),
        cautions=[*cautions(counts), *model.warnings_],
        findings=strongest_findings(model, results.labels, results.topics),
        no_findings=NO_FINDINGS,
        has_units=has_units(counts),
        unit_sentence=unit_sentence(counts),
        corpora=corpus_table(counts).to_dict("records"),
        topics=[
            _topic(results, row, full_text) for row in topic_table(results).iloc[results.topics].to_dict("records")
        ],
        exhibits=shown,
        sweep=None
        if results.sweep is None
        else {"table": perplexity_table(results.sweep), "verdicts": verdicts(results.sweep)},
        methods=paragraphs,
        references=cited_in(paragraphs),
        settings=json.dumps(asdict(results.settings), indent=2, ensure_ascii=False),
        figures=[json.loads(exhibit.figure.to_json()) for exhibit in shown],
        plotly=get_plotlyjs(),
    )


def _topic(results: Results, row: dict[Any, Any], full_text: bool) -> dict[str, Any]:
    model, topic = results.model, row["topic"]
    terms = ranked_terms(model, topic, _TERMS).groupby("corpus", sort=False)
    rows = matching_documents(model, topic)[: _DOCUMENTS if full_text else 0]
    records = take_rows(results.counts.documents, rows).iterrows()
    return row | {
        "columns": {corpus: rows.to_dict("records") for corpus, rows in terms},
        "no_graph": None if results.graphs is None else empty_reason(results.graphs, topic),
        "documents": [
            _document(record.dropna(), results.counts.year_name(at))
            for at, (_, record) in zip(rows, records, strict=True)
        ],
    }


def _document(record: pd.Series, year: str) -> dict[str, str]:
    text = " ".join(str(record.get("text", "")).split())
    return {
        "title": str(record.get("title", "")).strip() or f"Document {record['id']}",
        "corpus": record["corpus"],
        "year": year,
        "doi": str(record.get("doi", "")),
        "excerpt": text if len(text) <= _EXCERPT else text[:_EXCERPT].rsplit(" ", 1)[0] + " …",
    }


@cache
def _template() -> jinja2.Template:
    """Every value is escaped unless the template says otherwise, which it does for plotly.js alone."""
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["number"] = format
    environment.loader = jinja2.FunctionLoader(lambda name: (files(__package__) / name).read_text(encoding="utf-8"))
    return environment.get_template("report.html")

"""A short walk through a fit's real findings, each on the page that shows it."""

from dataclasses import dataclass, field
from typing import Any

from crosstopic.runtime.memo import remember
from crosstopic.subjects.documents.matching import matching_documents
from crosstopic.subjects.findings.strongest import Finding, percent, strongest_findings
from crosstopic.subjects.graphs.tables import edge_table, empty_reason
from crosstopic.subjects.results import Results
from crosstopic.subjects.time.changes import topic_changes
from crosstopic.subjects.time.timeline import shown_period
from crosstopic.subjects.topics.tables import topic_summary


@dataclass(frozen=True)
class Stop:
    """A sentence, and the page and address at which it can be seen."""

    sentence: str
    page: str
    query: dict[str, Any] = field(default_factory=dict)


def opening(results: Results) -> Stop:
    """The first stop, which needs no test."""
    shares = topic_summary(results.model, results.labels)["share"].iloc[results.topics]
    return Stop(
        f"These {len(results.counts.lengths):,} documents share {len(results.topics)} topics. The largest is "
        f"“{results.labels[shares.idxmax()]}”, with {percent(shares.max())} of the words.",
        "overview",
    )


def tour(results: Results) -> list[Stop]:
    shown = *results.labels, *results.topics, results.settings.time, results.graphs
    return remember(results.model, "tour", shown, lambda: _stops(results))


def _stops(results: Results) -> list[Stop]:
    findings = strongest_findings(results.model, results.labels, results.topics)
    best = {finding.kind: finding for finding in reversed(findings)}
    stops = [opening(results), *(evidence(best[kind]) for kind in ("usage", "subtheme", "wording") if kind in best)]
    if wording := best.get("wording"):
        stops.append(_documents(results, wording))
    stops += [evidence(best["likeness"])] if "likeness" in best else []
    return [*stops, *_change(results), _graph(results, wording.topic if wording else None)]


def evidence(finding: Finding) -> Stop:
    if finding.kind == "likeness":
        return Stop(
            finding.sentence,
            "correlations",
            {"view": "topic", "topic": finding.topic, "pair": "\n".join(finding.corpora)},
        )
    view = {"usage": "share", "subtheme": None, "wording": "distinctive"}[finding.kind]
    return Stop(finding.sentence, "topic", {"topic": finding.topic, "view": view})


def _documents(results: Results, finding: Finding) -> Stop:
    corpus, term = finding.corpora[0], finding.terms[0]
    rows = matching_documents(results.model, finding.topic, [corpus], [term])
    sentence = f"Every number leads to its documents. In this topic, {corpus} has {len(rows):,} with “{term}”."
    return Stop(sentence, "documents", {"topic": finding.topic, "corpus": corpus, "term": term})


def _change(results: Results) -> list[Stop]:
    if (period := shown_period(results)) is None:
        return []
    changes = topic_changes(results.model, period).dropna(subset="corpus")
    changes = changes[changes["significant"] & changes["topic"].isin(results.topics)]
    return [
        Stop(
            f"In {row.corpus}, topic “{results.labels[row.topic]}” {'rose' if row.change > 0 else 'fell'} by "
            f"{100 * abs(row.change):.0f} points from {row.early} to {row.late}.",
            "time",
        )
        for row in changes.sort_values("change", key=abs).tail(1).itertuples()
    ]


def _graph(results: Results, topic: int | None) -> Stop:
    topic = results.topics[0] if topic is None else topic
    sentence = f"A word graph shows which words depend on each other within topic “{results.labels[topic]}”."
    if results.graphs is not None and not empty_reason(results.graphs, topic):
        edge = edge_table(results.graphs, topic).iloc[0]
        sentence += f" “{edge['source']}” and “{edge['target']}” meet in {edge['documents']:,} documents."
    return Stop(sentence, "word_graphs", {"topic": topic})

"""Overview: the strongest findings, each topic's share of each corpus, and the list of topics."""

from html import escape
from typing import Any

import streamlit as st

from crosstopic.analysis import (
    NO_FINDINGS,
    Finding,
    key_terms,
    quality_marks,
    strongest_findings,
    topic_summary,
    unit_sentence,
)
from crosstopic.report import Results, Subject
from crosstopic_app.state import address, session
from crosstopic_app.views.overview.regroup import regroup_menu
from crosstopic_app.widgets.charts import show_views
from crosstopic_app.widgets.documents import documents_query, show_links, term_link
from crosstopic_app.widgets.required import require_fit
from crosstopic_app.widgets.stability import STABILITY_HELP, stability_note, stability_panel
from crosstopic_app.widgets.term_tables import share_bar, table
from crosstopic_app.widgets.text import action, message, page_header, plain
from crosstopic_app.widgets.topics import unhidden_topics

KINDS = {"usage": "How much a topic is used", "wording": "How a topic is worded", "likeness": "Who is alike"}


def evidence(finding: Finding) -> dict[str, Any]:
    if finding.kind == "likeness":
        return {"name": "correlations", "pair": "\n".join(finding.corpora)}
    return {"name": "topic", "view": "share" if finding.kind == "usage" else "distinctive"}


def finding_card(finding: Finding) -> str:
    links = [action("See the evidence", look="link", topic=finding.topic, **evidence(finding))]
    documents = documents_query(finding.topic, finding.corpora, finding.terms[:1])
    links.append(action("Read the documents", look="link", name="documents", **documents))
    parts = f'<div class="quiet">{KINDS[finding.kind]}</div><div>{escape(finding.sentence)}</div>'
    return f'<article class="card">{parts}<div class="foot inline">{"".join(links)}</div></article>'


def show_findings(results: Results) -> None:
    if len(results.model.corpora_) == 1:
        message("info", "With one corpus there is nothing to compare. Its topics, documents and word graphs all work.")
        address.page_link("corpora", "Add a corpus, or split this one by a column", ":material/add:")
        return
    st.subheader("Strongest findings", anchor=False)
    with st.spinner("Weighing the evidence"):
        arguments = results.model, results.labels, unhidden_topics(results)
        findings = session.remember_of(results, ("findings", *results.hidden), lambda: strongest_findings(*arguments))
    if findings:
        show_links(f'<div class="cards">{"".join(map(finding_card, findings))}</div>', "findings")
    else:
        message("info", NO_FINDINGS)
    st.caption(plain(unit_sentence(results.counts)))


def show_topics(results: Results) -> None:
    labels, chance = results.labels, results.chance
    shares, terms = topic_summary(results.model, labels)["share"], key_terms(results.model, 8)
    rows, marks = [], quality_marks(results.model)
    for topic in unhidden_topics(results):
        note = f'<div class="quiet">{escape(results.notes[topic])}</div>' if topic in results.notes else ""
        row = [action(labels[topic], look="link", name="topic", topic=topic), share_bar(shares[topic], shares.max())]
        row[0] += "".join(
            f' <span class="quiet" title="{escape(mark.reason)}">{mark.kind}?</span>'
            for mark in marks
            if mark.topic == topic
        )
        row.append("".join(term_link(term, topic) for term in terms[topic]) + note)
        rows.append([*row, f'<span class="nowrap">{stability_note(chance, topic)}</span>'] if chance else row)
    heads = ["Topic", "Share", "Top terms, by relevance", *(["Stability"] if chance else [])]
    show_links(table(heads, rows, "rows inline topics"), "topics")
    background = " All corpora word a background topic alike." if results.model.n_background else ""
    st.caption(
        "Click a topic to compare its wordings, name it or repair it, and a term to read its documents."
        f"{background} {STABILITY_HELP if chance else ''}"
    )


def show_hidden(labels: list[str], hidden: list[int]) -> None:
    with st.expander(f"Hidden topics ({len(hidden)})"), st.container(horizontal=True):
        for topic in hidden:
            st.button(
                f"Show {plain(labels[topic])}",
                icon=":material/visibility:",
                on_click=session.fit().annotate,
                args=(topic,),
                kwargs={"hidden": False},
            )


heading = st.container(horizontal=True, vertical_alignment="center")
with heading:
    page_header("Overview", "What are the topics, and how much of each corpus does each take?")
results = require_fit("chance")
with heading:
    regroup_menu(results)
opening = st.container()  # filled last: weighing every term takes a moment the first time
if len(results.model.corpora_) > 1:
    st.subheader("Share of each corpus", anchor=False)
    show_views("overview", Subject(results))
st.subheader("Topics", anchor=False)
for warning in results.model.warnings_:
    message("warning", warning)
show_topics(results)
if results.hidden:
    show_hidden(results.labels, sorted(results.hidden))
stability_panel(results)
with opening:
    show_findings(results)

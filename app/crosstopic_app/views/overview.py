"""Overview: the strongest findings, each topic's share of each corpus, and the list of topics."""

from html import escape
from typing import Any

import streamlit as st

from crosstopic import MTM, figures
from crosstopic.analysis.chance import Chance
from crosstopic.analysis.findings import NO_FINDINGS, Finding, strongest_findings
from crosstopic.analysis.labels import key_terms
from crosstopic.analysis.shares import topic_summary
from crosstopic.figures.reading import HOW_TO_READ
from crosstopic_app.components import session
from crosstopic_app.components.chance import STABILITY_HELP, chance_panel, stability_note
from crosstopic_app.components.charts import show_chart
from crosstopic_app.components.documents import documents_query, open_documents, show_links, term_link
from crosstopic_app.components.term_tables import share_bar, table
from crosstopic_app.components.text import action, message, page_header, plain
from crosstopic_app.components.topics import topic_labels, visible_topics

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


def show_findings(model: MTM, labels: list[str], topics: list[int], chance: Chance | None) -> None:
    if len(model.corpora_) == 1:
        message("info", "With one corpus there is nothing to compare. Its topics, documents and word graphs all work.")
        session.page_link("corpora", "Add a corpus, or split this one by a column", ":material/add:")
        return
    st.subheader("Strongest findings", anchor=False)
    with st.spinner("Weighing the evidence"):
        key = "findings", tuple(labels), tuple(topics)
        findings = session.remember_of_fit(key, lambda: strongest_findings(model, labels, topics, chance), bool(chance))
    if findings:
        show_links(f'<div class="cards">{"".join(map(finding_card, findings))}</div>', "findings")
    else:
        message("info", NO_FINDINGS)


def show_topics(model: MTM, labels: list[str], topics: list[int], chance: Chance | None) -> None:
    shares, terms = topic_summary(model, labels)["share"], key_terms(model, 8)
    notes = session.current_study().topic_notes()
    rows = []
    for topic in topics:
        note = f'<div class="quiet">{escape(notes[topic].note)}</div>' if topic in notes else ""
        row = [action(labels[topic], look="link", name="topic", topic=topic), share_bar(shares[topic], shares.max())]
        row.append("".join(term_link(term, topic) for term in terms[topic]) + note)
        rows.append([*row, f'<span class="nowrap">{stability_note(chance, topic)}</span>'] if chance else row)
    heads = ["Topic", "Share", "Top terms", *(["Stability"] if chance else [])]
    show_links(table(heads, rows, "rows inline topics"), "topics")
    background = " All corpora word a background topic alike." if model.n_background else ""
    st.caption(
        "Click a topic to compare its wordings or to name it, and a term to read its documents."
        f"{background} {STABILITY_HELP if chance else ''}"
    )


def show_hidden(labels: list[str], hidden: list[int]) -> None:
    with st.expander(f"Hidden topics ({len(hidden)})"), st.container(horizontal=True):
        for topic in hidden:
            st.button(
                f"Show {plain(labels[topic])}",
                icon=":material/visibility:",
                on_click=session.current_study().annotate,
                args=(topic,),
                kwargs={"hidden": False},
            )


page_header("Overview", "What are the topics, and how much of each corpus does each take?")
model = session.require("fit")
chance = session.result("chance")
labels, topics = topic_labels(model), visible_topics(model)
opening = st.container()  # filled last: weighing every term takes a moment the first time

if len(model.corpora_) > 1:
    st.subheader("Share of each corpus", anchor=False)
    reading = f"{HOW_TO_READ['topic_shares']} Click a cell to read its documents."
    figure = session.remember_of_fit(("shares", *labels, *topics), lambda: figures.topic_shares(model, labels, topics))
    if cell := show_chart(figure, reading, key="topic-shares", clickable=True):
        open_documents(cell[0], [model.corpora_[cell[1]]])
st.subheader("Topics", anchor=False)
for warning in model.warnings_:
    message("warning", warning)
show_topics(model, labels, topics, chance)
if hidden := [topic for topic in range(len(labels)) if topic not in topics]:
    show_hidden(labels, hidden)
chance_panel(model)

with opening:
    show_findings(model, labels, topics, chance)

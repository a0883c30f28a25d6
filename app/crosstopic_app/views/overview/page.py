"""Overview: the map, the strongest findings, how the topics are used, and the list of them."""

from html import escape

import streamlit as st

from crosstopic.drawing.theme import topic_colour
from crosstopic.report.catalogue import exhibits_at
from crosstopic.subjects.corpora.tables import sample_sentence
from crosstopic.subjects.effects.covariates import usable_columns
from crosstopic.subjects.findings.strongest import NO_FINDINGS, Finding, strongest_findings
from crosstopic.subjects.findings.tour import evidence
from crosstopic.subjects.results import Results
from crosstopic.subjects.topics.labels import key_terms
from crosstopic.subjects.topics.marks import quality_marks
from crosstopic.subjects.topics.tables import overall_shares
from crosstopic.subjects.validation.refits import verdicts
from crosstopic_app.state import address, session, slow_parts
from crosstopic_app.views.overview.map import await_map, show_map, show_selection
from crosstopic_app.views.overview.new_themes import show_new_themes
from crosstopic_app.views.overview.particular import show_bridges, show_particular
from crosstopic_app.views.overview.regroup import regroup_menu
from crosstopic_app.widgets.charts import show_exhibit, show_views
from crosstopic_app.widgets.documents import documents_query, show_links, term_link
from crosstopic_app.widgets.required import require_fit
from crosstopic_app.widgets.term_tables import share_bar, table
from crosstopic_app.widgets.text import action, coloured_name, message, page_header, plain
from crosstopic_app.widgets.topics import pick_view, unhidden_topics

_LARGEST = 12
KINDS = {
    "usage": "How much a topic is used",
    "subtheme": "Which part of a topic",
    "wording": "How a topic is worded",
    "likeness": "Which corpora are alike or differ",
}


def finding_card(finding: Finding, verdict: str) -> str:
    stop = evidence(finding)
    links = [action("See the evidence", look="link", name=stop.page, **stop.query)]
    documents = documents_query(finding.topic, finding.corpora, finding.terms[:1])
    links.append(action("Read the documents", look="link", name="documents", **documents))
    about = " · ".join(filter(None, [KINDS[finding.kind], verdict]))
    parts = f'<div class="quiet">{about}</div><div>{escape(finding.sentence)}</div>'
    return f'<article class="card">{parts}<div class="foot inline">{"".join(links)}</div></article>'


def show_findings(results: Results) -> None:
    if len(results.model.corpora_) == 1:
        message("info", "With one corpus there are no wordings to compare. Its topics, documents and word graphs work.")
        if usable_columns(results.counts):
            address.page_link("effects", "See how the topics depend on your other columns", ":material/compare_arrows:")
        address.page_link("corpora", "Add a corpus, or split this one by a column", ":material/add:")
        return
    st.subheader("Strongest findings", anchor=False)
    with st.spinner("Weighing the evidence"):
        findings = strongest_findings(results.model, results.labels, unhidden_topics(results))
    if findings:
        held = verdicts(results.robustness, results.labels)
        cards = "".join(finding_card(finding, held.get(finding.sentence, "")) for finding in findings)
        show_links(f'<div class="cards">{cards}</div>', "findings")
    else:
        message("info", NO_FINDINGS)
    if sampled := sample_sentence(results.counts):
        st.caption(sampled)


def topic_link(results: Results, topic: int) -> str:
    return coloured_name(results.labels[topic], topic_colour(topic), look="link", name="topic", topic=topic)


def show_topics(results: Results, with_marks: bool) -> None:
    labels, held = results.labels, verdicts(results.robustness, results.labels)
    shares, terms = overall_shares(results.model), key_terms(results.model, 8)
    rows, marks = [], quality_marks(results.model) if with_marks else []
    for topic in unhidden_topics(results):
        note = f'<div class="quiet">{escape(results.notes[topic])}</div>' if topic in results.notes else ""
        row = [
            topic_link(results, topic),
            share_bar(shares[topic], shares.max()),
        ]
        row[0] += "".join(
            f' <span class="quiet" title="{escape(mark.reason)}">{mark.kind}?</span>'
            for mark in marks
            if mark.topic == topic
        )
        row.append("".join(term_link(term, topic) for term in terms[topic]) + note)
        if held:
            row.append(f'<span class="nowrap">{held.get(labels[topic], "")}</span>')
        rows.append(row)
    heads = ["Topic", "Share", "Top terms", *(["Robustness"] if held else [])]
    show_links(table(heads, rows, "rows inline topics"), "topics")
    background = " All corpora word a background topic alike." if results.model.n_background else ""
    st.caption(
        f"Click a topic to compare its wordings, name it or repair it, and a term to read its documents.{background}"
    )


def show_largest(results: Results) -> None:
    """Something to read in the findings' place, since the list of topics is below the first screen."""
    shares = overall_shares(results.model)
    rows = [
        [topic_link(results, topic), share_bar(shares[topic], shares.max())]
        for topic in shares[unhidden_topics(results)].nlargest(_LARGEST).index.tolist()
    ]
    st.subheader("The largest topics", anchor=False)
    st.caption("The sub-themes and findings are being worked out. They will appear here.")
    show_links(table(["Topic", "Share"], rows, "rows inline"), "largest")


def show_network(results: Results) -> None:
    corpora = results.model.corpora_
    corpus = address.choice("corpus", corpora, None)
    if len(corpora) > 1:
        st.selectbox("Within", corpora, None, placeholder="All corpora", width=320, **address.follows("corpus", corpus))
    (exhibit,) = exhibits_at("overview/network", results, pair=(corpus,) if corpus else ()).values()
    if dot := show_exhibit(exhibit, "Click a topic to open it."):
        address.go("topic", topic=dot[0])


def show_tabs(results: Results) -> None:
    views = {"shares": "Share of each corpus"} if len(results.model.corpora_) > 1 else {}
    views |= {"particular": "Unique or missing sub-themes", "bridges": "Look-alike documents"} if views else {}
    views |= {"network": "Topics that go together"} if exhibits_at("overview/network", results) else {}
    if views:
        view, tab = pick_view(views)
        with tab:
            draw = {"network": show_network, "particular": show_particular, "bridges": show_bridges}.get(view)
            draw(results) if draw else show_views("overview", results)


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
    page_header("Overview", "What are the themes, and where does each corpus lie among them?")
results = require_fit("robustness", "map")
with heading:
    regroup_menu(results)
    if address.query("guide") is None:
        st.button("Tour", icon=":material/explore:", on_click=address.set_query, kwargs={"guide": 0})
if results.model.n_added_:
    show_new_themes(results)
# The parts are filled in by how quick they are, not from top to bottom.
with st.container(key="opening"):  # which has its height from the start, so that nothing jumps
    picture, beside = st.columns([3, 2], gap="medium")
middle, was_ready = st.container(), slow_parts.are_ready(results)
findings = beside if was_ready else beside.empty()  # which would blank the findings on every run
if not was_ready:
    with findings.container():
        show_largest(results)
if results.map is None:
    with picture:
        await_map()
st.subheader("Topics", anchor=False)
for warning in results.model.warnings_:
    message("warning", warning)
show_topics(results, was_ready)
if results.hidden:
    show_hidden(results.labels, sorted(results.hidden))
with middle:
    show_tabs(results)
is_ready = slow_parts.work_out(results)
with picture:
    chosen = [] if results.map is None else show_map(results, results.map, is_ready)
if chosen or is_ready:
    with findings.container():
        show_selection(results, chosen) if chosen else show_findings(results)
if not is_ready:
    slow_parts.await_them(results)
if is_ready and not was_ready and quality_marks(results.model):
    st.rerun()  # for the marks in the list of topics

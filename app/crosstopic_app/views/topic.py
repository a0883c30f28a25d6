"""Topic: how each corpus words one topic, and how much it uses it."""

import streamlit as st

from crosstopic import MTM, figures
from crosstopic.analysis.documents import matching_documents
from crosstopic.analysis.labels import is_background
from crosstopic.analysis.pairs import corpus_words, is_ordered
from crosstopic.analysis.shares import has_years, topic_summary
from crosstopic.analysis.terms import leading_terms, ranked_terms
from crosstopic.figures.reading import HOW_TO_READ
from crosstopic.figures.theme import corpus_colours
from crosstopic_app.components import session
from crosstopic_app.components.chance import STABILITY_HELP, stability_note
from crosstopic_app.components.charts import show_chart
from crosstopic_app.components.documents import open_documents, show_documents
from crosstopic_app.components.term_tables import show_leading_terms, show_shared_terms, show_top_terms
from crosstopic_app.components.text import message, page_header, plain
from crosstopic_app.components.topics import pick_topic, pick_view, topic_editor

CLICK = " Click a dot to read its documents."
RANKING_HELP = (
    "At 1, the topic's most probable terms come first. Toward 0, terms that are rare outside this topic rise. "
    "Around 0.6 often reads best."
)


def top_terms(model: MTM, topic: int) -> None:
    place = st.container()
    reading, slider = st.columns([5, 2], gap="large")
    relevance = slider.slider(
        "Rank by relevance (0) or probability (1)",
        0.0,
        1.0,
        1.0,
        0.1,
        "%.1f",
        "relevance",
        RANKING_HELP,
        persist_state="session",
    )
    terms = ranked_terms(model, topic, relevance=relevance)
    with place:
        if len(model.corpora_) == 1 or is_background(model, topic):
            show_shared_terms(terms, topic)
            reading.caption("The topic's top terms, best first. Click a term to read its documents.")
        else:
            show_top_terms(terms, corpus_words(model, topic), corpus_colours(model.corpora_), topic)
            reading.caption(
                "Each corpus's top terms for this topic, best first. A highlighted term is one that the corpus says "
                "significantly more than the others. Grey terms rest on too little text. "
                "Click a term or a corpus to read its documents."
            )
    st.subheader("Most typical documents", anchor=False)
    show_documents(model, matching_documents(model, topic)[:3], topic)


def distinctive(model: MTM, topic: int) -> None:
    terms = leading_terms(model, topic)
    if terms.empty:
        message("info", "No corpus says any term of this topic more or less than the others, beyond what chance gives.")
        st.caption("The corpora may word it alike, or have too few documents on it. Fewer topics give each more.")
        return
    reading = HOW_TO_READ["distinctive_terms"] + CLICK
    if dot := show_chart(figures.distinctive_terms(model, topic), reading, key="distinctive-terms", clickable=True):
        open_documents(topic, [model.corpora_[dot[1]]], [dot[0]])
    show_leading_terms(terms, corpus_words(model, topic), corpus_colours(model.corpora_), topic)


def compare(model: MTM, topic: int) -> None:
    key = f"compare-{session.current_study().key('fit')}"
    left, right = st.columns(2)
    first = left.selectbox("First corpus", model.corpora_, key=f"{key}-first", persist_state="session")
    others = [corpus for corpus in model.corpora_ if corpus != first]
    second = right.selectbox("Second corpus", others, key=f"{key}-second", persist_state="session")
    for corpus in corpus_words(model, topic).query("thin")["corpus"]:
        if corpus in (first, second):
            message("warning", f"{corpus} uses this topic too little to tell how it words it.")
    figure = figures.compare_corpora(model, topic, first, second)
    if dot := show_chart(figure, HOW_TO_READ["compare_corpora"] + CLICK, key="compare-corpora", clickable=True):
        open_documents(topic, [first, second], [dot[0]])


def trends(model: MTM, topic: int) -> None:
    figure = figures.term_trends(model, topic)
    if dot := show_chart(figure, HOW_TO_READ["term_trends"] + CLICK, key="term-trends", clickable=True):
        open_documents(topic, [model.corpora_[dot[1]]], [dot[0]])


def share(model: MTM, topic: int) -> None:
    figure = figures.share_intervals(model, topic)
    if dot := show_chart(figure, HOW_TO_READ["share_intervals"] + CLICK, key="share-intervals", clickable=True):
        open_documents(topic, [model.corpora_[dot[0]]])
    if has_years(model):
        st.subheader("Over time", anchor=False)
        reading = HOW_TO_READ["shares_over_time"] + " Double-click a corpus in the legend to see it alone."
        show_chart(figures.shares_over_time(model, topic), reading, key="shares-over-time")


def show_facts(model: MTM, topic: int) -> None:
    facts = [f"{topic_summary(model)['share'][topic]:.1%} of all words"]
    if is_background(model, topic):
        facts.append("A background topic: all corpora word it alike")
    if chance := session.result("chance"):
        facts.append(f"Stability {stability_note(chance, topic)}")
    if (saved := session.current_study().topic_notes().get(topic)) and saved.note:
        facts.append(f"Your note: {plain(' '.join(saved.note.split()))}")
    st.caption(" · ".join(facts), help=STABILITY_HELP if chance else None, width="content")


page_header("Topic", "How does each corpus word this topic?")
model = session.require("fit")
with st.container(horizontal=True, vertical_alignment="bottom"):
    topic = pick_topic(model) or 0
    topic_editor(topic)
    if st.button("Documents", icon=":material/article:"):
        open_documents(topic)
show_facts(model, topic)

titles = {"terms": "Top terms"}
if len(model.corpora_) > 1 and not is_background(model, topic):
    titles |= {"distinctive": "Distinctive terms", "compare": "Compare two corpora"}
    titles |= {"trends": "Rising and falling"} if is_ordered(model) else {}
view, tab = pick_view(titles | {"share": "Share"})
with tab:
    views = {"terms": top_terms, "distinctive": distinctive, "compare": compare, "trends": trends, "share": share}
    views[view](model, topic)

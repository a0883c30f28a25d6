"""Correlations: which corpora word a topic alike, and on which terms."""

from itertools import combinations

import streamlit as st

from crosstopic.drawing.theme import corpus_colours, short_names
from crosstopic.report.catalogue import exhibits_at
from crosstopic.subjects.corpora.tables import unit_sentence
from crosstopic.subjects.documents.matching import matching_documents
from crosstopic.subjects.results import Results
from crosstopic.subjects.terms.tables import pair_terms
from crosstopic.subjects.topics.labels import is_background
from crosstopic.subjects.wording.correlations import corpus_words, describe_pair
from crosstopic_app.state import address
from crosstopic_app.widgets.charts import show_exhibit, show_views
from crosstopic_app.widgets.documents import documents_query, show_documents, show_links
from crosstopic_app.widgets.required import require_fit
from crosstopic_app.widgets.term_tables import corpus_link, show_pair_terms
from crosstopic_app.widgets.text import message, page_header, plain
from crosstopic_app.widgets.topics import pick_topic, pick_view, unhidden_topics

KIND_HELP = (
    "Off: how the corpora's wordings move together once their documents are seen, which is the posterior correlation "
    "of the paper. On: the fitted field, which is usually stronger and noisier."
)


def asked_pair(results: Results) -> list[str]:
    """The two corpora that ?pair= in the address names, or none."""
    names = (address.query("pair") or "").split("\n")
    pair = [corpus for corpus in results.model.corpora_ if corpus in names]
    return pair if len(pair) == 2 else []


def pick_pair(results: Results) -> None:
    """The keyboard's way to a cell."""
    short = dict(zip(results.model.corpora_, short_names(results.model.corpora_), strict=True))
    options = {f"{a}\n{b}": f"{short[a]} and {short[b]}" for a, b in combinations(results.model.corpora_, 2)}
    st.session_state["pair-picker"] = "\n".join(asked_pair(results)) or None
    st.selectbox(
        "Pair of corpora",
        list(options),
        index=None,
        format_func=options.__getitem__,
        key="pair-picker",
        placeholder="Click a cell, or choose here",
        on_change=lambda: address.set_query(pair=st.session_state["pair-picker"]),
    )


def show_terms(results: Results, topic: int | None, first: str, second: str) -> None:
    topics = [k for k in unhidden_topics(results) if not is_background(results.model, k)] if topic is None else [topic]
    terms = pair_terms(results.model, tuple(topics), first, second)
    show_pair_terms(terms, first, second, results.labels, with_rest=len(results.model.corpora_) > 2)
    st.caption(
        "Bold terms pass the test. Grey ones only lean that way, and may be chance. Click one to read it in use."
    )


def show_pair_documents(results: Results, topic: int | None, pair: list[str]) -> None:
    st.subheader("The most typical document of each", anchor=False)
    show_documents(results, matching_documents(results.model, topic, pair)[:2], topic)
    address.page_link("documents", "More documents of this pair", ":material/article:", **documents_query(topic, pair))


def show_evidence(results: Results, topic: int | None) -> None:
    colours = corpus_colours(results.model.corpora_)
    counts = "".join(
        f'<span class="item {"thin" * row.thin}">{corpus_link(row.corpus, colours[row.corpus], topic)}: '
        f"{row.words:,}</span>"
        for row in corpus_words(results.model, topic).itertuples()
    )
    show_links(f'<div class="facts"><span class="item">Words behind this view:</span>{counts}</div>', "evidence")


def many_corpora(results: Results) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        topic = pick_topic(results, allow_all=True)
        kind = address.choice("kind", ["field"], "posterior")
        with st.popover("Advanced"):
            st.session_state["field"], other = kind == "field", {"kind": None if kind == "field" else "field"}
            label = "Show the model's general rule"
            st.toggle(label, key="field", help=KIND_HELP, on_change=address.set_query, kwargs=other)
    if topic is not None and is_background(results.model, topic):
        message("info", "All corpora word a background topic alike, so it has no correlations. Choose another topic.")
        return
    left, right = st.columns([3, 2] if len(results.model.corpora_) <= 8 else [2, 1], gap="medium")
    with left:
        pair = asked_pair(results)
        heatmaps = exhibits_at("correlations/heatmap", results, topic, pair=tuple(pair))
        shown = heatmaps["correlations" if kind == "posterior" else "field_correlations"]
        if cell := show_exhibit(shown, on_click="Click a cell for its terms.", key="heatmap"):
            address.set_query(pair="\n".join(results.model.corpora_[place] for place in sorted(cell)))
            st.rerun()
        show_evidence(results, topic)
    with right:
        pick_pair(results)
        if pair:
            st.markdown(plain(describe_pair(results.model, topic, pair[0], pair[1], kind)))
            show_terms(results, topic, *pair)
        with st.expander("Corpus graph") if pair else st.container():
            show_views("correlations/links", results, topic)
    if pair:
        show_pair_documents(results, topic, pair)


def two_corpora(results: Results) -> None:
    st.markdown("Two corpora have no correlation to speak of. Here is how far apart their wordings are, and on what.")
    left, right = st.columns([3, 2], gap="large")
    with left:
        (distances,) = exhibits_at("correlations/topics", results).values()
        if dot := show_exhibit(distances, on_click="Click a dot for its terms."):
            address.set_query(topic=dot[0])
            st.rerun()  # so that the sidebar's links carry the topic
    with right:
        topic = pick_topic(results, allow_all=True)
        if topic is not None and is_background(results.model, topic):
            message("info", "Both corpora word a background topic alike. Choose another topic.")
        else:
            show_terms(results, topic, *results.model.corpora_)
    show_evidence(results, topic)
    st.subheader("Over all topics", anchor=False)
    show_views("correlations/distances", results)
    show_pair_documents(results, topic, results.model.corpora_)


def all_pairs(results: Results, view: str) -> None:
    """A click leads to the heatmap, with that pair's terms."""
    (exhibit,) = exhibits_at(f"correlations/{view}", results).values()
    if point := show_exhibit(exhibit, on_click="Click for the terms behind it."):
        *topic, first, second = point
        pair = "\n".join(results.model.corpora_[place] for place in (first, second))
        address.set_query(view=None, topic=topic[0] if topic else None, pair=pair)
        st.rerun()


page_header("Correlations", "Which corpora are alike on a topic, and on which words?")
results = require_fit()
if len(results.model.corpora_) == 1:
    message("info", "There is one corpus, so there is nothing to compare it with. Topics and word graphs still work.")
    if st.button("Add a corpus, or split this one by a column", type="primary"):
        address.go("corpora")
elif len(results.model.corpora_) == 2:
    two_corpora(results)
else:
    view, tab = pick_view({"heatmap": "Heatmap", "topics": "All topics at once", "distances": "Distances"})
    with tab:
        many_corpora(results) if view == "heatmap" else all_pairs(results, view)
if len(results.model.corpora_) > 1:
    st.caption(plain(unit_sentence(results.counts)))

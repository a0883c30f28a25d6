"""Correlations: which corpora word a topic alike, and on which terms."""

from itertools import combinations

import streamlit as st
from plotly.graph_objects import Figure

from crosstopic import MTM, figures
from crosstopic.analysis.chance import Chance
from crosstopic.analysis.documents import matching_documents
from crosstopic.analysis.labels import is_background
from crosstopic.analysis.pairs import corpus_words, describe_pair
from crosstopic.analysis.terms import pair_terms
from crosstopic.figures.pairs import outline_pair
from crosstopic.figures.reading import HOW_TO_READ, heatmap_reading
from crosstopic.figures.theme import corpus_colours, short_names
from crosstopic_app.components import session
from crosstopic_app.components.chance import chance_panel
from crosstopic_app.components.charts import show_chart
from crosstopic_app.components.documents import documents_query, show_documents, show_links
from crosstopic_app.components.term_tables import corpus_link, show_pair_terms
from crosstopic_app.components.text import message, page_header, plain
from crosstopic_app.components.topics import pick_topic, topic_labels, visible_topics

KINDS = {"posterior": "Posterior", "field": "Fitted field"}
KIND_HELP = (
    "Posterior: how the corpora's wordings move together once their documents are seen, as in the paper. "
    "Fitted field: the model's general rule for how they move together. It is usually stronger and noisier."
)


def asked_pair(model: MTM) -> list[str]:
    """The two corpora that ?pair= in the address names, or none."""
    names = (session.query("pair") or "").split("\n")
    pair = [corpus for corpus in model.corpora_ if corpus in names]
    return pair if len(pair) == 2 else []


def pick_pair(model: MTM) -> None:
    """The keyboard's way to a cell."""
    short = dict(zip(model.corpora_, short_names(model.corpora_), strict=True))
    options = {f"{a}\n{b}": f"{short[a]} and {short[b]}" for a, b in combinations(model.corpora_, 2)}
    st.session_state["pair-picker"] = "\n".join(asked_pair(model)) or None
    st.selectbox(
        "Pair of corpora",
        list(options),
        index=None,
        format_func=options.__getitem__,
        key="pair-picker",
        placeholder="Click a cell, or choose here",
        on_change=lambda: session.set_query(pair=st.session_state["pair-picker"]),
    )


def show_terms(model: MTM, topic: int | None, first: str, second: str) -> None:
    topics = [k for k in visible_topics(model) if not is_background(model, k)] if topic is None else [topic]
    terms = session.remember_of_fit(
        ("pair terms", *topics, first, second), lambda: pair_terms(model, topics, first, second)
    )
    show_pair_terms(terms, first, second, topic_labels(model), with_rest=len(model.corpora_) > 2)
    st.caption(
        "Bold terms pass the test. Grey ones only lean that way, and may be chance. Click one to read it in use."
    )


def show_pair_documents(model: MTM, topic: int | None, pair: list[str]) -> None:
    st.subheader("The most typical document of each", anchor=False)
    show_documents(model, matching_documents(model, topic, pair)[:2], topic)
    session.page_link("documents", "More documents of this pair", ":material/article:", **documents_query(topic, pair))


def show_evidence(model: MTM, topic: int | None) -> None:
    colours = corpus_colours(model.corpora_)
    counts = "".join(
        f'<span class="item {"thin" * row.thin}">{corpus_link(row.corpus, colours[row.corpus], topic)}: '
        f"{row.words:,}</span>"
        for row in corpus_words(model, topic).itertuples()
    )
    show_links(f'<div class="facts"><span class="item">Words behind this view:</span>{counts}</div>', "evidence")


def heatmap(model: MTM, topic: int | None, kind: str, chance: Chance | None, pair: list[str]) -> Figure:
    figure = figures.correlation_heatmap(model, topic, kind, chance)
    if pair:
        outline_pair(figure, *map(model.corpora_.index, pair))
    return figure


def many_corpora(model: MTM, chance: Chance | None) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        topic = pick_topic(model, allow_all=True)
        kind = st.segmented_control(
            "View", list(KINDS), default="posterior", required=True, format_func=KINDS.__getitem__, help=KIND_HELP
        )
    if topic is not None and is_background(model, topic):
        message("info", "All corpora word a background topic alike, so it has no correlations. Choose another topic.")
        return
    left, right = st.columns([3, 2] if len(model.corpora_) <= 8 else [2, 1], gap="medium")
    with left:
        pair = asked_pair(model)
        key = "heatmap", topic, kind, *pair
        figure = session.remember_of_fit(key, lambda: heatmap(model, topic, kind, chance, pair), bool(chance))
        if cell := show_chart(figure, heatmap_reading(model, topic, kind, chance), key="heatmap", clickable=True):
            session.set_query(pair="\n".join(model.corpora_[place] for place in sorted(cell)))
            st.rerun()
        show_evidence(model, topic)
    with right:
        pick_pair(model)
        if pair:
            st.markdown(plain(describe_pair(model, topic, pair[0], pair[1], kind, chance)))
            show_terms(model, topic, *pair)
        with st.expander("Corpus graph") if pair else st.container():
            graph = session.remember_of_fit(("corpus graph", topic), lambda: figures.corpus_graph(model, topic))
            show_chart(graph, HOW_TO_READ["corpus_graph"], key="corpus-graph")
    chance_panel(model)
    if pair:
        show_pair_documents(model, topic, pair)


def two_corpora(model: MTM, chance: Chance | None) -> None:
    st.markdown("Two corpora have no correlation to speak of. Here is how far apart their wordings are, and on what.")
    left, right = st.columns([3, 2], gap="large")
    with left:
        figure = figures.wording_distances(model, topic_labels(model), visible_topics(model), chance)
        reading = f"{HOW_TO_READ['wording_distances']} Click a bar for its terms."
        if bar := show_chart(figure, reading, key="wording-distances", clickable=True):
            session.set_query(topic=bar[0])
            st.rerun()  # so that the sidebar's links carry the topic
    with right:
        topic = pick_topic(model, allow_all=True)
        if topic is not None and is_background(model, topic):
            message("info", "Both corpora word a background topic alike. Choose another topic.")
        else:
            show_terms(model, topic, *model.corpora_)
    show_evidence(model, topic)
    chance_panel(model)
    show_pair_documents(model, topic, model.corpora_)


page_header("Correlations", "Which corpora are alike on a topic, and on which words?")
model = session.require("fit")
if len(model.corpora_) == 1:
    message("info", "There is one corpus, so there is nothing to compare it with. Topics and word graphs still work.")
    if st.button("Add a corpus, or split this one by a column", type="primary"):
        session.go("corpora")
elif len(model.corpora_) == 2:
    two_corpora(model, session.result("chance"))
else:
    many_corpora(model, session.result("chance"))

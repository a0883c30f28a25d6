"""Which words depend on each other within a topic?"""

import streamlit as st

from crosstopic.analysis.word_graph import empty_reason
from crosstopic_app.components import jobs, session
from crosstopic_app.components.text import message, page_header
from crosstopic_app.components.topics import pick_topic
from crosstopic_app.components.word_graph import chosen_terms, edge_list, graph_panel, passages, word_search
from crosstopic_app.components.word_graph_settings import announce_fit, graph_settings

page_header("Word graphs", "Which words depend on each other within a topic?")
model = session.require("fit")
apm = session.result("graphs")
if apm is None:
    if not jobs.running("graphs"):
        announce_fit(model)
    jobs.job_panel("graphs", "Draw the word graphs")
    graph_settings(model, None)
    st.stop()

picker, slider = st.columns([7, 3], gap="medium")
with picker:
    topic = pick_topic(model)
assert topic is not None

if reason := empty_reason(apm, topic):
    message("info", reason)
    word_search(model, apm)
else:
    graph_panel(apm, topic, slider)
    passages_tab, edges_tab, search_tab = st.tabs(["Passages", "Edges and downloads", "One word in every topic"])
    with passages_tab:
        passages(model, apm, topic, chosen_terms(apm, topic))
    with edges_tab:
        edge_list(apm, topic)
    with search_tab:
        word_search(model, apm)
graph_settings(model, apm)

"""Pickers that follow the address: the topic, and a page's tab."""

from typing import Any

import streamlit as st

from crosstopic.subjects.results import Results
from crosstopic_app.state import address

_ALL = "all"


def unhidden_topics(results: Results) -> list[int]:
    """Unlike `results.topics`, this is empty when every topic is hidden."""
    return [topic for topic in results.topics if topic not in results.hidden]


def pick_topic(results: Results, allow_all: bool = False, first: int | None = None) -> int | None:
    """A select box that follows ?topic= in the address. None stands for all topics. Unasked, it opens on `first`.

    A hidden topic is offered only when the address names it, or when every topic is hidden.
    """
    asked = address.query("topic", None if first is None else str(first))
    options = {_ALL: "All topics"} if allow_all else {}
    for topic, label in enumerate(results.labels):
        if topic in results.topics or str(topic) == asked:
            options[str(topic)] = label + " (hidden)" * (topic in results.hidden)
    st.session_state["topic-picker"] = asked if asked in options else next(iter(options))

    def follow() -> None:
        picked = st.session_state["topic-picker"]
        address.set_query(topic=None if picked == _ALL else picked)

    picked = st.selectbox("Topic", list(options), format_func=options.__getitem__, key="topic-picker", on_change=follow)
    return None if picked == _ALL else int(picked)


def pick_view(views: dict[str, str]) -> tuple[str, Any]:
    """Tabs that follow ?view= in the address, given their titles by name. Returns the open one's name and container."""
    key = "view-" + "-".join(views)
    st.session_state[key] = views.get(address.query("view") or "", next(iter(views.values())))
    names = {title: name for name, title in views.items()}
    tabs = st.tabs(list(names), key=key, on_change=lambda: address.set_query(view=names[st.session_state[key]]))
    return names[st.session_state[key]], tabs[list(names).index(st.session_state[key])]

"""Topics as every page shows them: their labels, the picker, and the user's names and notes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import streamlit as st

from crosstopic.analysis import labels
from crosstopic_app.components import session

if TYPE_CHECKING:
    from crosstopic import MTM

_ALL = "all"


def topic_labels(model: "MTM") -> list[str]:
    notes = session.current_study().topic_notes()
    return labels.topic_labels(model, {topic: note.name for topic, note in notes.items()})


def visible_topics(model: "MTM") -> list[int]:
    hidden = {topic for topic, note in session.current_study().topic_notes().items() if note.hidden}
    return [topic for topic in range(len(model.shared_terms_)) if topic not in hidden]


def pick_topic(model: "MTM", allow_all: bool = False, topics: Sequence[int] | None = None) -> int | None:
    """A select box that follows ?topic= in the address. None stands for all topics.

    A hidden topic is offered only when the address names it, or when every topic is hidden.
    """
    shown = topic_labels(model)
    possible = range(len(shown)) if topics is None else topics
    asked = session.query("topic")
    visible = visible_topics(model)
    offered = [topic for topic in possible if topic in visible or str(topic) == asked] or list(possible)
    options = {_ALL: "All topics"} if allow_all else {}
    options |= {str(topic): shown[topic] + ("" if topic in visible else " (hidden)") for topic in offered}
    st.session_state["topic-picker"] = asked if asked in options else next(iter(options))

    def follow() -> None:
        picked = st.session_state["topic-picker"]
        session.set_query(topic=None if picked == _ALL else picked)

    picked = st.selectbox("Topic", list(options), format_func=options.__getitem__, key="topic-picker", on_change=follow)
    return None if picked == _ALL else int(picked)


def pick_view(views: dict[str, str]) -> tuple[str, Any]:
    """Tabs that follow ?view= in the address, given their titles by name. Returns the open one's name and container."""
    key = "view-" + "-".join(views)
    st.session_state[key] = views.get(session.query("view") or "", next(iter(views.values())))
    names = {title: name for name, title in views.items()}
    tabs = st.tabs(list(names), key=key, on_change=lambda: session.set_query(view=names[st.session_state[key]]))
    return names[st.session_state[key]], tabs[list(names).index(st.session_state[key])]


def topic_editor(topic: int) -> None:
    """Name, note and hide a topic. Each field is saved by itself, so two tabs do not undo each other."""
    study = session.current_study()
    saved = study.topic_notes().get(topic)

    def bound(field: str, default: object) -> dict[str, Any]:
        key = f"topic-{field}-{study.key('fit')}-{topic}"
        st.session_state[key] = getattr(saved, field, default)
        return {"key": key, "on_change": lambda: study.annotate(topic, **{field: st.session_state[key]})}

    with st.popover("Name and notes", icon=":material/edit:"):
        st.text_input("Name", max_chars=60, placeholder="Shown on every page and in exports", **bound("name", ""))
        st.text_area("Note", max_chars=2000, **bound("note", ""))
        help_text = "Leaves it out of charts, lists and findings. The model and the other topics' shares stay the same."
        st.toggle("Hide this topic", help=help_text, **bound("hidden", False))

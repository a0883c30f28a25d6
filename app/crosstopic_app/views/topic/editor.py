"""Name, note and hide a topic. Each field is saved by itself, so two tabs do not undo each other."""

from typing import Any

import streamlit as st

from crosstopic.workflow import TopicNote
from crosstopic_app.state import address, session
from crosstopic_app.widgets.controls import bound


def topic_editor(topic: int) -> None:
    study = session.fit()
    saved = study.topic_notes().get(topic, TopicNote())

    def field(name: str) -> dict[str, Any]:
        def save(value: object) -> None:
            study.annotate(topic, saved, **{name: value})
            address.set_query(topic=topic)  # or hiding it would make another topic the page's first

        return bound(f"topic-{name}-{study.project.id}-{study.fit_id}-{topic}", getattr(saved, name), save)

    with st.popover("Name and notes", icon=":material/edit:"):
        st.text_input("Name", max_chars=60, placeholder="Shown on every page and in exports", **field("name"))
        st.text_area("Note", max_chars=2000, **field("note"))
        help_text = "Leaves it out of charts, lists and findings. The model and the other topics' shares stay the same."
        st.toggle("Hide this topic", help=help_text, **field("hidden"))

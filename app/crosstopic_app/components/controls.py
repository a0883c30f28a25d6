"""Widgets that show one saved setting of reading or preparing, and save it as soon as it changes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

import streamlit as st

from crosstopic_app.components import session

Group = Literal["read", "text"]


def change(group: Group, **changes: Any) -> None:
    """Save some settings of one group."""
    session.update_settings(**{group: replace(getattr(session.current_study().settings, group), **changes)})


def saving(group: Group, name: str, saved: Any, convert: Callable[[Any], Any] = lambda value: value) -> dict[str, Any]:
    """A widget's key and callback. The key holds the saved value, so a change made elsewhere resets the widget."""
    key = f"{session.query('project')}-{group}-{name}-{hash(saved)}"
    return {"key": key, "on_change": lambda: change(group, **{name: convert(st.session_state[key])})}


def select(group: Group, name: str, saved: str | int | None, label: str, options: dict[Any, str], **extra: Any) -> None:
    """A select box over {value: label}. A saved value that is no longer on offer stays in the list."""
    options = options if saved in options else {**options, saved: str(saved)}
    values = list(options)
    # None would mean "nothing chosen" to the widget, so it works with places.
    wiring = saving(group, name, (saved, *options.items()), values.__getitem__)
    st.selectbox(label, range(len(values)), values.index(saved), lambda at: options[values[at]], **wiring, **extra)

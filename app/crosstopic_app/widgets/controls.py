"""The control of any setting, made from its declaration. It saves to the project's draft as soon as it changes."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from crosstopic.data.settings import Setting
from crosstopic.project.draft import Draft, change_settings


def bound(key: str, saved: Any, save: Callable[[Any], object]) -> dict[str, Any]:
    """The key and callback of a widget that shows a saved value, and follows a change made elsewhere."""
    if key not in st.session_state or st.session_state[key] != saved:  # else it would undo what is being typed
        st.session_state[key] = saved
    return {"key": key, "on_change": lambda: save(st.session_state[key])}


def control(draft: Draft, path: str, choices: Mapping[Any, str] | None = None, **look: Any) -> None:
    """The setting at `path`, such as "text.min_count". `choices` are for those that depend on the data."""
    setting, saved = draft.settings.at(path)
    look = {"label": setting.label, "help": setting.help or None} | look
    key = f"{draft.project.id}-{path}"

    def save(value: Any) -> None:
        change_settings(draft, {path: value})

    if setting.kind is tuple and setting.choices:
        label_of = setting.choices.__getitem__
        st.multiselect(options=list(setting.choices), format_func=label_of, **bound(key, list(saved), save), **look)
    elif choices or setting.choices:
        _select(setting, {**setting.choices, **(choices or {})}, key, saved, save, look)
    elif setting.kind is tuple:
        shown = ", ".join(f'"{word}"' if " " in word else word for word in saved)
        look["help"] = f"{look['help'] or ''} Put a joined phrase in quotation marks.".strip()
        st.text_area(height=80, **bound(key, shown, lambda text: save(_split_words(text))), **look)
    elif setting.kind is bool:
        st.checkbox(**bound(key, saved, save), **look)
    else:
        _number(setting, bound(key, saved, save) | look)


def _select(
    setting: Setting, choices: dict[Any, str], key: str, saved: Any, save: Callable[[Any], None], look: dict[str, Any]
) -> None:
    if setting.default is None:
        choices = {None: setting.unset} | choices
    choices.setdefault(saved, str(saved))  # a saved value that is no longer on offer stays in the list
    values = list(choices)
    # None would mean "nothing chosen" to the widget, so it works with places.
    wiring = bound(f"{key}-{hash(tuple(choices.items()))}", values.index(saved), lambda place: save(values[place]))
    st.selectbox(options=range(len(values)), format_func=lambda place: choices[values[place]], **wiring, **look)


def _number(setting: Setting, look: dict[str, Any]) -> None:
    low = setting.low if setting.above is None else setting.above + 1e-9
    limits = {"min_value": low, "max_value": setting.high, "step": setting.step or 1}
    typed: dict[str, Any] = {name: None if value is None else setting.kind(value) for name, value in limits.items()}
    if setting.default is None:
        look = {"value": None, "placeholder": setting.unset} | look
    st.number_input(format="%g" if setting.kind is float else "%d", **typed, **look)


def _split_words(text: str) -> list[str]:
    """Commas and spaces both part words, however they are mixed. Only quotation marks make a phrase."""
    return [phrase or word for phrase, word in re.findall(r'["“„«]([^"“”„«»,;\n]+)["”“»]|([^\s,;，、"“”„«»]+)', text)]

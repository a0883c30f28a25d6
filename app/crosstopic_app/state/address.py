"""The pages, and the address that holds a tab's state: ?project=…&fit=…&topic=…"""

from pathlib import Path
from typing import Any

import streamlit as st

PAGES = {
    "corpora": ("Corpora", "library_books"),
    "overview": ("Overview", "dashboard"),
    "topic": ("Topic", "view_column"),
    "correlations": ("Correlations", "grid_on"),
    "time": ("Time", "timeline"),
    "effects": ("Effects", "compare_arrows"),
    "documents": ("Documents", "article"),
    "word_graphs": ("Word graphs", "hub"),
    "number_of_topics": ("Number of topics", "show_chart"),
    "export": ("Export", "download"),
    "projects": ("Projects", "folder_open"),
}
_VIEWS = Path(__file__).parent.parent / "views"
_CARRIED = ("project", "fit", "topic")


def page(name: str) -> Any:
    # No icon here: the browser would fetch it from Google, to show it on the tab.
    return st.Page(_VIEWS / name / "page.py", title=PAGES[name][0], url_path=name, default=name == "corpora")


def query(name: str, default: str | None = None) -> str | None:
    return st.query_params.get(name, default)


def set_query(**values: object) -> None:
    """Change the address without leaving the page. None removes a value."""
    wanted = _with(st.query_params.to_dict(), values)
    if wanted != st.query_params.to_dict():
        st.query_params.from_dict(wanted)


def go(name: str, **values: object) -> None:
    """Switch to a page, keeping the project, fit and topic unless `values` changes them."""
    st.switch_page(page(name), query_params=_carried(values))


def page_link(name: str, label: str | None = None, icon: str | None = None, **values: object) -> None:
    st.page_link(page(name), label=label, icon=icon or f":material/{PAGES[name][1]}:", query_params=_carried(values))


def _carried(values: dict[str, object]) -> dict[str, str]:
    return _with({name: query(name) for name in _CARRIED}, values)


def _with(present: dict[str, Any], changes: dict[str, object]) -> dict[str, str]:
    return {name: str(value) for name, value in (present | changes).items() if value is not None}

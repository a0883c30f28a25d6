"""The links to the pages, and the open project."""

import base64
from pathlib import Path

import streamlit as st

from crosstopic.project.fit import listed_fits
from crosstopic.project.project import Project
from crosstopic.subjects.effects.covariates import usable_columns
from crosstopic.subjects.time.timeline import usable_periods
from crosstopic_app.state import address, session
from crosstopic_app.widgets.text import plain

ICON = Path(__file__).with_name("icon.svg").read_text(encoding="utf-8")
_STYLE = Path(__file__).with_name("sidebar.css").read_text(encoding="utf-8")
_LOGO = f'<img alt="" width="24" src="data:image/svg+xml;base64,{base64.b64encode(ICON.encode()).decode()}">'

_SCRIPT = Path(__file__).with_name("browser.js").read_text(encoding="utf-8")


def show_sidebar(project: Project | None) -> None:
    with st.sidebar:
        st.html(f'<div class="brand">{_LOGO}Crosstopic</div><style>{_STYLE}</style>')
        idle = _idle_pages()
        for title, group in address.GROUPS.items():
            with st.container(gap="xxsmall", key=f"pages-{title}"):
                st.html(f'<div class="group">{title}</div>')
                for name in group:
                    if name not in idle:
                        address.page_link(name)
        if project:
            st.divider()
            _describe(project)
        st.html(f"<script>{_SCRIPT}</script>", unsafe_allow_javascript=True)


def _idle_pages() -> set[str]:
    """Those that the open fit has no dates or columns for. The corpus is no such column: all pages compare by it."""
    if (results := session.results_if_any()) is None:
        return {"time", "effects"}
    has = {"time": usable_periods(results.model), "effects": set(usable_columns(results.counts)) - {"corpus"}}
    return {name for name, found in has.items() if not found}


def _describe(project: Project) -> None:
    titles = {fit.id: fit.title for fit in listed_fits(project)}
    fit = titles.get(address.query("fit") or "", "Not fitted yet")
    with st.container(key="open-project"):
        st.markdown(f"**{plain(project.name)}**  \n:small[{plain(fit)}]")
        if st.button("New project", icon=":material/add:"):
            address.go("corpora", project=None, fit=None, topic=None)

"""Compare by other columns, and keep the topics with their names and repairs."""

import streamlit as st

from crosstopic.analysis import grouping_columns
from crosstopic.errors import CrosstopicError
from crosstopic.report import Results
from crosstopic.workflow import Repair
from crosstopic_app.state import jobs, session
from crosstopic_app.widgets.text import message


def regroup_menu(results: Results) -> None:
    study = session.fit()
    columns = session.remember((study.key("fit"), "groupings"), lambda: grouping_columns(results.counts))
    if set(columns) - {"corpus"}:
        with st.popover("Regroup", icon=":material/workspaces:"), st.container(width=360):
            chosen = st.multiselect(
                "Compare by", columns, max_selections=2, placeholder="One column, or two", key=f"regroup-{study.fit_id}"
            )
            st.caption("The topics stay, with their names and repairs. Only each corpus's wording is fitted again.")
            if st.button("Apply", type="primary"):
                try:
                    jobs.fit_and_show(study.with_repair(Repair("regroup", columns=tuple(chosen)), results.model))
                except CrosstopicError as error:
                    message("error", error)
    if (
        study.settings.repairs[-1:]
        and study.settings.repairs[-1].kind == "regroup"
        and st.button("Undo the regrouping", icon=":material/undo:")
    ):
        jobs.fit_and_show(study.before_repair())

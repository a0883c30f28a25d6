"""Choose the number of topics and the model's settings, see what the fit will cost, and start it."""

from itertools import pairwise

import pandas as pd
import streamlit as st

from crosstopic.errors import CrosstopicError
from crosstopic.project.draft import Draft, change_settings
from crosstopic.project.fit import Fit, find_fit
from crosstopic.project.tasks import Task, fit_cost
from crosstopic.subjects.sweep.proposal import proposed_topics
from crosstopic_app.state import address, jobs, session
from crosstopic_app.widgets.controls import control
from crosstopic_app.widgets.progress import show_cost
from crosstopic_app.widgets.text import message

_PROPOSAL_HELP = (
    "As many themes as stand out from chance, but no more than this much text can word well. "
    "It is a first guess: the Number of topics page compares fits."
)


def fit_panel(draft: Draft) -> None:
    counts = session.prepared(draft, "counts")
    control(draft, "model.n_topics")
    proposal = st.container(horizontal=True, vertical_alignment="center")  # filled last, so that nothing waits for it
    with st.expander("Advanced"):
        for path in [*draft.settings.paths("model"), "seed"]:
            if path == "model.edges":
                _edit_links(draft, counts.corpora)
            elif path != "model.n_topics":
                control(draft, path)
    task = Task("fit", draft)
    done, blocked = task.result(), jobs.running(task)
    try:
        if done:
            st.caption("These settings are fitted already.")
        else:
            cost = fit_cost(task, counts)
            show_cost(cost.seconds, cost.bytes)
    except CrosstopicError as error:
        message("error", error)
        blocked = True
    if st.button("Show topics" if done else "Fit topics", type="primary", width="stretch", key="fit", disabled=blocked):
        jobs.fit_and_show((_open_repairs(draft) or done) if done else task)
    proposed = proposed_topics(counts)
    with proposal:
        st.caption(f"About {proposed} suit these documents.", help=_PROPOSAL_HELP, width="content")
        if proposed != draft.settings.model.n_topics:
            st.button(f"Use {proposed}", on_click=change_settings, args=(draft, {"model.n_topics": proposed}))


def _open_repairs(draft: Draft) -> Fit | None:
    """The open fit, if it is the draft's with repairs: showing the topics must not seem to undo those."""
    shown = find_fit(draft.project, address.query("fit"))
    return shown if shown and shown.inputs.with_settings(repairs=()).key("fit") == draft.key("fit") else None


def _edit_links(draft: Draft, corpora: list[str]) -> None:
    saved, names = draft.settings.model.edges, st.column_config.SelectboxColumn(options=corpora)
    table = st.data_editor(
        pd.DataFrame(list(saved or pairwise(corpora)), columns=["Corpus", "Linked to"], dtype="str"),
        column_config={"Corpus": names, "Linked to": names},
        num_rows="dynamic",
        hide_index=True,
        key=f"links-{draft.project.id}-{hash((saved, *corpora))}",
    )
    st.caption("One link in each row. Add a row at the foot, or tick one and delete it.")
    if (edges := tuple(table.dropna().itertuples(index=False, name=None))) != saved:
        change_settings(draft, {"model.edges": edges})
        st.rerun()

"""A fit's way on and its way back: carrying its topics on to changed files or settings, starting afresh, and Undo."""

import streamlit as st

from crosstopic.project.draft import Draft, changes_since
from crosstopic.project.fit import Fit
from crosstopic.project.names import left_behind
from crosstopic.project.tasks import Task
from crosstopic.project.undo import can_undo, undo
from crosstopic_app.state import address, jobs, session
from crosstopic_app.widgets.text import message, plain

_WAYS = {
    "extend": (
        "Add the new documents",
        "Your topics stay as they are, and so do the shares of the earlier documents. You will see any new themes.",
    ),
    "refit": ("Fit again", "Your topics carry on, with their numbers, names, notes and repairs. Shares move a little."),
}


_UNDONE = {"seed": "new topic", "gather": "new topic", "remove": "removal", "regroup": "regrouping"}
_UNDONE |= {"extend": "addition"} | {kind: kind for kind in ("merge", "split", "drop", "refit")}


def show_fit_notices(fit: Fit) -> None:
    if notice := fit.listed.get("notice"):
        page = st.session_state.get("page-title")
        if st.session_state.setdefault(f"notice-{fit.id}-{notice}", page) != page:  # it was read on an earlier page
            fit.edit(notice="")
            del st.session_state[f"notice-{fit.id}-{notice}"]
        else:
            with st.container(horizontal=True, vertical_alignment="center"):
                message("info", notice)
                st.button("Got it", on_click=fit.edit, kwargs={"notice": ""})
    draft = fit.fitted_again(session.draft())
    if changes := changes_since(fit.inputs, draft):
        with st.container(horizontal=True, vertical_alignment="center"):
            message("warning", f"These results are from before your changes. {'. '.join(changes)}.")
            if not draft.is_empty:
                offer_ways_on(fit, draft, "notice")


def offer_ways_on(fit: Fit, draft: Draft, place: str) -> None:
    """A button for each way from this fit to the draft. In the "panel" they explain themselves without a tooltip."""
    ways = [(Task.carrying_on(fit, draft, kind), *_WAYS[kind]) for kind in fit.ways_on(draft)]
    afresh = "Finds new topics. Names and notes go to those that clearly match, and you can undo it."
    ways.append((Task("fit", draft), "Start afresh", f"{afresh} {left_behind(fit.inputs.settings)}"))
    in_panel, is_busy = place == "panel", any(jobs.running(task) for task, *_ in ways)
    for number, (task, label, effect) in enumerate(ways):
        is_chosen = st.button(
            "Show the newer fit" if not number and task.result() else label,
            f"{label}-{place}",
            None if in_panel else plain(effect),
            type="secondary" if number else "primary",
            disabled=is_busy,
            width="stretch" if in_panel else "content",
        )
        if in_panel:
            st.caption(plain(effect))
        if is_chosen:
            jobs.fit_and_show(task)


def undo_button(place: str) -> None:
    fit = session.fit()
    steps = "\n".join(f"1. You {plain(step.describe())}." for step in fit.inputs.settings.repairs)
    explained = (
        f"Undo the last of these steps:\n{steps}" if steps else "Go back to the topics that you had before this fit."
    )
    label = f"Undo the {_UNDONE[fit.inputs.settings.repairs[-1].kind]}" if steps else "Back to the previous fit"
    if can_undo(fit) and st.button(label, f"undo-{place}", explained, icon=":material/undo:"):
        origins, topic = session.results().model.origins_, None
        if place == "topic":
            sources = origins[address.choice("topic", range(len(origins)), 0)] if origins else []
            topic = min(sources, default=0)
        jobs.fit_and_show(undo(fit, origins), topic)

"""Choose the number of topics and the model's settings, see what the fit will cost, and start it."""

from contextlib import suppress
from itertools import pairwise

import pandas as pd
import streamlit as st

from crosstopic import Counts
from crosstopic.errors import CrosstopicError
from crosstopic.models.sizes import has_short_texts
from crosstopic.project.draft import Draft, change_settings
from crosstopic.project.fit import Fit, find_fit
from crosstopic.project.names import left_behind
from crosstopic.project.tasks import Task, fit_cost
from crosstopic.subjects.sweep.proposal import proposed_topics
from crosstopic.text.meaning import ENGLISH_MEGABYTES, embedding_seconds, is_english
from crosstopic_app.state import address, jobs, session
from crosstopic_app.state.server import shared_mode
from crosstopic_app.widgets.controls import bound, control
from crosstopic_app.widgets.history import offer_ways_on
from crosstopic_app.widgets.progress import duration, show_cost
from crosstopic_app.widgets.text import message, plain

_PROPOSAL_HELP = (
    "This is the number of themes that stand out from chance, limited by how much text you have. "
    "It is a first guess: the Number of topics page compares fits."
)


def fit_panel(draft: Draft) -> None:
    counts = session.prepared(draft, "counts")
    control(draft, "model.n_topics")
    proposal = st.container(horizontal=True, vertical_alignment="center")  # filled last, so that nothing waits for it
    _offer_meaning(draft, counts)
    with st.expander("Advanced"):
        if not shared_mode():
            _name_model(draft)
        for path in [*draft.settings.paths("model"), "seed"]:
            if path == "model.edges":
                _edit_links(draft, counts.corpora)
            elif path != "model.n_topics":
                control(draft, path)
    shown = find_fit(draft.project, address.query("fit"))
    if shown and shown.ways_on(draft) and _is_possible(draft, counts):
        offer_ways_on(shown, draft, "panel")
    else:
        _offer_fit(draft, counts, shown)
    proposed = proposed_topics(counts)
    with proposal:
        st.caption(f"About {proposed} topics suit these documents.", help=_PROPOSAL_HELP, width="content")
        if proposed != draft.settings.model.n_topics:
            st.button(f"Use {proposed}", on_click=change_settings, args=(draft, {"model.n_topics": proposed}))


def _offer_meaning(draft: Draft, counts: Counts) -> None:
    options = draft.settings.meaning
    if not (options.use or (is_english(counts) and counts.has_text)):
        return
    control(draft, "meaning.use")
    size = f"{ENGLISH_MEGABYTES} MB" if options.model is None else "unless it is a folder"
    cost = (
        f"It downloads a sentence model once ({size}), and reads your texts here in about "
        f"{duration(embedding_seconds(counts))}. They are sent nowhere."
    )
    if has_short_texts(counts) and not options.use:
        message("info", f"Your texts are short, so using meaning should give clearly better topics. {cost}")
    elif options.use:
        st.caption(cost)


def _name_model(draft: Draft) -> None:
    """Naming one turns meaning on, which is how texts in other languages get it."""

    def save(typed: str) -> None:
        change_settings(draft, {"meaning.use": bool(typed.strip()), "meaning.model": typed.strip() or None})

    setting, saved = draft.settings.at("meaning.model")
    wiring = bound(f"{draft.project.id}-sentence-model", saved or "", save)
    st.text_input(setting.label, help=setting.help, placeholder=setting.unset, **wiring)


def _is_possible(draft: Draft, counts: Counts) -> bool:
    with suppress(CrosstopicError):
        return bool(fit_cost(Task("fit", draft), counts))
    return False


def _offer_fit(draft: Draft, counts: Counts, shown: Fit | None) -> None:
    task = Task("fit", draft)
    own = shown.inputs if shown else draft
    # Showing the topics must not seem to undo the open fit's steps.
    is_shown = bool(own.settings.repairs) and own.with_settings(repairs=()).key("fit") == draft.key("fit")
    done, blocked = shown if is_shown else task.result(), jobs.running(task)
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
        jobs.fit_and_show(done or task)
    left = left_behind(own.settings) if shown else ""
    if is_shown:
        if left and st.button("Start afresh", width="stretch", disabled=blocked, help=plain(left)):
            jobs.fit_and_show(task)
    elif shown and (left or not done):
        st.caption(plain(f"This starts afresh, and keeps your present fit to go back to. {left}"))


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

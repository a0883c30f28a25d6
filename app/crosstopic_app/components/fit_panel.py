"""Choose the number of topics and the model's settings, see what the fit will cost, and start it."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import pandas as pd
import streamlit as st

from crosstopic.corpus import Counts
from crosstopic.errors import CrosstopicError
from crosstopic.estimator import MAX_TOPICS
from crosstopic.workflow import ModelOptions, Study
from crosstopic.workflow.housekeeping import earlier_fits
from crosstopic.workflow.settings import MAX_SEED
from crosstopic_app.components import jobs, session
from crosstopic_app.components.text import message, plain

_ESTIMATORS = {"collapsed": "Collapsed (fast, recommended)", "variational": "Variational EM (the paper's)"}
_STRUCTURES = {
    "dense": "Any two may be related",
    "chain": "A chain, in order of time",
    "learned": "A few links, learned from the data",
    "custom": "The links that I list",
    "none": "No links",
}


def ask_for_fit() -> None:
    """What a page shows in place of results that need a fit."""
    study = session.current_study()
    with st.container(border=True, width=560):
        if jobs.show_progress("fit"):
            st.caption("The topics are being fitted. You can change pages or reload: the work goes on.")
            return
        st.markdown("**This page needs fitted topics.**")
        fit_panel()
        if fits := [fit for fit in earlier_fits(study.store, study.project) if fit.study.ready("fit")]:
            label = f"Back to the earlier fit: {plain(fits[0].title)}"
            session.page_link("overview", label, ":material/undo:", fit=fits[0].id)


def fit_panel() -> None:
    if jobs.show_progress("fit"):
        return
    study, counts = session.current_study(), session.require("counts")
    jobs.show_failure("fit")
    chosen = _choose(study, counts)
    ready = chosen.ready("fit")
    try:
        st.caption("These settings are fitted already." if ready else _cost(chosen.settings.model, counts))
    except CrosstopicError as error:
        message("error", error)
        st.button("Fit topics", type="primary", disabled=True, width="stretch")
        return
    if st.button("Show topics" if ready else "Fit topics", type="primary", width="stretch", key="fit"):
        session.update_settings(model=chosen.settings.model, seed=chosen.settings.seed)
        jobs.start("fit")
        session.go("overview")


def _choose(study: Study, counts: Counts) -> Study:
    saved = study.settings
    key = f"fit-{study.project.id}-{hash((saved.model, saved.seed))}"  # other saved settings reset the controls
    help_text = "Few topics give broad themes, many give narrow ones. The Number of topics page suggests a range."
    n_topics = st.number_input("Number of topics", 1, MAX_TOPICS, saved.model.n_topics, key=f"{key}-k", help=help_text)
    with st.expander("Advanced"):
        changes = _choose_structure(saved.model, counts.corpora, key) | _choose_estimator(saved.model, key)
        help_text = "Topics worded the same in every corpus. They soak up words that all documents use."
        changes["n_background"] = st.number_input(
            "Background topics", 0, MAX_TOPICS, saved.model.n_background, key=f"{key}-background", help=help_text
        )
        help_text = "The same seed gives the same topics. Another seed shows how much they depend on chance."
        seed = st.number_input("Seed", 0, MAX_SEED, saved.seed, key=f"{key}-seed", help=help_text)
    return study.with_settings(model=replace(ModelOptions(), n_topics=n_topics, **changes), seed=seed)


def _choose_structure(saved: ModelOptions, corpora: list[str], key: str) -> dict[str, Any]:
    help_text = "Linked corpora lend each other evidence on how a topic is worded. A chain suits years or periods."
    structure = _select("Links between corpora", _STRUCTURES, saved.structure, f"{key}-structure", help_text)
    if structure != "custom":
        return {"structure": structure}
    names = st.column_config.SelectboxColumn(options=corpora)
    table = st.data_editor(
        pd.DataFrame(list(saved.edges or pairwise(corpora)), columns=["Corpus", "Linked to"], dtype="str"),
        column_config={"Corpus": names, "Linked to": names},
        num_rows="dynamic",
        hide_index=True,
        key=f"{key}-edges-{hash(tuple(corpora))}",
    )
    st.caption("One link in each row. Add a row at the foot, or tick one and delete it.")
    return {"structure": structure, "edges": tuple(table.dropna().itertuples(index=False, name=None))}


def _choose_estimator(saved: ModelOptions, key: str) -> dict[str, Any]:
    help_text = "Two ways to fit the same model. The variational one follows the paper exactly, and is slower."
    estimator = _select("Estimator", _ESTIMATORS, saved.estimator, f"{key}-estimator", help_text)
    prior = st.number_input(
        "Topic mixing (α)",
        min_value=0.001,
        value=saved.doc_topic_prior,
        step=0.1,
        format="%g",
        placeholder="The estimator's default",
        key=f"{key}-prior",
        help="Below 1, a document holds few topics. Above 1, it holds a bit of each.",
    )
    changes = {"estimator": estimator, "doc_topic_prior": prior}
    if estimator == "variational":
        help_text = "Each corpus gets its own α for each topic, starting from the value above."
        changes["learn_alpha"] = st.checkbox("Learn α", saved.learn_alpha, key=f"{key}-alpha", help=help_text)
        help_text = "The paper's g: frequent terms are tied more tightly between corpora than rare ones. Off means 1."
        changes["scale_precision"] = st.checkbox(
            "Scale the links (g)", saved.scale_precision, key=f"{key}-scale", help=help_text
        )
    return changes


def _select(label: str, options: dict[str, str], saved: str, key: str, help_text: str) -> str:
    return st.selectbox(label, list(options), list(options).index(saved), options.__getitem__, key, help_text)


def _cost(model: ModelOptions, counts: Counts) -> str:
    cost = model.cost(counts)
    return f"About {jobs.duration(cost.seconds)} and {max(cost.bytes / 1e9, 0.1):.1f} GB of memory."

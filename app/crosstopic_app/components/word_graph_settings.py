"""The settings of the word graphs, and what their fit will cost."""

from typing import TYPE_CHECKING

import streamlit as st

from crosstopic.apm.cost import estimate_cost
from crosstopic.apm.options import GraphOptions, Objective
from crosstopic_app.components import jobs, session

if TYPE_CHECKING:
    from crosstopic import APM, MTM

_OBJECTIVES: dict[Objective, str] = {"anchored": "Anchored to the topics", "published": "As published"}


def announce_fit(model: "MTM") -> None:
    st.write("The graphs come from a second model, which starts from your topics and finds the words that go together.")
    _show_cost(model, session.current_study().settings.graph)


def _show_cost(model: "MTM", options: GraphOptions) -> None:
    cost = estimate_cost(model.counts_, model.doc_topics_.shape[1], options.n_terms, options.objective)
    st.caption(f"About {jobs.duration(cost.seconds)} and {max(cost.bytes / 1e9, 0.1):.1f} GB of memory.")


def graph_settings(model: "MTM", apm: "APM | None") -> None:
    now = session.current_study().settings.graph
    with st.expander("Advanced"):
        left, right = st.columns(2, gap="large")
        objective = left.radio(
            "Objective",
            list(_OBJECTIVES),
            list(_OBJECTIVES).index(now.objective),
            format_func=_OBJECTIVES.__getitem__,
            horizontal=True,
            help="As published, the fit is slow, most edges go to a topic or two, and topics drift from their labels.",
        )
        n_terms = left.number_input(
            "Vocabulary size",
            2,
            None,
            now.n_terms,
            100,
            help="The most frequent terms. More give richer graphs, and take longer.",
        )
        penalty = left.number_input(
            "Sparsity (λ)",
            min_value=0.0,
            value=now.penalty if objective == now.objective else None,
            step=0.01,
            format="%.4f",
            placeholder=f"Automatic: {apm.penalty_:.3g}"
            if apm and now.penalty is None and objective == now.objective
            else "Automatic",
            key=f"sparsity-{objective}",
            help="Higher gives fewer edges. When anchored, it reads like a threshold on a correlation.",
        )
        with right:
            rest = _published_priors(now) if objective == "published" else _length_choice(now)
        wanted = GraphOptions(n_terms=int(n_terms), objective=objective, penalty=penalty or None, **rest)
        if wanted != now:
            _show_cost(model, wanted)
        if st.button("Fit with these settings", disabled=wanted == now):
            wanted.check()
            session.update_settings(graph=wanted)
            jobs.start("graphs")
            st.rerun()


def _length_choice(now: GraphOptions) -> dict:
    adjust = st.toggle("Allow for document length", now.adjust_length)
    st.caption(
        "Long documents hold more of every word, which would link them all. Allowing for that makes negative edges "
        "unreliable, so they are hidden. Turn it off to see them, if your documents are of similar length."
    )
    return {"adjust_length": adjust}


def _published_priors(now: GraphOptions) -> dict:
    strength = None if now.prior_strength is None else float(now.prior_strength)
    return {
        "pseudo_counts": st.number_input(
            "Pseudo-counts (β)",
            0.0,
            None,
            float(now.pseudo_counts),
            0.1,
            help="As a multiple of each word's mean count.",
        ),
        "prior_strength": st.number_input("Prior strength (γ)", 0.0, None, strength, 0.1, placeholder="The same as β"),
        "doc_topic_prior": st.number_input(
            "Dirichlet prior (α)",
            1.0,
            None,
            float(now.doc_topic_prior),
            0.1,
            help="Higher spreads a document over more topics.",
        ),
    }

"""The offer to check a fit against chance, and what a check says about a topic."""

import streamlit as st

from crosstopic.analysis import STABLE, Chance
from crosstopic.report import Results
from crosstopic_app.state import jobs, session
from crosstopic_app.widgets.progress import show_jobs, start_button

STABILITY_HELP = (
    "Stability is how much of a topic comes back when the model is fitted from other seeds, from 0 to 1. "
    f"Below {STABLE:.1f}, build no claim on that topic alone."
)


def chance_panel(results: Results) -> None:
    """Nothing, once the fit is checked."""
    if results.chance is not None:
        return
    study, model = session.fit(), results.model
    options = study.settings.chance
    seeds = f"{options.n_seeds} times from other seeds, to see which topics come back"
    shuffles = f"{options.n_shuffles} times with the corpus labels shuffled, to see how alike corpora look by luck"
    plan = f"{shuffles}, and {seeds}" if len(model.corpora_) > 1 else seeds
    with st.container(border=True):
        text, button = st.columns([5, 2], vertical_alignment="center")
        text.markdown(f"**Is it real?** Refit the model {plan}. You can keep reading meanwhile.")
        with button, st.container(horizontal_alignment="right"):
            start_button(study, "chance", "Check against chance", disabled=jobs.running("chance", study.key("chance")))
        show_jobs("chance", awaited=False)


def stability_note(chance: Chance, topic: int) -> str:
    score = chance.stability[topic]
    return f"{score:.2f}" if round(score, 2) >= STABLE else f"{score:.2f} (unstable)"

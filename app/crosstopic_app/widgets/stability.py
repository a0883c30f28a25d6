"""The offer to check how stable a fit's topics are, and what the check says of one."""

import streamlit as st

from crosstopic.project.tasks import Task
from crosstopic.subjects.results import Results
from crosstopic.subjects.stability.check import STABLE
from crosstopic_app.state import jobs, session
from crosstopic_app.widgets.progress import show_jobs, start_button

STABILITY_HELP = (
    "Stability is how much of a topic comes back when the model is fitted from other seeds, from 0 to 1. "
    f"Below {STABLE:.1f}, build no claim on that topic alone."
)


def stability_panel(results: Results) -> None:
    """Nothing, once the fit is checked."""
    if results.stability is not None:
        return
    task = Task.of(session.fit(), "stability")
    with st.container(border=True):
        text, button = st.columns([5, 2], vertical_alignment="center")
        text.markdown(
            f"**Do the topics come back?** Fit them {results.settings.stability.n_seeds} more times from other seeds. "
            "You can keep reading meanwhile."
        )
        with button, st.container(horizontal_alignment="right"):
            start_button(task, "Check stability", disabled=jobs.running(task))
        show_jobs("stability", awaited=False)


def stability_note(score: float) -> str:
    return f"{score:.2f}" if round(score, 2) >= STABLE else f"{score:.2f} (unstable)"

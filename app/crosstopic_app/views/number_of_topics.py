"""Which K, and does the model beat plain LDA?"""

import pandas as pd
import streamlit as st

from crosstopic.errors import CrosstopicError
from crosstopic.evaluation.curves import by_corpus, overall, summarise
from crosstopic.evaluation.sweep import cached_points, check_sweep, estimate_seconds
from crosstopic.evaluation.verdicts import against_lda, suggest_topics
from crosstopic.report.exhibits import Exhibit, curve_exhibits
from crosstopic.workflow import Study
from crosstopic_app.components import jobs, session, sweep_panel
from crosstopic_app.components.charts import show_chart
from crosstopic_app.components.text import message, page_header, plain, show_table

_EMPTY = (
    "Each model is fitted to most of the documents and scored on the rest, at each number of topics. "
    "You get the curves, a suggested range, and a button to fit it."
)


def finished(study: Study) -> pd.DataFrame:
    return cached_points(study.settings.sweep, study.settings.seed, study.partial_cache("sweep"), seen)


def curves_of(study: Study, points: pd.DataFrame) -> dict[str, Exhibit]:
    listed = session.remember((study.key("sweep"), len(points)), lambda: curve_exhibits(points))
    return {exhibit.name: exhibit for exhibit in listed}


def show(exhibit: Exhibit) -> None:
    show_chart(exhibit.figure, exhibit.how_to_read, key=exhibit.name)


def show_live() -> None:
    """One chart only: polling shares the processor with the sweep."""
    st.caption("Points appear as they finish. You can change pages, reload or cancel: finished points are kept.")
    if len(points := finished(study)):
        show(curves_of(study, points)["perplexity_curves"])


def show_verdicts(points: pd.DataFrame) -> None:
    if suggestion := suggest_topics(points):
        st.markdown(f"**{suggestion.advice}** {plain(suggestion.reason)}")
    else:
        st.markdown("A range is suggested once three numbers of topics have been tried on two folds.")
    if comparison := against_lda(points):
        st.markdown(plain(comparison))
    with st.container(horizontal=True):
        for n_topics in sorted(set(points["n_topics"])):
            best = suggestion is not None and n_topics == suggestion.n_topics
            if st.button(f"Fit {n_topics} topic{'s' * (n_topics > 1)}", type="primary" if best else "secondary"):
                jobs.fit_at(n_topics)


def show_curves(curves: dict[str, Exhibit]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Prediction", anchor=False)
        relative = "perplexity_ratios" in curves and st.toggle("Relative to pooled LDA")
    show(curves["perplexity_ratios" if relative else "perplexity_curves"])
    for name in ("quality_curves", "corpus_perplexity_curves"):
        if name in curves:
            st.subheader(curves[name].title, anchor=False)
            show(curves[name])


page_header("Number of topics", "How many topics suit these documents, and does the model beat plain LDA?")
counts = session.require("counts")
study = session.current_study()
seen = st.session_state.setdefault(f"sweep-points-{study.key('counts')}", {})
controls = st.container(horizontal=True, vertical_alignment="bottom")
try:
    with controls:
        options = sweep_panel.choose_options(study)
    check_sweep(counts, options, study.settings.seed)
except CrosstopicError as error:
    message("error", error)
    st.stop()
if jobs.show_progress("sweep", show_live):
    st.stop()

jobs.show_failure("sweep")
chosen = study.with_settings(sweep=options)
points = session.result("sweep") if chosen == study else None
if points is None:
    points = finished(chosen)
    if seconds := estimate_seconds(counts, options, study.settings.seed, seen):
        with controls:
            sweep_panel.offer_start(options, seconds, begun=len(points) > 0)
    else:  # every point is known, so make this the sweep that the exports show
        session.update_settings(sweep=options).run("sweep")
if points.empty:
    message("info", _EMPTY)
    st.stop()

with st.container(border=True):
    show_verdicts(points)
show_curves(curves_of(chosen, points))
with st.expander("The numbers"):
    summary = summarise(points)
    show_table(overall(summary))
    show_table(by_corpus(summary))

"""Choose what a sweep compares, see how long it will take, and start it."""

import streamlit as st

from crosstopic.evaluation.options import ESTIMATORS, MEASURES, MODEL_NAMES, SweepOptions, parse_topic_numbers
from crosstopic.workflow import Study
from crosstopic_app.components import jobs, session

_LABELS = {
    "completion": "Document completion (recommended)",
    "bound": "Variational bound (the paper's)",
    "collapsed": "Collapsed (fast, recommended)",
    "variational": "Variational EM (the paper's)",
}


def choose_options(study: Study) -> SweepOptions:
    saved, key, busy = study.settings.sweep, f"sweep-{study.project.id}", jobs.running("sweep")
    help_text = "Such as 5, 10, 20 or 4-8. Add numbers at any time: those already done are not fitted again."
    numbers = ", ".join(map(str, saved.n_topics))
    numbers = st.text_input(
        "Numbers of topics to try", numbers, key=f"{key}-k", help=help_text, disabled=busy, width=300
    )
    with st.popover("Advanced", disabled=busy), st.container(width=380):
        help_text = "The documents are dealt into this many parts, and each part is held out in turn. The paper uses 5."
        folds = st.number_input("Folds", 2, None, saved.folds, key=f"{key}-folds", help=help_text)
        models = st.multiselect("Models", list(MODEL_NAMES), saved.models, MODEL_NAMES.__getitem__, f"{key}-models")
        help_text = "Completion predicts half of each held-out document from the other half."
        measure = st.radio(
            "Measure", MEASURES, MEASURES.index(saved.measure), _LABELS.__getitem__, f"{key}-measure", help_text
        )
        help_text = "For MTM and LDA alike. The variational one, with the bound, repeats the paper's experiment."
        estimator = st.radio(
            "Estimator",
            ESTIMATORS,
            ESTIMATORS.index(saved.estimator),
            _LABELS.__getitem__,
            f"{key}-estimator",
            help_text,
        )
    return SweepOptions(parse_topic_numbers(numbers), folds, tuple(models), measure, estimator)


def offer_start(options: SweepOptions, seconds: float, begun: bool) -> None:
    label = "Compute the rest" if begun else "Compare them"
    if st.button(f"{label} (about {jobs.duration(seconds)})", type="primary", key="start-sweep"):
        session.update_settings(sweep=options)
        jobs.start("sweep")
        st.rerun()

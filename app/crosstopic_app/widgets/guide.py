"""The guided tour. Its step is in the address, as ?guide=, so that any other link leaves it."""

import streamlit as st

from crosstopic.subjects.findings.tour import opening, tour
from crosstopic_app.state import address, session
from crosstopic_app.widgets.text import plain


def show_guide() -> None:
    asked = address.query("guide") or ""
    if not asked.isdecimal() or (results := session.results_if_any("graphs")) is None:
        return
    step = int(asked[:3])
    # The first step must not keep the page waiting for the findings.
    stops = tour(results) if step else [opening(results)]
    step = min(step, len(stops) - 1)
    with st.container(border=True, horizontal=True, wrap=False, vertical_alignment="center", key="guide"):
        st.markdown(
            f"**{f'{step + 1} of {len(stops)}' if step else 'Tour'}** · {plain(stops[step].sentence)}", width="stretch"
        )
        back = step > 0 and st.button("Back")
        onward = (step == 0 or step < len(stops) - 1) and st.button("Next", type="primary")
        st.button("Leave the tour", type="tertiary", on_click=address.set_query, kwargs={"guide": None})
    if back or onward:
        step += 1 if onward else -1
        stop = tour(results)[step]
        address.go(stop.page, **{"topic": None, **stop.query, "guide": step})

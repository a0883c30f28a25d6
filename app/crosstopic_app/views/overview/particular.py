"""What only one corpus has or lacks, and the documents that lie between two corpora."""

from html import escape

import streamlit as st

from crosstopic.report.catalogue import exhibits_at
from crosstopic.subjects.results import Results
from crosstopic.subjects.subthemes.tables import particular_subthemes
from crosstopic.subjects.wording.correlations import farthest_pair
from crosstopic_app.state import address
from crosstopic_app.widgets.charts import show_exhibit
from crosstopic_app.widgets.documents import show_links
from crosstopic_app.widgets.term_tables import table
from crosstopic_app.widgets.text import action, message


def show_particular(results: Results) -> None:
    found = particular_subthemes(results.model, results.settings.subthemes.names)
    rows = [
        [
            escape(f"Mostly in {row.corpus}" if row.kind == "has" else f"Missing only in {row.corpus}"),
            action(
                row.label,
                look="link",
                name="topic",
                topic=row.topic,
                part=f"{row.topic}.{row.subtheme}",
                within=row.corpus,
            ),
            f"{row.documents:,} of {row.of_all:,}",
            escape(results.labels[row.topic]),
        ]
        for row in found[found["topic"].isin(results.topics)].itertuples()
    ]
    if rows:
        show_links(
            table(["Where", "Sub-theme", "Its documents there", "In the topic"], rows, "rows inline"), "particular"
        )
        st.caption("Each of these is beyond what chance would give. Click a sub-theme to read its documents.")
    else:
        message("info", "We found no sub-theme that one corpus has nearly to itself, and none that only one lacks.")


def show_bridges(results: Results) -> None:
    corpora = results.model.corpora_
    pair = address.choices("pair", corpora)
    if len(corpora) > 2:
        wiring = address.follows("pair", pair[:2])
        st.multiselect("Between", corpora, max_selections=2, placeholder="The two that are least alike", **wiring)
    chosen = tuple(pair) if len(pair) == 2 else farthest_pair(results.model, None)
    with st.spinner("Comparing the documents"):
        (exhibit,) = exhibits_at("overview/bridges", results, pair=chosen).values()
        dot = show_exhibit(exhibit, "Click a dot to read its document.")
    if dot:
        address.go("documents", like=dot[0])

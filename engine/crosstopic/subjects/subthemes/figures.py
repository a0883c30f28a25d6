"""Figures of sub-themes."""

import numpy as np
import plotly.graph_objects as go

from crosstopic.drawing import theme, timelines
from crosstopic.models.mtm.model import MTM
from crosstopic.subjects.subthemes import tables


def subthemes(model: MTM, topic: int, names: tables.Names = ()) -> go.Figure:
    """Each sub-theme's share of each corpus's documents in a topic."""
    table = tables.subthemes(model, topic, names)
    if table.empty:
        return theme.empty("This is the main topic of no document, so it has no sub-themes.")
    shape = table["subtheme"].nunique(), len(model.corpora_)
    share, thin = (table[name].to_numpy().reshape(shape) for name in ("share", "thin"))
    rows, columns = np.indices(shape).reshape(2, -1).tolist()
    text = [
        "" if cell.thin else f"{cell.share:.0%}" + (" ▲" if cell.more else " ▼") * cell.significant
        for cell in table.itertuples()
    ]
    hover = [
        f"{theme.wrapped(cell.label)}<br>{theme.wrapped(cell.corpus)}: {cell.documents:,} documents, "
        f"<b>{cell.share:.0%}</b> ({cell.low:.0%} to {cell.high:.0%})"
        for cell in table.itertuples()
    ]
    figure = theme.blank()
    look = {"colorscale": theme.SEQUENTIAL, "zmin": 0, "showscale": shape[1] > 14, "colorbar": {"tickformat": ".0%"}}
    figure.add_heatmap(z=np.where(thin, np.nan, share), **look, **theme.CELLS)
    figure.add_trace(theme.grey_cells(thin))
    if shape[1] <= 14:
        figure.add_trace(theme.cell_text(columns, rows, text))
    figure.add_trace(
        theme.click_targets(columns, rows, hover, [list(cell) for cell in zip(rows, columns, strict=True)])
    )
    sizes = table.groupby("corpus", sort=False)["documents"].sum()
    short = theme.short_names(model.corpora_, 16)
    across, room = theme.column_axis([f"{name} ({size:,})" for name, size in zip(short, sizes, strict=True)])
    down = theme.name_axis(table["label"][:: shape[1]], 44) | {"range": [shape[0] - 0.5, -0.5]}
    theme.at_least(figure, 300 + shape[1] * (54 if shape[1] <= 14 else 14))
    return theme.style(figure, room + 34 * shape[0], xaxis=across, yaxis=down, hoverdistance=-1)


def subtheme_trends(model: MTM, topic: int, names: tables.Names = ()) -> go.Figure:
    """Each sub-theme's share of the topic's documents, year by year."""
    table = tables.subtheme_trends(model, topic, names)
    if table["year"].nunique() < 2:
        return theme.empty("The documents of this topic do not span several years.")
    figure = theme.blank()
    for number, rows in table.groupby("subtheme"):
        hover = [
            f"{theme.wrapped(row.label)}<br>{row.year}: <b>{row.share:.0%}</b> ({row.low:.0%} to {row.high:.0%})"
            for row in rows.itertuples()
        ]
        rows = rows.assign(
            step=rows["year"], value=rows["share"], hover=hover, thin=rows["documents"] < 5, leads_to=number
        )
        name = theme.escape(rows["label"].iloc[0])
        figure.add_trace(timelines.line(rows, theme.PALETTE[rows["subtheme"].iloc[0]]) | {"name": name})
    across = timelines.time_axis(table["year"].min(), table["year"].max(), "year", timelines.ticks_across("year"))
    down = {"tickformat": "~%", "rangemode": "tozero", "title": "Share of the topic's documents"}
    return theme.style(figure, 420, xaxis=across, yaxis=down, showlegend=True)


def bridges(model: MTM, first: str, second: str) -> go.Figure:
    """The twelve documents of two corpora that are likeliest to be the other's."""
    table, documents = tables.bridges(model, first, second).head(12), model.counts_.documents
    if table.empty:
        return theme.empty("No document of either corpus could pass for the other's.")
    titles = documents.get("title", "Document " + documents["id"]).fillna("").to_numpy()[table.index]
    figure, places, inks = theme.blank(), np.arange(len(table)), theme.corpus_colours(model.corpora_)
    for (corpus, other), own in table.reset_index(drop=True).groupby(["corpus", "other"]):
        name = theme.escape(f"In {corpus}, could be {other}")
        dots = {"x": own["probability"].tolist(), "y": own.index.tolist(), "mode": "markers", "hoverinfo": "x"}
        rows = [[row] for row in table.index[own.index].tolist()]
        figure.add_scatter(name=name, marker={"size": 11, "color": inks[str(corpus)]}, customdata=rows, **dots)
    down = theme.name_axis(list(map(str, titles)), 80) | {"range": [places[-1] + 0.5, -0.5]}
    across = {"tickformat": ".0%", "range": [0.48, 1.02], "showgrid": True, "title": "Probability of the other corpus"}
    return theme.style(figure, 130 + 28 * len(table), xaxis=across, yaxis=down, showlegend=True)

"""What a view is, and what it is when bound to results. `catalogue` lists them all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd
import plotly.graph_objects as go

from crosstopic.data.periods import Period
from crosstopic.report.results import Results
from crosstopic.report.spreadsheets import csv_bytes

if TYPE_CHECKING:
    from crosstopic.figures.static.look import Look
    from crosstopic.models.apm.model import APM
    from crosstopic.models.mtm.model import MTM


@dataclass(frozen=True, eq=False)
class Subject:
    """What a view is drawn of. A view reads only the parts that it needs, and has a default for each choice.

    topic: None means all topics together.
    pair, terms, n_edges: the two corpora, the word or edge, and the size of graph that the user chose.
    effect: the covariate and change of one row of the effects.
    corpora: those to show, or none for all. colour: what the map is coloured by.
    """

    results: Results
    topic: int | None = None
    pair: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    n_edges: int | None = None
    effect: tuple[str, ...] = ()
    corpora: tuple[str, ...] = ()
    colour: str = "topic"

    @property
    def choices(self) -> tuple[Any, ...]:
        """All but the results."""
        return self.topic, self.pair, self.terms, self.n_edges, self.effect, self.corpora, self.colour

    @property
    def model(self) -> "MTM":
        return self.results.model

    @property
    def graphs(self) -> "APM":
        assert self.results.graphs is not None
        return self.results.graphs

    @property
    def of_topic(self) -> tuple["MTM", int]:
        assert self.topic is not None
        return self.model, self.topic

    @property
    def period(self) -> Period:
        assert self.results._period is not None
        return self.results._period

    @property
    def n_corpora(self) -> int:
        return len(self.model.corpora_)

    def shown(self, table: pd.DataFrame) -> pd.DataFrame:
        """The rows of the topics that are not hidden, with their labels."""
        return self.results.labelled(table[table["topic"].isin(self.results.topics)])


@dataclass(frozen=True)
class View:
    """A figure with its numbers and its caption. Each function is given a `Subject`, or for a sweep its table.

    name: the stem of its files.
    of: whether it is drawn for all topics together, for each topic, for both, or for a sweep.
    place: the page, or page and tab, that shows it.
    documents: given a clicked point's custom data too, the topic, corpora and terms of the documents behind it, and
        perhaps their period and phrase.
    chooses: whether it can be drawn for some of the "topics", or of the "corpora".
    """

    name: str
    title: str
    of: Literal["all", "topic", "both", "sweep"]
    place: str
    figure: Callable[[Any], go.Figure]
    table: Callable[[Any], pd.DataFrame]
    caption: str | Callable[[Any], str]
    applies: Callable[[Any], bool] = lambda subject: True
    documents: Callable[[Subject, Any], tuple[Any, ...]] | None = None
    chooses: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Exhibit:
    """A view of one subject. Its figure is made when first asked for."""

    view: View
    subject: Any

    @property
    def topic(self) -> int | None:
        return None if self.view.of == "sweep" else self.subject.topic

    @property
    def name(self) -> str:
        return self.view.name if self.topic is None else f"topic_{self.topic}_{self.view.name}"

    @property
    def title(self) -> str:
        return self.view.title + ", over all topics" * (self.view.of == "both" and self.topic is None)

    @property
    def section(self) -> int | str:
        """A topic's number, or the part of the report that it belongs to."""
        if self.topic is not None:
            return self.topic
        return "sweep" if self.view.of == "sweep" else "overview"

    @cached_property
    def how_to_read(self) -> str:
        return self.view.caption if isinstance(self.view.caption, str) else self.view.caption(self.subject)

    @cached_property
    def figure(self) -> go.Figure:
        return self.view.figure(self.subject)

    def numbers(self) -> pd.DataFrame:
        table = self.view.table(self.subject)
        if "corpora" in self.view.chooses and (corpora := self.subject.corpora):
            table = table[table.filter(["corpus", "first", "second"]).isin(corpora).all(axis=1)]
        if self.topic is None:
            return table
        table = table.assign(topic=self.topic, label=self.subject.results.labels[self.topic])
        return table[list(dict.fromkeys(["topic", "label", *table]))]

    def narrowed(self, topics: Sequence[int], corpora: Sequence[str]) -> "Exhibit":
        """The same view of these topics and corpora alone. With none, those that it had."""
        results, named = self.subject.results, tuple(corpora) or self.subject.corpora
        hidden = set(range(len(results.labels))) - set(topics) if topics else results.hidden
        results = replace(results, hidden=hidden, time=replace(results.time, corpora=named or results.time.corpora))
        return replace(self, subject=replace(self.subject, results=results, corpora=named))

    def files(self, formats: Sequence[str] = ("svg", "png"), look: "Look | None" = None) -> dict[str, bytes]:
        """The figure in each format, under its topic's label, and its numbers as "csv"."""
        from crosstopic.figures.static.files import render  # matplotlib is slow to import

        heading = "" if self.topic is None else f"Topic {self.subject.results.labels[self.topic]}"
        return {**(render(self.figure, formats, heading, look) if formats else {}), "csv": csv_bytes(self.numbers())}

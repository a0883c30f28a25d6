"""Which figures the report holds, and on which of its pages."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from crosstopic.report.catalogue import VIEWS, sweep_exhibits
from crosstopic.subjects.findings.strongest import strongest_findings
from crosstopic.subjects.results import Results
from crosstopic.subjects.section import Exhibit
from crosstopic.subjects.topics.tables import topic_table
from crosstopic.subjects.wording.correlations import dividing_topics

MOST_CHARTED = 30  # topics. Figures take most of the time that a report needs
_MOST_IN_SUMMARY = 12
_MOST_SQUARES = 14  # small heatmaps of wording. More do not fit on a printed page
_OF_A_TOPIC = ("subthemes", "distinctive_terms", "correlations", "shares_over_time", "word_graph")
FOR_SPECIALISTS = {"posterior_correlations", "corpus_graph", "bridges"}
_IN_SUMMARY = {"topic_shares", "correlations"}
_PAGES = {  # by a view's place, or by the first part of it
    "overview/map": "map",
    "overview/network": "map",
    "overview/new_themes": "map",
    "time": "time",
    "effects": "effects",
    "validation": "validation",
    "number_of_topics": "sweep",
}


def charted_topics(results: Results) -> list[int]:
    """The largest, and those of the findings, whose evidence is in their figures."""
    found = {one.topic for one in strongest_findings(results.model, results.labels, results.topics)}
    return sorted({*_largest(results, MOST_CHARTED), *(topic for topic in found if topic is not None)})


def _largest(results: Results, n: int) -> list[int]:
    """Of those that are shown, in the order of their numbers."""
    return sorted(topic_table(results)["share"].iloc[results.topics].nlargest(n).index)


def exhibits_by_page(results: Results) -> dict[str, list[Exhibit]]:
    """By a page, "topic-3" or "concept-0". No other figure is built."""
    pages = defaultdict(list)
    for wanted in _wanted(results):
        exhibit = _shortened(wanted)
        if exhibit.view.applies(exhibit) and exhibit.figure.data:
            pages[_page(exhibit)].append(exhibit)
    summary = pages["summary"]
    if len(results.topics) > _MOST_IN_SUMMARY:
        for place, exhibit in enumerate(summary):
            if exhibit.view.name == "topic_shares":
                summary[place] = _of_the_largest(exhibit)
                pages["corpora"].insert(0, exhibit)
    return {page: exhibits for page, exhibits in pages.items() if exhibits}


def _wanted(results: Results) -> Iterator[Exhibit]:
    views = [view for view in VIEWS if view.name not in FOR_SPECIALISTS]
    yield from (Exhibit(view, results) for view in views if view.of in ("all", "both"))
    by_name = {view.name: view for view in views if view.of in ("topic", "both")}
    for topic in charted_topics(results):
        yield from (Exhibit(by_name[name], results, topic) for name in _OF_A_TOPIC)
    for concept in range(len(results.settings.concepts)):
        yield from (Exhibit(view, results, concept=concept) for view in views if view.of == "concept")
    if results.sweep is not None:
        yield from sweep_exhibits(results.sweep)


def _page(exhibit: Exhibit) -> str:
    if exhibit.topic is not None:
        return f"topic-{exhibit.topic}"
    if exhibit.concept is not None:
        return f"concept-{exhibit.concept}"
    if exhibit.view.name in _IN_SUMMARY:
        return "summary"
    place = exhibit.view.place
    return _PAGES.get(place) or _PAGES.get(place.partition("/")[0], "corpora")


def _shortened(exhibit: Exhibit) -> Exhibit:
    if exhibit.view.name != "correlation_overview" or not exhibit.view.applies(exhibit):
        return exhibit
    if len(topics := dividing_topics(exhibit.model, exhibit.results.topics)) <= _MOST_SQUARES:
        return exhibit
    title = f"The {_MOST_SQUARES} topics in which the corpora's wordings differ most"
    return replace(exhibit.narrowed(topics[:_MOST_SQUARES], ()), view=replace(exhibit.view, title=title))


def _of_the_largest(shares: Exhibit) -> Exhibit:
    title = f"How much each corpus uses the {_MOST_IN_SUMMARY} largest topics"
    narrowed = shares.narrowed(_largest(shares.results, _MOST_IN_SUMMARY), ())
    return replace(narrowed, view=replace(shares.view, name="largest_topic_shares", title=title))

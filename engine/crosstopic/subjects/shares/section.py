"""The shares of the topics, in the pages and the report."""

from crosstopic.subjects.corpora.tables import describe_units
from crosstopic.subjects.results import Results
from crosstopic.subjects.section import NEW_PARAGRAPH, Section, Tables, View, by_topic
from crosstopic.subjects.shares import figures, tables as shares


def _tables(results: Results, full_text: bool) -> Tables:
    model, tables = results.model, {"topic_shares": shares.topic_shares(results.model)}
    if shares.has_years(model):
        every = range(len(results.labels))
        tables["shares_over_time"] = by_topic(every, lambda topic: shares.shares_over_time(model, topic))
    return tables


def _methods(results: Results) -> list[str]:
    units = f"We took {describe_units(results.counts)} as the independent units of every test, interval and fold."
    intervals = "Topic shares are shares of words, with 95% Wilson intervals from a jackknife over units."
    return [NEW_PARAGRAPH, units, *[intervals] * (len(results.model.corpora_) > 1)]


_VIEWS = [
    View(
        "topic_shares",
        "How much each corpus uses each topic",
        "all",
        "overview",
        lambda on: figures.topic_shares(on.model, on.results.labels, on.results.topics, on.corpora),
        lambda on: on.shown(shares.topic_shares(on.model)),
        "Each cell is the share of a corpus's words that belong to a topic, so a column sums to 100% over all "
        "topics. A grey column has too few units or documents to tell.",
        documents=lambda on, cell: (cell[0], [on.model.corpora_[cell[1]]], []),
        chooses=("topics", "corpora"),
    ),
    View(
        "share_intervals",
        "Share of each corpus",
        "topic",
        "topic/share",
        lambda on: figures.share_intervals(on.model, on.of_topic[1], on.corpora),
        lambda on: shares.topic_shares(on.model).query(f"topic == {on.topic}"),
        "A dot is the share of a corpus's words in this topic, and its line the 95% interval. Where two lines "
        "overlap, the difference may be chance. Grey corpora have too few units or documents to tell.",
        documents=lambda on, dot: (on.topic, [on.model.corpora_[dot[0]]], []),
        chooses=("corpora",),
    ),
    View(
        "shares_over_time",
        "Share over time",
        "topic",
        "topic/share",
        lambda on: figures.shares_over_time(*on.of_topic),
        lambda on: shares.shares_over_time(*on.of_topic),
        "The share of each year's words in this topic, with 95% bands. Hollow dots rest on fewer than five "
        "documents or three units.",
        applies=lambda on: shares.has_years(on.model),
        documents=lambda on, dot: (dot[0], [on.model.corpora_[dot[1]]], [], dot[2]),
    ),
]
SECTION = Section(40, _VIEWS, _tables, _methods)

"""One catalogue feeds the pages, the report and the folder."""

import copy
import re
from dataclasses import replace

import pytest

import crosstopic as ct
from crosstopic import figures
from crosstopic.analysis import EffectOptions, TimeOptions
from crosstopic.report import Subject, exhibits_at
from crosstopic.report.catalogue import VIEWS, all_exhibits
from crosstopic.report.html import html_report
from crosstopic_app.state.address import PAGES
from hostile import CORPORA, hostile_results
from planted_time import planted_model


@pytest.fixture(scope="module")
def every_kind():
    results = replace(hostile_results(), hidden={1, 2, 3, 4}, effects=EffectOptions(("year",)))
    two = results.counts.take(results.counts.corpus_index < 2)
    years = results.counts.relabel(results.counts.documents["year"].astype(str))
    dated = ct.report.Results(planted_model(per_year=60, years=dict.fromkeys(["Early", "Late"], range(2005, 2020))))
    return [
        results,
        replace(dated, time=TimeOptions(phrase="newba")),
        *(ct.report.Results(ct.MTM(2, n_jobs=1).fit(counts), hidden={1}) for counts in (two, years)),
    ]


def test_every_public_figure_is_in_the_catalogue_and_every_view_has_a_page(every_kind, monkeypatch):
    drawn = set()
    for name in figures.__all__:
        draw = getattr(figures, name)
        monkeypatch.setattr(figures, name, lambda *a, name=name, draw=draw, **k: drawn.add(name) or draw(*a, **k))
    every_kind = [replace(results, graphs=copy.copy(results.graphs)) for results in every_kind]  # nothing remembered
    shown = [exhibit for results in every_kind for exhibit in all_exhibits(results) if exhibit.figure.layout.height]
    shown += exhibits_at("word_graphs/corpora", Subject(every_kind[0], 0, tuple(CORPORA[:2]))).values()
    assert shown[-1].figure.data
    assert drawn == set(figures.__all__) - {"save_figure"}
    assert {exhibit.view.name for exhibit in shown} == {view.name for view in VIEWS}
    assert {view.place.partition("/")[0] for view in VIEWS} <= set(PAGES)


def test_the_report_holds_every_view_that_has_something_to_show(every_kind):
    results = every_kind[0]
    in_report = re.findall(r'class="chart" id="(\w+)"', html_report(results))
    assert in_report == [exhibit.name for exhibit in all_exhibits(results) if exhibit.figure.data]
    assert {"field_correlations", "topic_0_corpus_graph", "topic_0_compare_corpora"} <= set(in_report)

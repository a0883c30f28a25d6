"""One catalogue feeds the pages, the report and the folder."""

import copy
import io
import re
import subprocess
import sys
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import crosstopic as ct
import toy
from crosstopic import figures
from crosstopic.report.catalogue import VIEWS, all_exhibits, exhibits_at
from crosstopic.report.html import html_report
from crosstopic.subjects.graphs.files import gexf, graphml
from crosstopic.subjects.graphs.section import shown_graph
from crosstopic.subjects.validation.intrusion import topic_tasks
from crosstopic.subjects.validation.variations import VARIATIONS
from crosstopic_app.state.address import PAGES
from hostile import CORPORA, hostile_results
from planted_time import planted_model


@pytest.fixture(scope="module")
def every_kind():
    results = replace(hostile_results(), hidden={1, 2, 3, 4}).with_settings({"effects": {"covariates": ["year"]}})
    two = results.counts.take(results.counts.corpus_index < 2)
    years = results.counts.relabel(results.counts.documents["year"].astype(str))
    dated = ct.report.Results(planted_model(per_year=60, years=dict.fromkeys(["Early", "Late"], range(2005, 2020))))
    answered = topic_tasks(results.model, results.labels, results.topics).with_answers("A", {"0": 1})
    return [
        replace(results.compute("robustness", n_each=1), tasks=[answered]),
        ct.Results(
            ct.MTM(3).fit(toy.counts()).extend(toy.counts(themes=["space"], n_documents=40).documents), hidden={1, 2}
        ),
        dated.with_settings(
            {"concepts": [{"name": "New", "words": ["newba"]}], "effects": {"covariates": ["corpus"], "concept": "New"}}
        ),
        *(ct.report.Results(ct.MTM(2, n_jobs=1).fit(counts), hidden={1}) for counts in (two, years)),
        ct.Results(ct.MTM(2, structure="chain", n_jobs=1).fit(years), hidden={1}),
    ]


@pytest.mark.slow
def test_every_public_figure_is_in_the_catalogue_and_every_view_has_a_page(every_kind, monkeypatch):
    drawn = set()
    for name, draw in {name: getattr(figures, name) for name in figures.__all__}.items():
        for module in [module for key, module in sys.modules.items() if key.startswith("crosstopic.subjects")]:
            if vars(module).get(name) is draw:
                monkeypatch.setattr(module, name, lambda *a, n=name, draw=draw, **k: drawn.add(n) or draw(*a, **k))
    # Copies remember no figure that another test has drawn.
    every_kind = [replace(one, graphs=copy.copy(one.graphs), sweep=copy.copy(one.sweep)) for one in every_kind]
    shown = [exhibit for results in every_kind for exhibit in all_exhibits(results) if exhibit.figure.layout.height]
    shown += exhibits_at("word_graphs/corpora", every_kind[0], 0, pair=tuple(CORPORA[:2])).values()
    assert shown[-1].figure.data
    assert drawn == set(figures.__all__) - {"save_figure"}
    assert {exhibit.view.name for exhibit in shown} == {view.name for view in VIEWS}
    assert {view.place.partition("/")[0] for view in VIEWS} <= set(PAGES)


def test_the_report_holds_every_view_of_the_whole_study_but_two_and_a_few_of_each_topic(every_kind):
    results = every_kind[0]
    in_report = re.findall(r'class="chart" id="(\w+)"', html_report(results))
    drawn = [exhibit for exhibit in all_exhibits(results) if exhibit.figure.data]
    of_a_topic = {"subthemes", "distinctive_terms", "correlations", "shares_over_time", "word_graph"}
    wanted = {exhibit.name for exhibit in drawn if exhibit.topic is None or exhibit.view.name in of_a_topic}
    assert sorted(in_report) == sorted(wanted - {"posterior_correlations", "bridges"})
    assert {"correlation_overview", "robustness", "topic_0_correlations", "topic_0_word_graph"} <= set(in_report)


# For each view, the column of its CSV that holds the place of its marks, and the axis that they lie along.
MARKS = {
    "x": {
        "share": "share_intervals shares word_support intrusion_scores",
        "documents": "topics new_themes",
        "correlation": "distances_by_topic",
        "distance": "corpus_distances",
        "times_as_often": "distinctive_terms",
        "percentage_points": "covariate_effects",
        "change": "convergence_parts",
        "half_way": "first_movers",
        "probability": "bridges",
    },
    "y": {
        "share": "topic_timelines timeline shares_over_time subtheme_trends predicted_shares predicted_concept_shares",
        "per_10000_words": "rate",
        "distance": "convergence",
        "rate": "term_trends",
        "times_as_often": "compare_corpora compare_all_terms",
        "perplexity": "perplexity_curves corpus_perplexity_curves",
        "ratio": "perplexity_ratios",
        "npmi umass exclusivity": "quality_curves",
    },
    "z": {
        "share": "topic_shares subthemes",
        "correlation correlation": "correlation_overview correlations posterior_correlations",
        " ".join([*VARIATIONS, "share"]): "robustness",
    },
    "dots": {"row": "document_map"},
    "lines": {"": "word_graph corpus_word_graphs topic_network corpus_graph topic_splits"},
}


def drawn_and_downloaded(exhibit):
    """The numbers, read off the figure's own traces, and those of its CSV."""
    name, table, traces = exhibit.view.name, exhibit.numbers(), exhibit.figure.data
    ((axis, columns),) = [(at, of) for at in MARKS for of, views in MARKS[at].items() if name in views.split()]
    if axis == "lines":
        return [sum(x is not None for one in traces if one.mode == "lines" for x in one.x) / 2], [len(table)]
    if axis == "dots":
        return [row for trace in traces for (row,) in (() if trace.customdata is None else trace.customdata)], table[
            "row"
        ]
    if axis == "z":
        drawn = np.ravel(traces[0].z)
        table = table[~table["too_little_text"]] if "too_little_text" in table else table
    else:
        marks = [one for one in traces if one.hoverinfo != "skip"][: 1 if name in ("word_support", "shares") else None]
        drawn = np.array([value for trace in marks for value in trace[axis]], float)
        table = table[table["topic"].notna()] if name == "distances_by_topic" else table  # that row is in the title
        table = table[~table["too_little_text"]] if name == "corpus_distances" else table
    numbers = table[columns.split()].to_numpy(float).ravel()
    numbers = np.log(numbers) if columns == "times_as_often" else numbers
    return drawn[~np.isnan(drawn)], numbers[~np.isnan(numbers)]


def with_linked_topics():
    random = np.random.default_rng(2)
    mixes = np.vstack([random.dirichlet([3, 3, *[0.05] * 4], 80), random.dirichlet([0.2] * 6, 500)])
    matrix = np.array([random.multinomial(60, np.repeat(mix, 12) / 12) for mix in mixes])
    counts = ct.Counts.from_matrix(matrix, [f"term{n}" for n in range(72)], ["a"] * len(mixes))
    return ct.Results(ct.MTM(6, n_jobs=1).fit(counts))


def test_every_views_csv_holds_exactly_what_is_drawn_whatever_is_chosen(every_kind, monkeypatch):
    monkeypatch.setattr("crosstopic.subjects.time.figures.MOST_PANELS", 2)
    monkeypatch.setattr("crosstopic.subjects.wording.distance_figures.MOST_PAIRS", 5)
    monkeypatch.setattr("crosstopic.subjects.effects.figures.MOST_PANELS", 2)
    first = replace(every_kind[0], hidden={4}).with_settings({"effects": {"covariates": ["corpus"]}})
    of_pair = exhibits_at("word_graphs/corpora", first, 0, pair=tuple(CORPORA[:2]), n_edges=7).values()
    seen, network = set(), exhibits_at("overview/network", with_linked_topics()).values()
    for exhibit in [
        *of_pair,
        *network,
        *(one for results in [first, *every_kind[1:]] for one in all_exhibits(results)),
    ]:
        if (name := (exhibit.view.name, exhibit.view.of)) in seen or not exhibit.figure.data:
            continue
        seen.add(name)
        chooses, variants = exhibit.view.chooses, [exhibit]
        if chooses:
            corpora = exhibit.model.corpora_[: max(exhibit.n_corpora // 2, 1)] * ("corpora" in chooses)
            variants.append(exhibit.narrowed([0, 2] * ("topics" in chooses), corpora))
        for one in (one for one in variants if one.figure.data):
            drawn, downloaded = drawn_and_downloaded(one)
            assert sorted(drawn) == pytest.approx(sorted(downloaded), abs=6e-4), name
            named = one.numbers().filter(["corpus", "first", "second"]).to_numpy().ravel()
            assert not one.corpora or set(named) <= set(one.corpora), name
            assert not {"thin", "step"} & set(one.numbers())
    assert seen == {(view.name, view.of) for view in VIEWS}


@pytest.mark.parametrize("pair", [(), tuple(CORPORA[:2])])
def test_a_graph_file_is_the_graph_on_screen(pair):
    place = "word_graphs/corpora" if pair else "word_graphs/graph"
    (exhibit,) = exhibits_at(place, hostile_results(), 0, pair=pair, n_edges=5).values()
    words = next(trace for trace in exhibit.figure.data if trace.meta == "words").text
    for graph in (
        nx.read_graphml(io.BytesIO(graphml(shown_graph(exhibit)))),
        nx.read_gexf(io.BytesIO(gexf(shown_graph(exhibit)))),
    ):
        assert (set(graph), [graph.size()]) == (set(words), drawn_and_downloaded(exhibit)[0])
        assert {corpus for *_, corpus in graph.edges(data="corpus")} == set(pair or [None])


NEW_SUBJECT = """
import plotly.graph_objects as go
from crosstopic.subjects.drawn import with_rows
from crosstopic.subjects.references import Work
from crosstopic.subjects.section import Section, View

def table(results):
    return results.counts.documents.groupby("corpus", as_index=False).size()

def figure(on):
    return with_rows(go.Figure(go.Bar(y=table(on.results)["size"])), table(on.results))

view = View("sizes", "Sizes", "all", "overview", figure, "A bar for each corpus.")
work = Work("Synthetic, A.", 2000, "On counting", "Nowhere")
methods = ["We counted (Synthetic, 2000)."]
SECTION = Section(75, [view], lambda results, _: {"sizes": table(results)}, lambda _: methods, [work])
"""
WITH_THAT_FOLDER = """
import sys, crosstopic as ct, crosstopic.subjects
crosstopic.subjects.__path__.append(sys.argv[1])
ct.report.write_outputs(ct.Results.fit(sys.argv[2], {"model": {"n_topics": 2}}), sys.argv[3], figures=False)
"""


@pytest.mark.slow
def test_a_new_subject_reaches_the_report_tables_and_methods_from_its_folder_alone(tmp_path):
    (tmp_path / "sizes").mkdir()
    (tmp_path / "sizes" / "section.py").write_text(NEW_SUBJECT)
    subprocess.run(
        [sys.executable, "-c", WITH_THAT_FOLDER, tmp_path, toy.write(tmp_path), tmp_path / "out"], check=True
    )
    written = {name: data.decode(errors="replace") for name, data in toy.contents(tmp_path / "out").items()}
    assert 'id="sizes"' in written["report.html"]
    assert "North,60" in written["tables/sizes.csv"]
    assert "We counted (Synthetic, 2000)." in written["methods.txt"]
    assert "On counting" in written["references.bib"]

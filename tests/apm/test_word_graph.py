"""The tables, files and figure of a word graph."""

import io
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import crosstopic as ct
from crosstopic.drawing.graph_layout import lay_out, text_width
from crosstopic.drawing.theme import corpus_colours, fade
from crosstopic.subjects.graphs import tables
from crosstopic.subjects.graphs.figures import WIDTH, support_bars, topic_graph, with_choice
from crosstopic.subjects.graphs.files import gexf, graphml

ODD = '<b a="&">\x01'


@pytest.fixture(scope="module")
def pairs():
    """Noise with three pairs of words that go together: in corpus a alone, in all, and in all again with `bank`."""
    rng = np.random.default_rng(0)
    matrix, corpus = rng.poisson(0.15, (900, 30)), np.repeat(["a", "b", "c"], 300)
    matrix[:, :5] = rng.poisson(0.01, (900, 5))
    matrix[:90, [0, 1]] = matrix[::9, [2, 3]] = matrix[4::9, [3, 4]] = 1
    terms = ["ours", ODD, "river", "bank", "money", *(f"w{s}" for s in range(25))]
    counts = ct.Counts.from_matrix(matrix, terms, corpus)
    return counts, ct.APM(1).fit(counts)


def trace(figure, meta):
    return next(trace for trace in figure.data if trace.meta == meta)


def test_only_an_edge_of_one_corpus_belongs_to_it(pairs):
    table = tables.edge_table(pairs[1])
    owners = {(edge.source, edge.target): edge.belongs_to for edge in table.itertuples()}
    assert owners == {("ours", ODD): "a", ("river", "bank"): "", ("bank", "money"): ""}
    coloured = [
        line for line in topic_graph(pairs[1], 0).data if line.line.color == fade(corpus_colours("abc")["a"], 0.9)
    ]
    assert [(len(line.x), line.name) for line in coloured] == [(3, None), (1, "a")]


def test_support_adds_up_and_is_what_the_bars_show(conferences, conference_graphs):
    model = conference_graphs
    edges = tables.edge_table(model)
    np.testing.assert_allclose(
        tables.support_table(model)["support"].to_numpy().reshape(-1, 6).sum(axis=1), edges["support"]
    )
    edge = tables.edge_table(model, 2).iloc[0]
    terms = [edge["source"], edge["target"]]
    holds = (conferences.matrix_over(terms).toarray() > 0).all(axis=1)
    rows = tables.supporting_documents(model, 2, terms)
    assert sorted(rows) == np.flatnonzero(holds).tolist()
    assert np.diff(model.doc_topics_[rows, 2]).max() <= 0
    own = [model.doc_topics_[holds & (conferences.documents["corpus"] == name), 2].sum() for name in model.corpora_]
    np.testing.assert_allclose(support_bars(model, 2, terms).data[0].x, np.array(own) / edge["support"])
    leading = tables.supporting_documents(model, 2, terms, edge["leading_corpus"])
    assert model.doc_topics_[leading, 2].sum() == pytest.approx(max(own))


def test_a_word_has_its_neighbours(pairs):
    assert set(tables.neighbours(pairs[1], "bank")["neighbour"]) == {"river", "money"}
    assert set(tables.linked_terms(pairs[1])) == {"ours", ODD, "river", "bank", "money"}
    with pytest.raises(ct.CrosstopicError, match="“absent” is not among"):
        tables.neighbours(pairs[1], "absent")


def test_a_sparsity_that_leaves_no_edge_is_named_as_the_reason(pairs):
    model = ct.APM(1, penalty=5).fit(pairs[0])
    assert "Lower the sparsity" in tables.empty_reason(model, 0)
    assert tables.empty_reason(pairs[1], 0) is None
    assert not topic_graph(model, 0).data


@pytest.mark.parametrize(("write", "read"), [(graphml, nx.read_graphml), (gexf, nx.read_gexf)])
def test_files_read_back_with_any_term(pairs, write, read):
    graph = pairs[1].graph(0)
    back = read(io.BytesIO(write(graph)))
    assert back.size() == 3
    assert back.has_edge("ours", '<b a="&">\\x01')
    assert back.edges["river", "bank"]["weight"] == graph.edges["river", "bank"]["weight"]
    assert back.nodes["bank"]["share"] == graph.nodes["bank"]["share"]
    assert b"lastmodified" not in write(graph)


def test_the_figure_shows_shares_strengths_and_terms_as_text(pairs):
    graph, figure = pairs[1].graph(0), topic_graph(pairs[1], 0)
    dots = trace(figure, "words")
    words = [word for (word,) in dots.customdata]
    assert words[np.argmax(dots.marker.size)] == "bank"
    assert not any("<b a" in text for text in [*dots.text, *dots.hovertext, *trace(figure, "clicks").hovertext])
    widest = max((line for line in figure.data if line.hoverinfo == "skip"), key=lambda line: line.line.width)
    strongest = max(graph.edges, key=lambda edge: graph.edges[edge]["weight"])
    assert {dots.x[words.index(word)] for word in strongest} <= set(widest.x)
    assert with_choice(figure, ["bank"]).data[0].x == (dots.x[words.index("bank")],)


def test_negative_edges_are_dotted(signed_fit):
    lines = [line for line in topic_graph(signed_fit, 0, 50).data if line.line.dash == "dot"]
    negative = sum(weight < 0 for *_, weight in signed_fit.graph(0).edges(data="weight"))
    assert sum(len(line.x) // 3 for line in lines) == negative > 0


def test_more_edges_only_add_and_the_default_is_not_a_dust_of_pairs(conference_graphs):
    for topic in range(10):
        fewer, default, every = (tables.drawn_graph(conference_graphs, topic, n) for n in (5, None, 1000))
        assert all(default.has_edge(*edge) for edge in fewer.edges)
        assert every.size() == conference_graphs.graph(topic).size()
        assert default.size() >= 10
        if default.size() > 10:
            assert sum(len(part) == 2 for part in nx.connected_components(default)) <= 6


def assert_readable(graph):
    sizes = dict.fromkeys(graph, 8.0), {word: text_width(word) for word in graph}
    places = lay_out(graph, *sizes, WIDTH)
    boxes = [box for at in places.values() for box in (at.label, (at.x - 8, at.y - 8, at.x + 8, at.y + 8))]
    for a, b in combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    assert max(box[2] for box in boxes) - min(box[0] for box in boxes) <= WIDTH
    return places, sizes


def test_no_labels_overlap_in_real_graphs(conference_graphs):
    for topic in range(10):
        assert_readable(tables.drawn_graph(conference_graphs, topic))


@pytest.mark.parametrize(
    "shape", [nx.star_graph(30), nx.complete_graph(9), nx.path_graph(31), nx.gnm_random_graph(60, 120, 1)]
)
def test_no_labels_overlap_in_awkward_graphs_and_the_layout_is_stable(shape):
    graph = nx.relabel_nodes(nx.Graph(shape.edges), lambda node: f"representation{node}")
    places, sizes = assert_readable(graph)
    assert lay_out(nx.Graph(list(graph.edges)[::-1]), *sizes, WIDTH) == places

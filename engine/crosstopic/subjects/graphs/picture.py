"""One connected picture of a topic: its tested edges and its sub-themes' leading terms, with a phrase as one node."""

from itertools import pairwise

import networkx as nx
import numpy as np

from crosstopic.models.apm.model import APM
from crosstopic.models.mtm.model import MTM
from crosstopic.models.naming import group_terms, term_of_word, terms_in_order
from crosstopic.runtime.memo import remembered
from crosstopic.subjects.graphs.tables import drawn_graph
from crosstopic.subjects.subthemes.groups import OTHER, subthemes_of

_TERMS_OF_EACH = 3
_READ, _FIXED = 20, 0.8  # documents with both words, and the share of them in which a phrase has them side by side
_SAME_PART = 2  # times as strong, for a link within a sub-theme


def topic_picture(model: MTM, apm: APM, topic: int, n_edges: int | None = None) -> nx.Graph:
    """`drawn_graph` with more. Nodes have `terms` and `part`, a sub-theme's number or −1. Edges have `tested`."""
    graph, groups = drawn_graph(apm, topic, n_edges), subthemes_of(model, topic)
    column = {term: place for place, term in enumerate(apm.terms_)}
    named = [one for one in groups if one.label != OTHER]
    for one in named:
        for term in [term for term in group_terms(model, one.rows, 30) if term in column][:_TERMS_OF_EACH]:
            graph.add_node(term, share=float(apm.term_shares_[topic, column[term]]))
    words = list(graph)
    if not words:
        return graph
    said = (apm.presence_[:, [column[word] for word in words]] > 0).astype(np.float32).tocsr()
    rates = np.array([said[one.rows].getnnz(axis=0) / len(one.rows) for one in named]).reshape(-1, len(words))
    for word, rate in zip(words, rates.T, strict=True):
        is_particular = len(rate) > 1 and rate.max() > 1.5 * np.sort(rate)[:-1].mean()
        graph.add_node(word, terms=[word], part=named[rate.argmax()].number if is_particular else -1)
    for a, b, edge in graph.edges(data=True):
        edge.update(tested=True, terms=[a, b])
    _join_up(graph, words, (said.T @ said.multiply(apm.doc_topics_[:, [topic]])).toarray())
    return _with_phrases(graph, model, apm, topic)


def _join_up(graph: nx.Graph, words: list[str], meetings: np.ndarray) -> None:
    """Add the fewest untested links that make one piece, between the words that meet most within the topic."""
    sizes, pieces = np.sqrt(np.maximum(meetings.diagonal(), 1e-9)), nx.utils.UnionFind(words)
    for a, b in graph.edges:
        pieces.union(a, b)

    part, pairs = np.array([graph.nodes[word]["part"] for word in words]), np.transpose(np.triu_indices(len(words), 1))
    strength = meetings / np.outer(sizes, sizes) * np.where((part[:, None] == part) & (part >= 0), _SAME_PART, 1)
    for pair in map(tuple, pairs[np.argsort(-strength[tuple(pairs.T)], kind="stable")].tolist()):
        a, b = (words[at] for at in pair)
        if meetings[pair] > 0 and pieces[a] != pieces[b]:
            pieces.union(a, b)
            graph.add_edge(a, b, tested=False, terms=[a, b], weight=0.0, belongs_to="")


@remembered
def _by_term(apm: APM) -> list[np.ndarray]:
    """The rows that hold each term."""
    presence = apm.presence_.tocsc()
    return np.split(presence.indices, presence.indptr[1:-1])


@remembered
def _side_by_side(model: MTM, row: int) -> set[tuple[str, str]]:
    """A topic's typical documents are read for many of its edges."""
    return set(pairwise(terms_in_order(model.counts_.documents["text"].iloc[row][:3000], term_of_word(model))))


def _with_phrases(graph: nx.Graph, model: MTM, apm: APM, topic: int) -> nx.Graph:
    """Two words are one node if they nearly always stand side by side, and the rarer is seldom without the other."""
    if not model.counts_.has_text:
        return graph
    names = dict[str, str]()
    holders, column, weights = (
        _by_term(apm),
        {term: at for at, term in enumerate(apm.terms_)},
        apm.doc_topics_[:, topic],
    )
    for a, b, is_tested in list(graph.edges(data="tested")):
        if not is_tested or a in names or b in names:
            continue
        each = [holders[column[word]] for word in (a, b)]
        both = np.intersect1d(each[0], each[1], assume_unique=True)
        if weights[both].sum() < 0.6 * min(weights[rows].sum() for rows in each):
            continue
        both = both[np.argsort(-weights[both], kind="stable")]
        read = [_side_by_side(model, row) for row in both[:_READ].tolist()]
        for first, second in ((a, b), (b, a)):
            if a not in names and np.mean([(first, second) in pairs for pairs in read]) >= _FIXED:
                names[a] = names[b] = f"{first} {second}"
                rarer = min(a, b, key=lambda word: graph.nodes[word]["share"])
                shown = graph.nodes[rarer] | {"terms": [first, second]}
                graph.add_nodes_from([(a, shown), (b, shown)])
    joined = nx.Graph()
    joined.add_nodes_from((names.get(word, word), about) for word, about in graph.nodes(data=True))
    for a, b, edge in sorted(graph.edges(data=True), key=lambda one: abs(one[2]["weight"])):
        if names.get(a, a) != names.get(b, b):
            joined.add_edge(names.get(a, a), names.get(b, b), **edge)
    return joined

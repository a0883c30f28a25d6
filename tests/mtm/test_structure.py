import networkx as nx
import numpy as np
import pytest
from scipy import stats

import crosstopic as ct
from crosstopic.models.mtm.simulate import simulate
from crosstopic.models.mtm.structure import adjacency, fit_precision, pin_common_shift


def algorithm_1(sample, graph):
    """The paper's update, to the letter."""
    precision = np.eye(len(sample))
    for _ in range(200):
        for a in nx.find_cliques(graph):
            rest = [v for v in graph if v not in a]
            through_rest = precision[np.ix_(a, rest)] @ np.linalg.inv(precision[np.ix_(rest, rest)])
            precision[np.ix_(a, a)] = np.linalg.inv(sample[np.ix_(a, a)]) + through_rest @ precision[np.ix_(rest, a)]
    return precision


@pytest.mark.parametrize("graph", [nx.path_graph(5), nx.cycle_graph(4), nx.lollipop_graph(3, 2), nx.empty_graph(3)])
def test_ipf_matches_the_cliques_and_is_zero_elsewhere(graph):
    size = len(graph)
    samples = stats.wishart(size + 3, np.eye(size), seed=0).rvs(2)
    edges = nx.to_numpy_array(graph, dtype=bool)
    linked = edges | np.eye(size, dtype=bool)
    precision = fit_precision(samples, edges)
    np.testing.assert_allclose(np.linalg.inv(precision)[:, linked], samples[:, linked], atol=1e-7)
    assert not precision[:, ~linked].any()
    np.testing.assert_allclose(precision[0], algorithm_1(samples[0], graph), atol=1e-7)


def test_pinning_removes_a_shift_common_to_unrelated_corpora():
    np.testing.assert_allclose(pin_common_shift(0.3 * np.eye(4)[None] + 5)[0], 0.3 * np.eye(4), atol=1e-12)


@pytest.mark.parametrize(("estimator", "size"), [("collapsed", 6), ("collapsed", 12), ("variational", 5)])
def test_learned_recovers_a_planted_chain(estimator, size):
    counts = simulate(n_corpora=size, field="chain").counts
    model = ct.MTM(6, estimator, structure="learned").fit(counts)
    chain = adjacency("chain", counts.corpora)
    assert ((model.precision_ != 0) == (chain | np.eye(size, dtype=bool))).all()
    assert nx.utils.edges_equal(model.corpus_graph().edges, nx.path_graph(counts.corpora).edges)


def test_learned_finds_no_links_between_unrelated_corpora():
    assert not ct.MTM(6, structure="learned").fit(simulate(field="none").counts).edges_.any()


def test_a_graph_may_name_years_as_numbers_and_leave_corpora_out():
    edges = adjacency(nx.DiGraph([(2021, 2019), (2019, 2019)]), ["2019", "2020", "2021"])
    assert np.argwhere(edges).tolist() == [[0, 2], [2, 0]]


@pytest.mark.parametrize(
    ("structure", "message"),
    [
        (nx.Graph([("ICML", "AAAI")]), "names 'AAAI', which is not a corpus"),
        ("chain", "names have none: ICML, KDD, WWW.*path_graph"),
        ("ring", "structure must be"),
    ],
)
def test_a_wrong_structure_is_named(structure, message):
    with pytest.raises(ct.CrosstopicError, match=message):
        adjacency(structure, ["ICML", "KDD", "WWW"])

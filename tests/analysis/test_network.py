"""Topics that go together: planted links are found, and independent topics give none."""

import numpy as np
import pandas as pd
import pytest

import crosstopic as ct

N_THEMES = 6
WORDS = [[f"{a}{b}{c}" for b in "bdfg" for c in ("an", "ot", "ux")] for a in ("ka", "lo", "mi", "nu", "pe", "ru")]


def fitted(mixes, corpora, random):
    texts = [" ".join(random.choice(np.ravel(WORDS), 60, p=np.repeat(mix, 12) / 12)) for mix in mixes]
    return ct.MTM(N_THEMES, n_jobs=1).fit(ct.prepare(pd.DataFrame({"text": texts, "corpus": corpora})))


def links(model, corpus=None):
    """As pairs of themes."""
    theme = [int(model.shared_terms_[:, model.vocabulary_.index(words[0])].argmax()) for words in WORDS]
    return {tuple(sorted(map(theme.index, edge))) for edge in ct.analysis.topic_network(model, corpus).edges}


@pytest.mark.parametrize("alpha", [[0.1] * 6, [0.6] * 6, [1.2, 0.5, 0.3, 0.2, 0.1, 0.1]])
def test_independent_topics_give_no_links(alpha):
    random = np.random.default_rng(0)
    assert links(fitted(random.dirichlet(alpha, 900), np.resize(["a", "b"], 900), random)) == set()


def test_a_corpus_that_favours_two_topics_does_not_link_them():
    random = np.random.default_rng(1)
    mixes = np.vstack(
        [random.dirichlet([0.8, 0.8, 0.1, 0.1, 0.1, 0.1], 450), random.dirichlet([0.05, 0.05, *[0.3] * 4], 450)]
    )
    assert links(fitted(mixes, np.repeat(["a", "b"], 450), random)) == set()


def test_a_planted_link_is_found_in_its_corpus_alone():
    random = np.random.default_rng(2)
    mixes = random.dirichlet([0.2] * 6, 900)
    mixes[:80] = random.dirichlet([3, 3, 0.05, 0.05, 0.05, 0.05], 80)
    model = fitted(mixes, np.repeat(["a", "b"], 450), random)
    assert (0, 1) in links(model) & links(model, "a")
    assert links(model, "b") == set()
    graph = ct.analysis.topic_network(model)
    assert sum(share for _, share in graph.nodes(data="share")) == pytest.approx(1)
    with pytest.raises(ct.CrosstopicError, match="nobody"):
        ct.analysis.topic_network(model, "nobody")

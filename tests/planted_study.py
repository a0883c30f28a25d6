"""Synthetic texts on three themes from four yearly corpora, with known differences and nothing else."""

import numpy as np
import pandas as pd

import crosstopic as ct

CORPORA = ["2001", "2002", "2003", "2004"]
THEMES = ["sea", "farm", "city"]
SHARES = np.array([[2, 1, 1], [1, 1, 1], [1, 1, 1], [1, 1, 1]]) / np.array([[4], [3], [3], [3]])
_ENDINGS = [a + b for a in "bdfgkl" for b in "aiou"]


def planted_documents(n=150, length=60, seed=0, names=CORPORA):
    """The first corpus has more of the sea. There, the second says "kraken" five times as often as the others,
    and the first two say "harbour" and the last two "port". On the farm, "tractor" rises and "horse" falls."""
    random, rows = np.random.default_rng(seed), []
    for v, corpus in enumerate(names):
        v %= 4
        own = [
            {"kraken": 2.5 if v == 1 else 0.5, "harbour": 3 if v < 2 else 0.3, "port": 0.3 if v < 2 else 3},
            {"tractor": 0.5 + v, "horse": 3.5 - v},
            {},
        ]
        themes = [{theme + ending: 1 for ending in _ENDINGS} | extra for theme, extra in zip(THEMES, own, strict=True)]
        terms = [term for theme in themes for term in theme]
        for number in range(n):
            mix = random.dirichlet(0.6 * SHARES[v])
            weights = [share * w / sum(t.values()) for share, t in zip(mix, themes, strict=True) for w in t.values()]
            text = " ".join(random.choice(terms, length, p=weights))
            rows.append((corpus, text, f"Paper {number} of {corpus}", 2010 + number % 3, f"10.1000/{v}.{number}"))
    return pd.DataFrame(rows, columns=["corpus", "text", "title", "year", "doi"])


def planted_counts(**options):
    return ct.prepare(planted_documents(**options))


def theme(model, name):
    """The number of the topic that a theme became."""
    return int(model.shared_terms_[:, model.vocabulary_.index(name + _ENDINGS[0])].argmax())

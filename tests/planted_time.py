"""Synthetic dated counts with a planted trend and lead. The tests and the benchmark of evidence share this."""

import copy
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

import crosstopic as ct
from crosstopic import analysis

YEARS = range(2000, 2020)
HALF_WAY = {"Early": 2007.0, "Late": 2012.0}
VOCABULARY = [f"{theme}{a}{b}" for theme in ("new", "old", "flat") for a in "bdfg" for b in "aeiou"]


def new_share(corpus, year):
    return 0.1 + 0.4 * expit((year - HALF_WAY[corpus]) / 1.2)


def planted_model(seed=0, per_year=25, years=None):
    """Both corpora turn from the old theme to the new, one five years before the other. A third theme stays at 0.3."""
    random, rows, counts = np.random.default_rng(seed), [], []
    for corpus in HALF_WAY:
        for year in (years or {}).get(corpus, YEARS):
            shares = np.array([new_share(corpus, year), 0.7 - new_share(corpus, year), 0.3])
            for mix in random.dirichlet(1.5 * shares, per_year):
                counts.append(random.multinomial(80, np.repeat(mix / 20, 20)))
                rows.append((corpus, f"{year}-{random.integers(1, 13):02}-15"))
    corpora, dates = zip(*rows, strict=True)
    return ct.MTM(3, n_jobs=1).fit(ct.Counts.from_matrix(np.array(counts), VOCABULARY, corpora, time=dates))


def topic_of(model, theme):
    return int(model.shared_terms_[:, VOCABULARY.index(f"{theme}ba")].argmax())


def with_documents(model, documents):
    """The same fit over other metadata, which a fit never sees."""
    other = copy.copy(model)
    other.counts_ = replace(model.counts_, documents=documents)
    return other


def with_dates_shuffled(model, seed):
    """Whole units swap their dates within each corpus."""
    counts, random = model.counts_, np.random.default_rng(seed)
    units = counts.documents.groupby(counts.unit_index).first()
    dealt = units.groupby("corpus")[counts.time_column].transform(lambda dates: random.permutation(dates.to_numpy()))
    return with_documents(model, counts.documents.assign(**{counts.time_column: dealt.to_numpy()[counts.unit_index]}))


def claims(model, period="year"):
    """How many trends, orders and convergences are claimed."""
    movers = pd.concat(analysis.first_movers(model, topic, period) for topic in range(model.n_topics))
    trends, nearings = analysis.topic_changes(model, period), analysis.convergence(model, period)
    return int(trends["significant"].sum() + sum(map(len, movers["before"])) + nearings["significant"].sum())


def covered(model):
    """Whether each interval holds what was planted, by the kind of interval."""

    def holds(table, truth):
        return ((table["low"] <= truth) & (truth <= table["high"])).tolist()

    new = topic_of(model, "new")
    shares = analysis.topic_shares(model, "year").query(f"topic == {new}")
    rates = analysis.term_timeline(model, "newba")
    changes = analysis.topic_changes(model).query(f"topic == {new}").dropna(subset="corpus")
    movers = analysis.first_movers(model, new)
    truth = np.array([new_share(row.corpus, row.step) for row in rates.itertuples()])

    def mean_over(corpus, span):
        return new_share(corpus, np.arange(int(span[:4]), int(span[-4:]) + 1)).mean()

    rises = [mean_over(row.corpus, row.late) - mean_over(row.corpus, row.early) for row in changes.itertuples()]
    return {
        "shares": holds(shares, truth),
        "rates": holds(rates, truth / 20),
        "changes": holds(changes, rises),
        "half-way": holds(movers, movers["corpus"].map(HALF_WAY)),
    }

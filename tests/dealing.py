"""Null data: whole units dealt to corpora at random. The tests and the benchmark of evidence share this."""

import numpy as np
import pandas as pd

import crosstopic as ct


def deal(counts, seed, n_groups=None):
    """To `n_groups` equal groups, or by default to the corpora that there are."""
    units = counts.unit_index
    labels = counts.documents["corpus"].groupby(units).first().to_numpy()
    labels = labels if n_groups is None else (np.arange(len(labels)) % n_groups).astype(str)
    return counts.relabel(np.random.default_rng(seed).permutation(labels)[units])


def significant_terms(model):
    return sum(int(model.distinctive_terms(topic)["significant"].sum()) for topic in range(model.n_topics))


def coverage(model):
    """How many share intervals hold the topic's share of all corpora together."""
    shares = ct.analysis.topic_shares(model)
    overall = shares.groupby("topic")["words"].transform("sum") / shares["words"].sum()
    return ((shares["low"] <= overall) & (overall <= shares["high"])).mean()


def unequal_pairs(documents, venues, seed, sizes=(1500, 150)):
    """Counts of a large and a small sample of each venue. The small one is called "VENUE small"."""
    parts = []
    for venue in venues:
        drawn = documents[documents["corpus"] == venue].sample(sum(sizes), random_state=seed)
        parts.append(drawn.assign(corpus=np.repeat([venue, f"{venue} small"], sizes)))
    return ct.prepare(pd.concat(parts))


def of_one_venue(pairs):
    return pairs["first"] + " small" == pairs["second"]

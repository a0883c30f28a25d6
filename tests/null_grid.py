"""Null deals over a fit's documents: small groups and dates that mean nothing. Tests and benchmarks share these."""

import copy

import numpy as np

from crosstopic import analysis
from crosstopic.models.topic_model import TopicFit
from crosstopic.subjects.terms.tables import term_trends
from dealing import significant_terms
from planted_time import claims, with_documents


def marked(model, size, seed, among=None):
    """(documents,) `size` rows at random, of all or of a mask."""
    rows = np.arange(len(model.doc_topics_))
    return np.isin(
        rows, np.random.default_rng(seed).choice(rows if among is None else rows[among], size, replace=False)
    )


def has_effect(model, group):
    dealt = with_documents(model, model.counts_.documents.assign(marked=np.where(group, "yes", "no")))
    return analysis.covariate_effects(dealt, ["marked"])["significant"].any()


def with_corpora(model, labels, **columns):
    """The same pooled topics over other corpora. Every test goes by those, so no wording is fitted."""
    other = copy.copy(model)
    counts = with_documents(model, model.counts_.documents.assign(corpus=labels, **columns)).counts_
    other._keep(counts, TopicFit(model.shared_terms_[None], model.doc_topics_, model.alpha_[:1], model.trace_, True))
    return other


def has_claim_over_time(model, size, n_periods, seed):
    """A corpus of `size` random documents beside two large ones, all with random years."""
    random, n = np.random.default_rng([seed, 1]), len(model.doc_topics_)
    labels = np.where(marked(model, size, seed), "Small", random.choice(["A", "B"], n))
    return claims(with_corpora(model, labels, year=2000 + random.integers(n_periods, size=n))) > 0


def claims_of_corpora(model, size, seed):
    """Which kinds of claim are made of a random corpus of this size, the last of three in order."""
    others = np.random.default_rng([seed, 1]).choice(["2001", "2002"], len(model.doc_topics_))
    dealt, topics = with_corpora(model, np.where(marked(model, size, seed), "2003", others)), range(model.n_topics)
    return {
        "Cells": any(analysis.corpus_distances(dealt, topic)["significant"].any() for topic in [None, *topics]),
        "Use or total": any(
            analysis.corpus_distances(dealt, kind=kind)["significant"].any() for kind in ("use", "total")
        ),
        "Terms": significant_terms(dealt) > 0,
        "Rising terms": any(term_trends(dealt, topic)["significant"].any() for topic in topics),
        "Findings": bool(analysis.strongest_findings(dealt)),
    }

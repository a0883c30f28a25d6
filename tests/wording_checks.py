"""Data on which the right heatmap is known. The tests and the benchmark of evidence share these."""

import copy

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

import crosstopic as ct
from crosstopic.analysis import corpus_correlations
from crosstopic.subjects.topics.labels import topic_overlap

SIX_VENUES = ["CIKM", "ICML", "KDD", "NIPS", "SIGIR", "WWW"]
# For each theme, its two newsgroups, and the camp of each of four corpora. The last theme has no camps.
THEMES = {
    "sport": (["rec.sport.baseball", "rec.sport.hockey"], [0, 0, 1, 1]),
    "vehicles": (["rec.autos", "rec.motorcycles"], [0, 1, 0, 1]),
    "hardware": (["comp.sys.ibm.pc.hardware", "comp.sys.mac.hardware"], None),
}


def one_wording(seed, n_documents=2000, n_terms=300, length=25):
    """Exact LDA with four topics: three corpora word every topic alike, and each uses another most."""
    random = np.random.default_rng(seed)
    topics, alphas = random.dirichlet(np.full(n_terms, 0.5), 4), [np.roll([1, 0.2, 0.2, 0.2], v) for v in range(3)]
    rates = np.vstack([random.dirichlet(alpha, n_documents) for alpha in alphas]) @ topics
    terms, corpus = [f"w{term}" for term in range(n_terms)], np.repeat(list("ABC"), n_documents)
    return ct.Counts.from_matrix(random.multinomial(length, rates), terms, corpus)


def planted_camps(posts, seed):
    """Each theme's newsgroups are dealt 9 to 1 to one camp, and 1 to 9 to the other. Gives cells by theme."""
    random, parts = np.random.default_rng(seed), []
    for theme, (groups, camps) in THEMES.items():
        for side, group in enumerate(groups):
            odds = np.ones(4) if camps is None else np.where(np.array(camps) == side, 9, 1)
            own = posts[posts["group"] == group]
            parts.append(own.assign(theme=theme, corpus=random.choice(list("ABCD"), len(own), p=odds / odds.sum())))
    model, cells = ct.MTM(3).fit(ct.prepare(pd.concat(parts).dropna(subset="text"))), {}
    for theme, (_, camps) in THEMES.items():
        topic = model.doc_topics_[(model.counts_.documents["theme"] == theme).to_numpy()].sum(axis=0).argmax()
        camps = np.array(camps or THEMES["sport"][1])
        cells[theme] = corpus_correlations(model, int(topic)).assign(
            within=(camps[:, None] == camps)[np.triu_indices(4, 1)]
        )
    return cells


def moved_by_others(documents, venues, seed=0):
    """How far the overall cells of these venues move when the other venues are left out."""
    among, alone = (
        ct.MTM(10, random_state=seed).fit(ct.prepare(table)).correlation().loc[venues, venues]
        for table in (documents, documents[documents["corpus"].isin(venues)])
    )
    return float((among - alone).abs().max(axis=None))


def six_venues(abstracts, size=1300):
    drawn = abstracts[abstracts["corpus"].isin(SIX_VENUES)].sample(frac=1, random_state=0)
    return ct.prepare(drawn.groupby("corpus").head(size))


def cells_by_topic(model, like=None):
    """(topics, pairs) of each column. With `like`, in the order of that model's topics, with their overlaps."""
    order, overlap = range(model.n_topics), None
    if like is not None:
        overlaps = topic_overlap(like.shared_terms_, like.vocabulary_, model.shared_terms_, model.vocabulary_)
        rows, order = linear_sum_assignment(overlaps, maximize=True)
        overlap = overlaps[rows, order]
    tables = [corpus_correlations(model, int(topic)) for topic in order]
    return {name: np.array([table[name] for table in tables]) for name in ("correlation", "low", "high")}, overlap


def part_of(model, rows, refit=True):
    """A fit of these documents alone, which starts from the model's topics so that they can be compared."""
    if not refit:
        part = copy.copy(model)
        part.counts_, part.doc_topics_ = model.counts_.take(rows), model.doc_topics_[rows]
        return part
    return ct.MTM(model.n_topics).fit(model.counts_.take(rows), start=model.doc_topics_[rows].argmax(axis=1))


def agreement_of_halves(model, seed, refit):
    """Between fits of two halves: the correlation of the cells, and of what is particular to each topic."""
    half = np.random.default_rng(seed).random(len(model.doc_topics_)) < 0.5
    first, second = (cells_by_topic(part_of(model, rows, refit), model)[0]["correlation"] for rows in (half, ~half))
    known = ~np.isnan(first + second)
    first, second = (np.where(known, cells, np.nan) for cells in (first, second))
    particular = [cells - np.nanmean(cells, axis=0) for cells in (first, second)]
    return [np.corrcoef(one[known], other[known])[0, 1] for one, other in ((first, second), particular)]


def covered_by_a_sample(model, seed, share):
    """Whether the intervals of a sample's own fit hold the cells of the whole: over all topics, and topic by topic."""
    small = part_of(model, np.random.default_rng(seed).random(len(model.doc_topics_)) < share)
    overall, truth = corpus_correlations(small), corpus_correlations(model)["correlation"]
    cells, true_cells = cells_by_topic(small, model)[0], cells_by_topic(model)[0]["correlation"]
    known = ~np.isnan(cells["low"] + true_cells)
    return truth.between(overall["low"], overall["high"]), (
        (cells["low"] <= true_cells) & (true_cells <= cells["high"])
    )[known]

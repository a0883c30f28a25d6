"""How much of each sub-theme each corpus has, over time too, and the documents that lie between two corpora."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from crosstopic.errors import SettingError
from crosstopic.models.evidence import few_units, topic_mixes
from crosstopic.models.mtm.model import MTM
from crosstopic.runtime.memo import remembered
from crosstopic.runtime.threads import threads
from crosstopic.stats.distinctive import Contrast, Table, contrasts
from crosstopic.stats.shares import share_intervals
from crosstopic.stats.units import MIN_UNITS, make_cells
from crosstopic.subjects.documents.placement import corpus_adviser
from crosstopic.subjects.subthemes.groups import OTHER, Subtheme, every_subtheme, subthemes_of
from crosstopic.subjects.terms.tables import corpus_place

Names = Mapping[str, str] | Iterable[tuple[str, str]]
RATE = 0.025  # of false discoveries. There are two families: within topics, and over whole corpora
NOTABLE_RATIO = 1.5  # of a share at its cautious end to that of the other corpora
_LEAST_DOCUMENTS = 5
_NEARLY_ALL = 0.7
_KEYS = ["topic", "subtheme", "corpus"]
_COLUMNS = ["topic", "subtheme", "label", "corpus", "documents", "share", "low", "high", "significant", "more", "thin"]


def subthemes(model: MTM, topic: int | None = None, names: Names = ()) -> pd.DataFrame:
    """A row for each sub-theme and corpus: its share of the corpus's documents that the topic leads.

    Columns: topic, subtheme, label, corpus, documents, share, low, high, significant (it differs from the other
    corpora's), more (in which direction) and thin (too few documents to tell). `names` renames the sub-themes that hold
    the documents with these ids.
    """
    groups = every_subtheme(model) if topic is None else subthemes_of(model, topic)
    parts = [_shares(model, own) for own in dict.fromkeys(one.topic for one in groups)]
    if not parts:
        return pd.DataFrame(columns=_COLUMNS)
    labels = np.repeat([label_of(model, one, names) for one in groups], len(model.corpora_))
    return pd.concat(parts, ignore_index=True).assign(label=labels)[_COLUMNS]


def with_others(table: pd.DataFrame) -> pd.DataFrame:
    """`subthemes` with `others_share`, which is the share in all the other corpora together."""
    in_part, in_topic, own = (
        table.groupby(by)["documents"].transform("sum") for by in (["topic", "subtheme"], "topic", ["topic", "corpus"])
    )
    return table.assign(others_share=(in_part - table["documents"]) / (in_topic - own).clip(lower=1))


def label_of(model: MTM, subtheme: Subtheme, names: Names) -> str:
    """The user's latest name for it, or else its own label."""
    names = dict(names)
    ids = set(model.counts_.documents["id"].to_numpy()[subtheme.rows]) if names else set()
    return next((name for anchor, name in reversed(names.items()) if anchor in ids), subtheme.label)


def renamed(model: MTM, subtheme: Subtheme, names: Names, name: str) -> list[tuple[str, str]]:
    """`names` with this one's changed. An empty name brings its own label back."""
    ids = model.counts_.documents["id"].to_numpy()[subtheme.rows].tolist()
    others = [(anchor, kept) for anchor, kept in dict(names).items() if anchor not in ids]
    return others + [(ids[0], name.strip())] * bool(name.strip())


def document_subthemes(model: MTM) -> pd.DataFrame:
    """The topic and subtheme of each document that has words. The index is its row of `counts.documents`."""
    parts = [pd.DataFrame({"topic": one.topic, "subtheme": one.number}, one.rows) for one in every_subtheme(model)]
    return pd.concat(parts).sort_index()


def _table(model: MTM, topic: int) -> Table:
    groups, counts = subthemes_of(model, topic), model.counts_
    rows = np.concatenate([one.rows for one in groups])
    columns = np.repeat(range(len(groups)), [len(one.rows) for one in groups])
    members = sparse.csr_matrix((np.ones(len(rows)), (rows, columns)), (len(counts.lengths), len(groups)))
    units = pd.Series(counts.unit_index[rows]).groupby(counts.corpus_index[rows]).agg(["size", "nunique"])
    is_enough = (units["size"] >= _LEAST_DOCUMENTS) & (units["nunique"] >= MIN_UNITS)
    return Table(
        members, None, np.isin(range(len(model.corpora_)), units.index[is_enough]), least_size=_LEAST_DOCUMENTS
    )


@remembered
def subtheme_tests(model: MTM, holds_mix: bool = False) -> dict[int, Contrast]:
    """By topic, each corpus against the others. All topics are one family of tests.

    A sub-theme can be no more than the documents that have much of some other topic. `holds_mix` allows for that.
    """
    counts, topics = model.counts_, list(dict.fromkeys(one.topic for one in every_subtheme(model)))
    mixes = topic_mixes(model) if holds_mix else None
    tables = [replace(_table(model, topic), mixes=mixes) for topic in topics]
    with threads(model.n_jobs) as run:
        found = contrasts(tables, counts.unit_index, counts.corpus_index, counts.lengths > 0, run, RATE)
    return dict(zip(topics, found, strict=True))


@remembered
def _shares(model: MTM, topic: int) -> pd.DataFrame:
    counts, table, test = model.counts_, _table(model, topic), subtheme_tests(model)[topic]
    cells = make_cells(counts.unit_index, counts.corpus_index, table.totals(), len(model.corpora_))
    held = (cells.members @ table.counts).toarray()
    share, low, high = share_intervals(held, cells.lengths, cells.group, cells.n_groups)
    documents = np.array([np.bincount(cells.group, column, cells.n_groups) for column in held.T], int).T
    values = {"documents": documents, "share": share, "low": low, "high": high, "significant": test.significant}
    values |= {"more": test.log_ratio > 0, "thin": np.broadcast_to(~table.tested[:, None], share.shape)}
    rows = pd.MultiIndex.from_product([[topic], range(held.shape[1]), model.corpora_], names=_KEYS)
    return pd.DataFrame({name: column.T.ravel() for name, column in values.items()}, rows).reset_index()


def subtheme_trends(model: MTM, topic: int, names: Names = ()) -> pd.DataFrame:
    """Each sub-theme's share of the topic's documents, by year: subtheme, label, year, share, low, high."""
    counts, table, groups = model.counts_, _table(model, topic), subthemes_of(model, topic)
    year, years = pd.factorize(np.where(table.totals() > 0, counts.years, np.nan), sort=True)
    cells = make_cells(counts.unit_index, year, table.totals(), max(len(years), 1))
    found = share_intervals((cells.members @ table.counts).toarray(), cells.lengths, cells.group, cells.n_groups)
    sizes = np.bincount(cells.group, cells.lengths, len(years)).astype(int)
    rows = [
        (one.number, label_of(model, one, names), int(when), *(values[at, one.number] for values in found), sizes[at])
        for one in groups
        for at, when in enumerate(years)
    ]
    return pd.DataFrame(rows, columns=["subtheme", "label", "year", "share", "low", "high", "documents"])


def particular_subthemes(model: MTM, names: Names = ()) -> pd.DataFrame:
    """What mostly one corpus "has", and what only one "lacks": rows of `subthemes`, with `kind` and `of_all`.

    Here a corpus is tested on all its documents, since it may have none of the topic at all.
    """
    table, test = subthemes(model, None, names), _whole_corpus_tests(model)
    by_subtheme = table.groupby(["topic", "subtheme"])["documents"]
    table["of_all"], is_more = by_subtheme.transform("sum"), test.log_ratio.T.ravel() > 0
    has = is_more & (table["documents"] >= _NEARLY_ALL * table["of_all"])
    lacks = (table["documents"] == 0) & (by_subtheme.transform(lambda own: (own == 0).sum()) == 1)
    lacks &= ~has.groupby([table["topic"], table["subtheme"]]).transform("any")
    table = table.assign(kind=np.where(has, "has", "lacks"))[(has | lacks) & test.significant.T.ravel()]
    return table[table["label"] != OTHER].sort_values(["kind", "of_all"], ascending=[True, False], ignore_index=True)


@remembered
def _whole_corpus_tests(model: MTM) -> Contrast:
    counts, enough = model.counts_, ~few_units(model)
    members = sparse.hstack([_table(model, topic).counts.tocoo() for topic in subtheme_tests(model)], format="csr")
    sizes = (counts.lengths > 0).astype(float)
    return contrasts([Table(members, sizes, enough)], counts.unit_index, counts.corpus_index, sizes, rate=RATE)[0]


def parting_sentence(model: MTM, topic: int, first: str, second: str, names: Names = ()) -> str:
    """The sub-themes of a topic on which two corpora's intervals do not meet. Empty if there is none."""
    table = subthemes(model, topic, names)
    sides = [table[table["corpus"] == corpus].set_index("subtheme") for corpus in (first, second)]
    sentences = []
    for corpus, (own, other) in zip((first, second), (sides, sides[::-1]), strict=True):
        is_sure = (own["significant"] | other["significant"]) & ~own["thin"] & ~other["thin"]
        more = (
            own[is_sure & (own["low"] > other["high"]) & (own["label"] != OTHER)].nlargest(2, "share")
            if len(own)
            else own
        )
        parts = [
            f"“{row.label}” ({row.share:.0%} against {other['share'][row.Index]:.0%})" for row in more.itertuples()
        ]
        sentences += [f"Within this topic, more of {corpus}'s documents are about {' and '.join(parts)}."] * bool(parts)
    return " ".join(sentences)


def bridges(model: MTM, first: str, second: str) -> pd.DataFrame:
    """The documents of either corpus that could be the other's, the likeliest first. The index is their row.

    Columns: corpus, other, and probability, which is that of the other corpus were the two equally large. It is from a
    regression that has not seen the document. Of more than 10,000 documents, a sample is looked at.
    """
    places = [corpus_place(model, corpus) for corpus in (first, second)]
    if first == second:
        raise SettingError("This comparison needs two different corpora. Choose another.")
    adviser = corpus_adviser(model)
    corpus = model.counts_.corpus_index[adviser.rows]
    odds = adviser.held_out / np.maximum(np.bincount(corpus, minlength=len(model.corpora_)), 1)
    is_first, kept = corpus == places[0], np.isin(corpus, places)
    other = np.where(is_first, odds[:, places[1]], odds[:, places[0]]) / odds[:, places].sum(axis=1)
    named = {"corpus": np.where(is_first, first, second), "other": np.where(is_first, second, first)}
    table = pd.DataFrame(named | {"probability": other}, adviser.rows)[kept & (other >= 0.5)]
    return table.sort_values("probability", ascending=False, kind="stable")

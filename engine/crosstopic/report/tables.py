"""Every table of an analysis, by its file name. docs/export.md describes their columns."""

from collections.abc import Callable, Iterable

import pandas as pd

from crosstopic import analysis
from crosstopic.analysis import distances, pairs, shares, terms
from crosstopic.analysis.corpora import corpus_table, vocabulary_table
from crosstopic.analysis.network import topic_links
from crosstopic.analysis.time.convergence import distances_of_pair
from crosstopic.analysis.time.distances import can_compare
from crosstopic.analysis.word_graph import edge_table, support_table
from crosstopic.evaluation.curves import by_corpus, overall, summarise
from crosstopic.report.full_text import dropped_without_text
from crosstopic.report.results import Results

TOP_TERMS = 30


def all_tables(results: Results, full_text: bool = True) -> dict[str, pd.DataFrame]:
    """Hidden topics are included, and flagged in the table of topics."""
    model, counts = results.model, results.counts
    every = range(len(results.labels))
    tables = {
        "topics": topic_table(results),
        "corpora": corpus_table(counts),
        "topic_shares": shares.topic_shares(model),
        "top_terms": _stack(every, lambda topic: terms.ranked_terms(model, topic, TOP_TERMS)),
        **_comparisons(results),
    }
    if len(every) > 3:
        tables["topic_links"] = topic_links(model, None)
    if shares.has_years(model):
        tables["shares_over_time"] = _stack(every, lambda topic: shares.shares_over_time(model, topic))
    tables |= _over_time(results, full_text)
    if results._effects is not None:
        tables["covariate_effects"] = results._effects
    if results.graphs is not None:
        tables |= {"word_edges": edge_table(results.graphs), "word_edge_support": support_table(results.graphs)}
    if results.sweep is not None:
        tables |= sweep_tables(results.sweep)
    tables = {name: results.labelled(table) for name, table in tables.items()}
    tables |= {"document_topics": document_topics(results, full_text), "vocabulary": vocabulary_table(counts)}
    tables |= {
        "preparation": counts.steps,
        "dropped_documents": counts.dropped if full_text else dropped_without_text(counts),
    }
    if results.collection is not None:
        tables["skipped_records"] = results.collection.skipped
    return tables


def topic_table(results: Results) -> pd.DataFrame:
    table = shares.topic_summary(results.model, results.labels, results.chance)
    table["note"] = [results.notes.get(topic, "") for topic in table["topic"]]
    return table.assign(hidden=table["topic"].isin(list(results.hidden)))


def document_topics(results: Results, full_text: bool = True) -> pd.DataFrame:
    """Each document's own columns, its topic weights, and last its text."""
    documents, weights = results.counts.documents.reset_index(drop=True), results.model.doc_topics_
    names = [
        f"topic_{k}: {results.names[k]}" if results.names.get(k) else f"topic_{k}" for k in range(weights.shape[1])
    ]
    fitted = pd.DataFrame(weights, columns=names, copy=False)
    fitted.insert(0, "main_topic", pd.Series(weights.argmax(axis=1), dtype="Int64").mask(results.counts.lengths == 0))
    fitted.insert(0, "counted_words", results.counts.lengths)
    own = (documents if full_text else results._documents_without_text).drop(columns="text", errors="ignore")
    own = own.rename(columns={name: f"{name} (input)" for name in fitted})
    return pd.concat([own, fitted, documents.filter(["text"] if full_text and not results._is_huge else [])], axis=1)


def sweep_tables(points: pd.DataFrame) -> dict[str, pd.DataFrame]:
    summary = summarise(points)
    return {"perplexity": overall(summary), "perplexity_by_corpus": by_corpus(summary), "perplexity_by_fold": points}


def _comparisons(results: Results) -> dict[str, pd.DataFrame]:
    model, size = results.model, len(results.model.corpora_)
    every, fields = range(len(results.labels)), [None, *range(model.n_topics)]
    tables = {}
    if size > 1:
        tables["distinctive_terms"] = _stack(every, lambda topic: terms.significant_terms(model, topic))
        tables["corpus_distances"] = distances.distances_of_each_kind(model)
    if size == 2:
        tables["wording_distances"] = pairs.wording_distances(model)
    if size > 2:
        tables["correlations"] = _stack(fields, lambda topic: pairs.corpus_correlations(model, topic))
        tables["field_correlations"] = _stack(fields, lambda topic: pairs.corpus_correlations(model, topic, "field"))
        tables["distances_by_topic"] = distances.distances_by_topic(model)
        tables["corpus_edges"] = _stack(fields, lambda topic: pairs.corpus_edges(model, topic))
    if pairs.is_ordered(model):
        tables["term_trends"] = _stack(every, lambda topic: terms.term_trends(model, topic))
    return tables


def _over_time(results: Results, full_text: bool) -> dict[str, pd.DataFrame]:
    model, period = results.model, results._period
    if period is None:
        return {}
    tables = {
        "shares_by_period": shares.topic_shares(model, period),
        "topic_changes": analysis.topic_changes(model, period),
    }
    movers = _stack(range(len(results.labels)), lambda topic: analysis.first_movers(model, topic, period))
    tables["first_movers"] = movers.assign(before=movers["before"].map("; ".join))
    if can_compare(model, period):
        tables["distances_by_period"] = distances_of_pair(model, period, model.corpora_)
        tables["convergence"] = analysis.convergence(model, period)
    if results._has_phrase:
        tables["term_timeline"] = analysis.term_timeline(model, results.time.phrase, period)
    undated = analysis.undated_documents(model, period)
    if not full_text:  # an id, or what stands in place of a date, may quote the text
        undated = undated.drop(columns="date").assign(id=results._documents_without_text["id"])
    return tables | {"undated_documents": undated}


def _stack(topics: Iterable[int | None], table_of: Callable[..., pd.DataFrame]) -> pd.DataFrame:
    """The topics' tables one under another. The topic is missing on the rows for all topics together."""
    parts = [table_of(topic).assign(topic=topic) for topic in topics]
    table = pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
    table.insert(0, "topic", table.pop("topic").astype("Int64"))
    return table

"""Tables and remarks that describe prepared corpora, for the Corpora page and `crosstopic inspect`."""

from collections import defaultdict

import numpy as np
import pandas as pd
from scipy import sparse

from crosstopic.data.columns import ORIGINAL, PASSAGE_OF, UNIT
from crosstopic.data.corpus import Collection, Counts
from crosstopic.data.matrices import holders, occurrences
from crosstopic.data.rows import take_rows
from crosstopic.errors import counted, listing
from crosstopic.models.sizes import evidence_rows
from crosstopic.readers.grouping import are_flags, crowded_column
from crosstopic.runtime.memo import remembered
from crosstopic.stats.units import MIN_UNITS
from crosstopic.text.options import MAX_CORPORA
from crosstopic.text.stop_words import LANGUAGE_NAMES, UNKNOWN
from crosstopic.text.units import Units

_FEW_DOCUMENTS = 20
_SMALL_SHARE = 1 / 50
_LONG_DOCUMENT = 1000


def headline(collection: Collection, counts: Counts | None = None) -> str:
    """Such as "2,598 documents in 6 corpora · 4,513 terms · 3 documents left out". Without counts, what was read."""
    documents = (collection if counts is None else counts).documents
    corpora = documents["corpus"].nunique()
    parts = [f"{counted(len(documents), 'document')} in {counted(corpora, 'corpus', 'corpora')}"]
    left_out = int(collection.skipped["record"].count())
    if counts is not None:
        parts.append(f"{len(counts.vocabulary):,} terms")
        left_out += len(counts.dropped)
    return " · ".join(parts + [f"{counted(left_out, 'document')} left out"] * (left_out > 0))


def first_documents(collection: Collection, n: int) -> pd.DataFrame:
    """The first of each corpus, then the second of each, and so on."""
    documents = collection.documents
    return take_rows(documents, documents.groupby("corpus").cumcount().argsort(kind="stable").to_numpy()[:n])


def steps_table(collection: Collection, counts: Counts) -> pd.DataFrame:
    """step, and the documents and terms left after it, from the records in the files to the matrix."""
    first = pd.DataFrame({"step": ["Records in the files"], "documents": [collection.sources["records"].sum()]})
    return pd.concat([first, counts.steps], ignore_index=True)


def dropped_table(collection: Collection, counts: Counts) -> pd.DataFrame:
    """id, corpus and reason of each dropped document, with its title or else its first words."""
    ids = counts.dropped["id"]
    read = ids.where(ids.isin(collection.documents["id"]), ids.str.replace(r"#\d+$", "", regex=True))  # of a passage
    documents = take_rows(collection.documents, collection.documents["id"].isin(read))
    opening = documents["text"].str[:100]
    shown = documents["title"].where(documents["title"] != "", opening) if "title" in documents else opening
    return counts.dropped.assign(document=read.map(shown.set_axis(documents["id"])))


@remembered
def corpus_table(counts: Counts) -> pd.DataFrame:
    """corpus, documents, units, words, mean_length and terms: Table 1 of the paper. Years too, where known."""
    members = sparse.csr_matrix(counts.corpus_index == np.arange(len(counts.corpora))[:, None], dtype=np.int32)
    documents, words = members.getnnz(axis=1), members @ counts.lengths
    table = pd.DataFrame({"corpus": counts.corpora, "documents": documents, "units": _units(counts), "words": words})
    table = table.assign(mean_length=words / documents, terms=(members @ counts.matrix).getnnz(axis=1))
    if np.isfinite(counts.years).any():
        years = pd.Series(counts.years).groupby(counts.corpus_index)
        table.insert(1, "years", [_period(first, last) for first, last in zip(years.min(), years.max(), strict=True)])
    return table


def _units(counts: Counts) -> np.ndarray:
    return pd.Series(counts.unit_index).groupby(counts.corpus_index).nunique().to_numpy()


def has_units(counts: Counts) -> bool:
    """Whether some documents share a unit."""
    return bool(counts.unit_index.max(initial=-1) + 1 < len(counts.unit_index))


def unit_origin(counts: Counts) -> Units:
    """Counts that were made from a matrix have no record of it, and their column is the user's choice."""
    record = counts.preparation.get("units")
    return Units(**record) if record and counts.unit in (UNIT, record["column"]) else Units(counts.unit, counts.unit)


def describe_units(counts: Counts) -> str:
    """What was taken as the unit, to follow "by" or "are"."""
    size, origin = counts.unit_index.max(initial=-1) + 1, unit_origin(counts)
    if origin.column is not None:
        kind = f"values of “{origin.column}”"
    else:
        kind = "documents" + " that the passages were cut from" * (has_units(counts) and PASSAGE_OF in counts.documents)
    if origin.in_runs:
        in_runs = counts.documents.get(ORIGINAL, counts.documents["corpus"]).isin(origin.in_runs)
        kind = "runs of consecutive passages" + ("" if in_runs.all() else f" and other {kind}")
    return f"the {size:,} {kind}" + " (near copies count once)" * bool(origin.copies)


def unit_sentence(counts: Counts) -> str:
    units = (
        f"Tests and intervals count {describe_units(counts)} as independent pieces of evidence, called units. "
        "A word that is repeated within one unit proves less than a word that many units use."
    )
    return " ".join(filter(None, [units, runs_sentence(counts), sample_sentence(counts)]))


def runs_sentence(counts: Counts) -> str:
    """Empty, unless some corpora are so few texts that parts of them are the units."""
    if not (corpora := list(unit_origin(counts).in_runs)):
        return ""
    names = listing(corpora) if len(corpora) <= 4 else _some(corpora)
    return (
        f"With only one or two texts for {names}, the findings describe these texts, "
        "and not what else their authors write."
    )


def sample_sentence(counts: Counts) -> str:
    """Empty, unless the collection is so large that some views take a sample."""
    if (rows := evidence_rows(counts)) is None:
        return ""
    return (
        f"Findings, tests of terms, distances and word graphs rest on a random sample of whole units: {len(rows):,} of "
        f"the {len(counts.lengths):,} documents. Topics, shares, trends and effects rest on all."
    )


@remembered
def vocabulary_table(counts: Counts) -> pd.DataFrame:
    """term, count, documents and the other forms counted under it, commonest first."""
    others = defaultdict(list)
    for word, term in counts.preparation.get("forms", {}).items():
        if word != term:
            others[term].append(word)
    table = pd.DataFrame(
        {
            "term": counts.vocabulary,
            "count": occurrences(counts.matrix),
            "documents": holders(counts.matrix),
            "forms": [", ".join(others[term]) for term in counts.vocabulary],
        }
    )
    return table.sort_values("count", ascending=False, kind="stable", ignore_index=True)


def language_summary(counts: Counts) -> str:
    """Such as "English", or with documents "English (950), German (50)"."""
    languages = counts.preparation.get("languages", {})
    if len(languages) == 1:
        return LANGUAGE_NAMES[next(iter(languages))]
    return ", ".join(f"{LANGUAGE_NAMES[code]} ({size:,})" for code, size in languages.items())


@remembered
def cautions(counts: Counts) -> list[str]:
    """What cannot be concluded from these corpora."""
    sizes = pd.Series(np.bincount(counts.corpus_index), counts.corpora)
    small = sizes.index[(sizes < _FEW_DOCUMENTS) | (sizes < _SMALL_SHARE * sizes.max())]
    lost = sorted(set(counts.dropped["corpus"]) - set(counts.corpora))
    languages = list(counts.preparation.get("languages", {}).values())
    remarks = _doubtful_guesses(counts)
    if len(sizes) == 1:
        remarks.append(
            "There is one corpus: you get topics, and the effects of any other columns on them. "
            "To compare wordings, add files or group by a column."
        )
    if len(small):
        remarks.append(
            f"Few documents in {_some(list(small))}. A small corpus borrows its topics from the others, "
            "so finding no difference says little."
        )
    if has_units(counts) and (few := sizes.index[_units(counts) < MIN_UNITS]).size:
        remarks.append(
            f"Fewer than {MIN_UNITS} units in {_some(list(few))}: too few to test, so charts show them in grey."
        )
    if _units(counts).sum() > counts.unit_index.max() + 1:
        remarks.append("Some units lie in several corpora. The tests allow for that, and err toward finding nothing.")
    if counts.parsed_dates.note:
        remarks.append(counts.parsed_dates.note)
    if lost:
        remarks.append(f"No document is left in {_some(lost)}. The list of dropped documents says why.")
    if UNKNOWN in counts.preparation.get("languages", {}):
        remarks.append(
            "The language of the texts was not recognised, so its function words are counted. "
            "Choose the language, or add its commonest words to the stop words."
        )
    if sum(languages[1:]) > 0.05 * sum(languages):
        remarks.append(f"The texts mix languages: {language_summary(counts)}. Topics will tend to follow language.")
    if np.median(counts.lengths) > _LONG_DOCUMENT:
        remarks.append("These documents are long. Splitting them into passages usually gives sharper topics.")
    return remarks


def _doubtful_guesses(counts: Counts) -> list[str]:
    """Signs that a file was not read as it was meant."""
    remarks, lengths = [], counts.lengths
    if unit_origin(counts).passage_words and len(texts := counts.documents[PASSAGE_OF].unique()) == 1:
        remarks.append(
            f"One document, {texts[0]}, holds all of the text, and was cut into passages. If it is many articles or "
            "answers, save them as a table with a row for each."
        )
    if are_flags(counts.corpora):
        remarks.append("The corpora are named True and False. If that is not meant, take them from another column.")
    if len(lengths) and lengths.max() > _LONG_DOCUMENT and (len(lengths) < 3 or lengths.max() > lengths.sum() / 2):
        remarks.append(
            f"One document, {counts.documents['id'].iloc[lengths.argmax()]}, holds much of the text. If it is many "
            "articles or answers, save them as a table with a row for each. If it is a book, split it into passages."
        )
    if crowded := crowded_corpus_column(counts):
        remarks.append(f"“{crowded[0]}” has {crowded[1]:,} values, too many to be guessed as the corpora.")
    return remarks


@remembered
def crowded_corpus_column(counts: Counts) -> tuple[str, int] | None:
    """A column that may be meant as the corpus, with its number of values. None if it is the corpus already."""
    found = crowded_column(counts.documents)
    is_used = found and not set(counts.corpora).isdisjoint(counts.documents[found[0]].unique())
    return None if is_used else found


def _period(first: float, last: float) -> str:
    if pd.isna(first):
        return ""
    return f"{first:.0f}" if first == last else f"{first:.0f}–{last:.0f}"


def _some(names: list[str]) -> str:
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")


@remembered
def grouping_columns(counts: Counts) -> list[str]:
    """The columns that could give the corpora, alone or as one of a pair."""
    names = counts.documents.columns.difference(["id", "text", "title", "doi", PASSAGE_OF, UNIT], sort=False)
    most = min(MAX_CORPORA, len(counts.documents) // 2)
    return [name for name in names if 1 < counts.documents[name].astype("str").nunique() <= most]

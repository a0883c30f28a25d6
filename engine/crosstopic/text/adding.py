"""More documents for counts that exist. The earlier rows and columns stay as they are."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from crosstopic.data.columns import NO_UNIT, PASSAGE_OF, UNIT, plain_name, unit_numbers
from crosstopic.data.corpus import Collection, Counts
from crosstopic.data.matrices import holders, occurrences
from crosstopic.errors import InputError
from crosstopic.readers.grouping import join_spellings
from crosstopic.runtime.progress import Progress
from crosstopic.text.counting import count_like
from crosstopic.text.documents import as_documents, check_corpora
from crosstopic.text.meaning import MODEL, embed, vectors_for
from crosstopic.text.options import MAX_TERMS, TextOptions
from crosstopic.text.pipeline import prepare_with

_SHORTEST_REPEAT = 150  # characters. Different people give the same short answer


def with_added(
    counts: Counts, new: Collection | pd.DataFrame, progress: Progress | None = None, vectors: Any = None
) -> Counts:
    """The new documents come last, counted by the same rules. So do terms that pass the thresholds in them alone."""
    options = TextOptions(**counts.preparation.get("options", {}))
    documents = _in_the_same_words(as_documents(new), counts)
    is_repeat = options.drop_duplicates & _are_repeats(documents, counts)
    if is_repeat.all():
        raise InputError("The fit has all of these documents already. Add others.")
    own = _prepared_alone(documents[~is_repeat], counts, options)
    wider = _with_new_terms(counts, own, options)
    matrix = count_like(wider, own.documents["text"], "").matrix
    has_words = matrix.getnnz(axis=1) > 0
    if not has_words.any():
        raise InputError("These documents hold none of the fit's terms. Check their language and their text column.")
    dropped = [
        counts.dropped,
        documents.loc[is_repeat, ["id", "corpus"]].assign(reason="duplicate of an earlier document"),
        own.dropped,
        own.documents.loc[~has_words, ["id", "corpus"]].assign(reason="only rare words"),
    ]
    joined, unit = _joined(counts, own.take(has_words))
    check_corpora(joined["corpus"])
    added = _vectors(counts, own.take(has_words), documents, vectors, progress)
    step = pd.DataFrame([("Documents added", len(joined), len(wider.vocabulary))], columns=counts.steps.columns)
    return replace(
        wider,
        matrix=sparse.vstack([wider.matrix, matrix[has_words]], format="csr", dtype=np.int32),
        documents=joined,
        dropped=pd.concat(dropped, ignore_index=True).astype(str),
        steps=pd.concat([counts.steps, step.astype(counts.steps.dtypes)], ignore_index=True),
        unit=unit,
        vectors=None if counts.vectors is None else np.vstack([counts.vectors, added]),
    )


def _vectors(counts: Counts, own: Counts, given: pd.DataFrame, vectors: Any, progress: Progress | None) -> np.ndarray:
    """Those of the new documents, of the same kind as the earlier ones have."""
    if counts.vectors is None:
        return np.zeros(0)
    if vectors is None and MODEL in counts.preparation:
        return embed(own.documents["text"].tolist(), counts.preparation[MODEL], counts, progress)
    if vectors is None or (found := vectors_for(own, given, vectors)).shape[1] != counts.vectors.shape[1]:
        raise InputError(
            f"This fit has your own vectors. Give the new ones as vectors=, {counts.vectors.shape[1]} wide."
        )
    return found


def _in_the_same_words(documents: pd.DataFrame, counts: Counts) -> pd.DataFrame:
    """With the earlier spellings of columns and corpora, and with ids of their own."""
    spelled = {plain_name(name): name for name in counts.documents if name not in documents}
    documents = documents.rename(columns=lambda name: spelled.pop(plain_name(name), name))
    earlier = [name for name in counts.corpora for _ in range(len(documents) + 1)]  # the commonest spelling wins
    documents["corpus"] = join_spellings([*documents["corpus"], *earlier])[0][: len(documents)]
    for name in documents.columns.intersection(["id", PASSAGE_OF]):
        taken = pd.concat([counts.documents["id"], counts.dropped["id"], counts.documents.get(PASSAGE_OF)])
        if documents[name].isin(taken).any():
            documents[name] = f"added after {len(counts.lengths)}:" + documents[name]
    return documents


def _are_repeats(documents: pd.DataFrame, counts: Counts) -> pd.Series:
    texts = documents["text"]
    return texts.isin(counts.documents.get("text", ())) & (texts.str.len() >= _SHORTEST_REPEAT)


def _prepared_alone(documents: pd.DataFrame, counts: Counts, options: TextOptions) -> Counts:
    """With every word kept. Long texts are cut into passages only if the earlier ones were."""
    loose = replace(options, min_count=1, min_documents=1, max_share=1.0, max_terms=MAX_TERMS, phrases=False)
    units = counts.preparation.get("units", {})
    if units.get("passage_words"):
        return prepare_with(documents, loose)
    unit = next(name for name in (units.get("column", counts.unit), PASSAGE_OF, "id") if name in documents)
    # A few documents over many corpora would be refused as no grouping at all.
    own = prepare_with(documents.assign(corpus=""), loose, unit=NO_UNIT if units.get("asked") == NO_UNIT else unit)
    corpus = documents.set_index("id")["corpus"]
    own = replace(own, dropped=own.dropped.assign(corpus=own.dropped["id"].map(corpus)))
    return own.relabel(own.documents["id"].map(corpus))


def _with_new_terms(counts: Counts, own: Counts, options: TextOptions) -> Counts:
    forms = counts.preparation.get("forms") or {term: term for term in counts.vocabulary}
    earlier = {term: forms[word] for word, term in own.preparation["forms"].items() if word in forms}
    times, spread = occurrences(own.matrix), holders(own.matrix)
    passes = (times >= (options.min_count or 5)) & (spread >= (options.min_documents or 3))
    if options.max_share < 1:  # a term that was too common has no forms either, and must not come back
        passes &= spread <= options.max_share * len(own.lengths) / 2
    known = {*counts.vocabulary, *earlier}
    terms = [own.vocabulary[at] for at in np.argsort(-times, kind="stable") if passes[at]]
    terms = sorted([term for term in terms if term not in known][: max(options.max_terms - len(counts.vocabulary), 0)])
    wanted = set(terms)
    preparation = counts.preparation | {
        "forms": {word: term for word, term in own.preparation["forms"].items() if term in wanted} | forms,
        "boilerplate": own.preparation["boilerplate"] | counts.preparation.get("boilerplate", {}),
    }
    matrix = counts.matrix.copy()
    matrix.resize(len(counts.lengths), len(counts.vocabulary) + len(terms))
    return replace(counts, matrix=matrix, vocabulary=counts.vocabulary + terms, preparation=preparation)


def _joined(counts: Counts, own: Counts) -> tuple[pd.DataFrame, str | None]:
    """All documents, and the column of their units. A new text by an earlier author joins that author's unit."""
    documents, n_old = pd.concat([counts.documents, own.documents], ignore_index=True), len(counts.lengths)
    for name in documents.select_dtypes("str"):
        documents[name] = documents[name].fillna("")
    if UNIT not in (counts.unit, own.unit):
        return documents, counts.unit
    named = unit_numbers(documents, counts.preparation.get("units", {}).get("column", counts.unit))
    earlier = pd.Series(counts.unit_index).groupby(named[:n_old]).first()
    added = pd.Series(named[n_old:]).map(earlier).fillna(pd.Series(own.unit_index + n_old))
    return documents.assign(**{UNIT: pd.factorize(np.r_[counts.unit_index, added])[0] + 1}), UNIT

"""The other choices that a study could have made. Each refit makes one of them, and has a seed of its own."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from crosstopic.data.corpus import Counts
from crosstopic.data.matrices import holders
from crosstopic.errors import counted
from crosstopic.models.mtm.model import MTM
from crosstopic.text import TextOptions, prepare_with

VARIATIONS = {
    "seed": "Other seeds",
    "n_topics": "Nearby numbers of topics",
    "subsample": "Subsamples",
    "preparation": "Other preparation",
}
_FOLDS = 5
_PREPARATIONS = {
    "rare": "dropping terms that are in under 0.5% of the documents",
    "common": "dropping the commonest 1% of the terms",
    "presence": "counting a term once in each document",
    "merge_plurals": ("leaving word forms unmerged", "merging word forms"),
    "phrases": ("leaving phrases unjoined", "joining phrases"),
}
_MOST_PREPARED = 200_000  # documents. With more, the texts are not read again


@dataclass(frozen=True, eq=False)
class Variation:
    """settings: of the model. rows: the documents to keep. change: how the counts change, or the new counts."""

    kind: str
    turn: int
    detail: str
    settings: dict[str, Any]
    rows: np.ndarray | None = None
    change: str | Counts = ""

    def applied_to(self, counts: Counts) -> Counts:
        if isinstance(self.change, Counts):
            return self.change
        if self.change == "presence":
            return replace(counts, matrix=counts.matrix.sign())
        if self.change:
            spread = holders(counts.matrix)
            kept = (
                spread >= 0.005 * len(counts.lengths) if self.change == "rare" else spread <= np.quantile(spread, 0.99)
            )
            vocabulary = [term for term, is_kept in zip(counts.vocabulary, kept, strict=True) if is_kept]
            return replace(counts, matrix=counts.matrix_over(vocabulary), vocabulary=vocabulary)
        return counts if self.rows is None else counts.take(self.rows)


def variation(model: MTM, kind: str, turn: int) -> Variation:
    seed = (model.random_state + 1 + turn + 100 * list(VARIATIONS).index(kind)) % 2**31
    settings: dict[str, Any] = {"random_state": seed}
    if kind == "seed":
        return Variation(kind, turn, f"seed {seed}", settings)
    if kind == "n_topics":
        step, least = (
            max(round(model.n_topics / 10), 1),
            max(2, -(-2 * model.n_topics // 3), len(model.seeds or ()) + 1),
        )
        nearby = [model.n_topics + step * change for change in (1, -1, 2, -2, 3)]
        n_topics = (usable := [k for k in nearby if k >= least] or [model.n_topics])[turn % len(usable)]
        return Variation(kind, turn, counted(n_topics, "topic"), settings | {"n_topics": n_topics})
    if kind == "subsample":
        return Variation(kind, turn, "four fifths of the units", settings, _subsample(model, turn))
    counts, options = model.counts_, model.counts_.preparation.get("options", {})
    can_read = options and counts.has_text and len(counts.lengths) <= _MOST_PREPARED
    name = list(_PREPARATIONS)[turn % (len(_PREPARATIONS) if can_read else 3)]
    if isinstance(detail := _PREPARATIONS[name], str):
        return Variation(kind, turn, detail, settings, change=name)
    changes: dict[str, Any] = {
        name: not options[name],
        "stop_words": [*options["stop_words"], *getattr(model, "removed_terms_", ())],
    }
    return Variation(
        kind, turn, detail[changes[name]], settings, change=_prepared(counts, TextOptions(**options | changes))
    )


def _subsample(model: MTM, turn: int) -> np.ndarray:
    """In each five turns, every unit is left out once. A corpus that would be left with nothing stays whole."""
    counts, random = model.counts_, np.random.default_rng([model.random_state, turn // _FOLDS])
    _, first_rows, unit = np.unique(counts.unit_index, return_index=True, return_inverse=True)
    place = np.argsort(np.lexsort((random.random(len(first_rows)), counts.corpus_index[first_rows])))
    kept = place[unit] % _FOLDS != turn % _FOLDS
    return np.flatnonzero(kept | (np.bincount(counts.corpus_index, kept * counts.lengths) == 0)[counts.corpus_index])


def _prepared(counts: Counts, options: TextOptions) -> Counts:
    """The same documents and units, counted under other options. Their texts stay here."""
    documents = counts.documents[["id", "corpus", "text"]]
    new = prepare_with(documents, options, unit="none")
    rows = pd.Index(documents["id"]).get_indexer(new.documents["id"])
    return replace(counts.bare().take(rows[rows >= 0]), matrix=new.matrix[rows >= 0], vocabulary=new.vocabulary)

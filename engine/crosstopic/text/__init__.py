"""Collection -> Counts."""

import re
from typing import Any

import numpy as np
from scipy import sparse

from crosstopic.corpus import Collection, Counts
from crosstopic.text.options import TextOptions
from crosstopic.text.stop_words import FILLER, stop_words

__all__ = ["TextOptions", "prepare"]


def prepare(collection: Any) -> Counts:
    """Count the terms of each document."""
    documents = collection.documents if isinstance(collection, Collection) else collection
    if "id" not in documents:
        documents = documents.assign(id=[str(row) for row in range(len(documents))])
    stop = stop_words("en") | FILLER
    texts = [re.sub(r"https?://\S+|\$[^$]*\$|\\\w+|'\w+", " ", text.lower()) for text in documents["text"]]
    words = [
        [w for w in re.findall(r"\w+(?:-\w+)*", t) if w not in stop and len(w) > 1 and not w.isdigit()] for t in texts
    ]
    seen = {word for row in words for word in row}
    form = {
        w: next((s for s in (w.removesuffix("s"), re.sub("ies$", "y", w)) if s != w and s in seen), w) for w in seen
    }
    terms, columns = np.unique([form[word] for row in words for word in row], return_inverse=True)
    rows = np.repeat(np.arange(len(words)), [len(row) for row in words])
    matrix = sparse.csr_matrix((np.ones(len(rows), np.int32), (rows, columns)), shape=(len(words), len(terms)))
    kept = (matrix.sum(axis=0).A1 >= 5) & (matrix.getnnz(axis=0) >= 3)
    counts = Counts(matrix[:, kept].sorted_indices(), terms[kept].tolist(), documents)
    return counts.take(counts.lengths > 0)

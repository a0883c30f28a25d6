"""The time and memory that a fit will take, estimated from the shape of the counts."""

from dataclasses import dataclass

from crosstopic.data.corpus import Counts
from crosstopic.models import simd
from crosstopic.models.lda.collapsed import with_spares
from crosstopic.runtime.threads import thread_count


@dataclass(frozen=True)
class Cost:
    seconds: float
    bytes: float


def collapsed_cost(counts: Counts, n_topics: int) -> Cost:
    """Rough figures for a dense field, with the kernels already compiled. `n_topics` includes background topics.

    The rates were measured on the machine of docs/benchmarks.md.
    """
    n_documents, n_terms = counts.matrix.shape
    entries, n_corpora, width = counts.matrix.nnz, len(counts.corpora), simd.padded(n_topics)
    cells = n_corpora * n_terms * width
    seconds = entries * (width + 2) * 2.6e-7 + cells * (40 + n_corpora + n_corpora**2 / 20) * 8e-9
    phi = 4 * simd.padded(with_spares(n_topics)) * (entries + 10 * n_documents + 16 * n_terms)
    return Cost(0.1 + seconds / _speed_up(entries), phi + 40 * entries + 24 * cells)


def variational_cost(counts: Counts, n_topics: int) -> Cost:
    """As `collapsed_cost`, whose start it shares."""
    start, entries, n_corpora = collapsed_cost(counts, n_topics), counts.matrix.nnz, len(counts.corpora)
    wordings = n_corpora * len(counts.vocabulary)
    seconds = entries * (n_topics + 10) * 4e-7 + wordings * n_topics * (60 + n_corpora**2 / 10) * 1e-7
    return Cost(start.seconds + seconds / _speed_up(entries), start.bytes + 64 * wordings * simd.padded(n_topics))


def _speed_up(entries: int) -> float:
    return min(thread_count(None), 8) ** (0.8 if entries > 1e6 else 0.4)  # short passes share out badly

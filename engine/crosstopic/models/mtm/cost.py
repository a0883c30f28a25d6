"""The time and memory that a fit will take, estimated from the shape of the counts."""

from crosstopic.data.corpus import Counts
from crosstopic.models import simd
from crosstopic.models.assignments import token_bytes
from crosstopic.models.sizes import Cost
from crosstopic.runtime.threads import thread_count


def collapsed_cost(counts: Counts, n_topics: int) -> Cost:
    """Rough figures for a dense field, with the kernels already compiled. `n_topics` includes background topics.

    The rates were measured on the machine of docs/benchmarks.md.
    """
    n_documents, n_terms = counts.matrix.shape
    entries, n_corpora, width = counts.matrix.nnz, len(counts.corpora), simd.padded(n_topics)
    cells = n_corpora * n_terms * width
    for_terms = 50 + n_corpora / 4
    passes = min(entries, 0.5 * entries + 3e6)  # a huge fit starts from a sample
    seconds = passes * (width + 2) * 2.6e-7 + cells * for_terms * 8e-9
    phi = token_bytes(entries, n_topics)
    memory = phi + 20 * entries + width * (32 * n_documents + 64 * n_terms) + 24 * cells
    return Cost(0.1 + seconds / _speed_up(entries), memory)


def variational_cost(counts: Counts, n_topics: int) -> Cost:
    """As `collapsed_cost`, whose start it shares."""
    start, entries, n_corpora = collapsed_cost(counts, n_topics), counts.matrix.nnz, len(counts.corpora)
    wordings = n_corpora * len(counts.vocabulary)
    seconds = entries * (n_topics + 10) * 4e-7 + wordings * n_topics * (60 + n_corpora**2 / 10) * 1e-7
    return Cost(start.seconds + seconds / _speed_up(entries), start.bytes + 64 * wordings * simd.padded(n_topics))


def _speed_up(entries: int) -> float:
    return min(thread_count(None), 8) ** (0.8 if entries > 1e6 else 0.4)  # short passes share out badly


COSTS = {"collapsed": collapsed_cost, "variational": variational_cost}

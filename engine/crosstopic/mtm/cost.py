"""The time and memory that a fit will take, estimated from the shape of the counts."""

from dataclasses import dataclass

from crosstopic import simd
from crosstopic.corpus import Counts
from crosstopic.lda.collapsed import with_spares
from crosstopic.parallel import thread_count


@dataclass(frozen=True)
class Cost:
    seconds: float
    bytes: float


def estimate_cost(counts: Counts, n_topics: int, estimator: str = "collapsed", n_jobs: int | None = None) -> Cost:
    """Rough figures for a dense field, with the kernels already compiled. `n_topics` includes background topics.

    The rates were measured on the machine of docs/benchmarks.md.
    """
    (n_documents, n_terms), entries, size = counts.matrix.shape, counts.matrix.nnz, len(counts.corpora)
    width = simd.padded(n_topics)
    cells = size * n_terms * width
    seconds = entries * (width + 2) * 2.6e-7 + cells * (40 + size + size**2 / 20) * 8e-9
    phi = 4 * simd.padded(with_spares(n_topics)) * (entries + 10 * n_documents + 16 * n_terms)
    memory = phi + 40 * entries + 24 * cells
    if estimator == "variational":
        seconds += entries * (n_topics + 10) * 4e-7 + size * n_terms * n_topics * (60 + size**2 / 10) * 1e-7
        memory += 64 * cells
    speed_up = min(thread_count(n_jobs), 8) ** (0.8 if entries > 1e6 else 0.4)  # short passes share out badly
    return Cost(0.1 + seconds / speed_up, memory)
